"""Splitting coefficients into high and low parts, behind the adder."""

from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction

from litex.gen import LiteXModule
from migen import Cat, Mux, Record, Replicate, Signal

from litepqc.gateware.config import Config
from litepqc.gateware.isa.commands import FIELDS
from litepqc.gateware.lib.arithmetic.pipeline import later, multiply_add, setting, stage
from litepqc.gateware.lib.logic import Value, any_of, wire
from litepqc.gateware.units.unit import Layout
from litepqc.model.formats.codings import Scale, common_shift, staircase
from litepqc.model.formats.roundings import Rounding


class Use(IntEnum):
    """What a job of the adder wants of the rounder."""

    NONE = 0
    CHECK = 1
    HIGH = 2
    HINT = 3


@dataclass(frozen=True)
class Centring(Rounding):
    """With a step of q, the low part is the coefficient itself, from -q/2 to q/2."""

    @property
    def doc(self) -> str:
        return "The low part is the centred coefficient, and the high part is 1 where that is negative."

    @property
    def steps(self) -> int:
        return 2

    @property
    def scale(self) -> Scale:
        return staircase(self.step, [self.step // 2 + 1], Fraction(1, self.step))

    def high(self, x: int) -> int:
        return int(x > self.step // 2)


def roundings(config: Config) -> dict[int, Rounding]:
    """Those that a build has, by their operands."""
    if not config.roundings:
        return {}
    (ring,) = {rounding.ring for rounding in config.roundings}
    return {0: Centring("NONE", ring, ring.q)} | {config.number(r): r for r in config.roundings}


class Rounder(LiteXModule):
    """A pipeline that never stalls, with a lane for each of `values`. It multiplies where the standard divides.

        cycle   what a register holds
        1, 2    x * factor + bias, of which the top is the high part h
        3       x - h * step, and whether h has reached the step at q - 1, where it wraps to 0
        4       the low part: that, less one if h wraps
        5       whether the low part is beyond the bound; and the result

    A hint needs to know whether the low part is positive. So for that use one is always taken off, and the sign
    tells. No register has a reset: zeros flush them.

    Parameters:
        job:     The adder's, with the fields of `layout`. It rests while any value is under way.
        values:  Residues, in cycle 0.
        hints:   A bit for each, in cycle 0.

    Attributes:
        results:  In cycle `latency`: the high parts for Use.HIGH and Use.HINT, and otherwise the values.
        beyond:   In that cycle, whether any low part has a magnitude of `bound` or more.
    """

    @staticmethod
    def layout(config: Config) -> Layout:
        return [("use", 2), ("format", len(config.roundings).bit_length()), ("bound", FIELDS["bound"].bits)]

    def __init__(self, config: Config, job: Record, values: list[Signal], hints: list[Value]) -> None:
        forms = list(roundings(config).values())
        self._job, self._bits = job, forms[0].ring.bits
        self._high_bits = max(form.steps for form in forms).bit_length()
        self._shift = common_shift(form.scale for form in forms)
        scales = [form.scale.with_shift(self._shift) for form in forms]

        # # #

        self._factor = setting(self, job.format, [scale.factor for scale in scales])
        self._bias = setting(self, job.format, [scale.bias for scale in scales])
        self._minus_step = setting(self, job.format, [(2 << self._bits) - form.step for form in forms])
        self._steps = setting(self, job.format, [form.steps for form in forms])
        self._highest = setting(self, job.format, [form.steps - 1 for form in forms])
        self._minus_bound = stage(self, -job.bound, self._bits + 1)
        self._hinting = stage(self, job.use == Use.HINT)
        gives_high = stage(self, job.use >= Use.HIGH)

        self.results, beyond = [], []
        for x, hint in zip(values, hints, strict=True):
            high, low, same, cycles = self._split(x)
            moved = self._move(high, later(self, hint, cycles) & self._hinting, down=low[-1])
            self.results.append(stage(self, Mux(gives_high, moved, same), len(x)))
            beyond.append(stage(self, self._is_beyond(low)))
            self.latency = cycles + 1
        self.beyond = any_of(beyond)

    def _split(self, x: Signal) -> tuple[Signal, Signal, Value, int]:
        """The high part, the low part in two's complement, and x, after so many cycles."""
        scaled = multiply_add(self, x[: self._bits], self._factor, self._bias, self._shift + self._high_bits)
        high, x = wire(self, scaled.value[self._shift :]), later(self, x, scaled.cycles)
        rest = multiply_add(self, high, self._minus_step, x[: self._bits], self._bits + 1)
        high = later(self, high, rest.cycles)
        wraps = wire(self, high == self._steps)
        low = stage(self, rest.value - (wraps | self._hinting), self._bits + 1)
        cycles = rest.cycles + 1
        return (
            stage(self, Mux(wraps, 0, high), len(high)),
            low,
            later(self, x, cycles),
            scaled.cycles + cycles,
        )

    def _move(self, high: Signal, hint: Value, down: Value) -> Signal:
        below = Mux(high == 0, self._highest, high - 1)
        above = Mux(high == self._highest, 0, high + 1)
        return wire(self, Mux(hint, Mux(down, below, above), high), len(high))

    def _is_beyond(self, low: Signal) -> Value:
        """The magnitude is the complement plus one, and that one rides in as the carry of the comparison."""
        negative = low[-1]
        complement = wire(self, low ^ Replicate(negative, len(low)))
        excess = wire(self, Cat(negative, complement) + Cat(negative, self._minus_bound), len(low) + 1)
        return ~excess[-1]
