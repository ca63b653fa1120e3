"""LPMA, the lightweight multiplier for Saber's ring (He, Tu, Koç and Xie)."""

from typing import Any

from litex.gen import LiteXModule
from migen import Cat, Constant, If, Mux, Record, Replicate, Signal

from litepqc.gateware.config import Config, ConfigError
from litepqc.gateware.lib.logic import choose, delay, register, split, wire
from litepqc.gateware.units.multipliers.parts import ProductMultiplier
from litepqc.model.rings import Ring

CHANNELS = (2, 4, 8, 16, 32, 64, 128, 256)
N = 256
RINGS = (Ring(N, 8192), Ring(N, 1024))

# A coefficient of b in the window. Its magnitude is `select` + 1 if `low`, else 5 or 0 by bit 0 of `select`.
_FACTOR = [("select", 2), ("low", 1), ("negative", 1)]


class _Channel(LiteXModule):
    """Accumulates `factor` times a coefficient of a, in two LUTs a bit.

    `multiples` are 1 to 4 times that coefficient. `fivefold` comes a cycle later, and so does `last`, which
    ends a sum: `total` then shows it, and the next cycle starts from zero. `passed` is `factor`, delayed.
    """

    def __init__(self, factor: Any, last: Any, multiples: list[Any], fivefold: Any) -> None:
        width = len(fivefold)
        self.passed = passed = Record(_FACTOR)
        accumulator = Signal(width, reset_less=True)  # `last` is high in reset.

        picked = register(self, choose(factor.select, multiples))
        term = Mux(passed.low, picked, fivefold & Replicate(passed.select[0], width))
        # Adding is subtracting the complement with a borrow. Written so, the accumulator is the operand that
        # the carry chain takes directly, and `term` folds into the chain's own LUT.
        add = ~passed.negative
        self.total = wire(self, Cat(Constant(0), accumulator) - Cat(add, term ^ Replicate(add, width)))[
            1 : width + 1
        ]
        self.sync += passed.raw_bits().eq(factor.raw_bits()), accumulator.eq(Mux(last, 0, self.total))


class LpmaMultiplier(ProductMultiplier):
    """d = a * b + c modulo x^256 + 1 and 2^13 or 2^10, for b within +-5, on v channels with no DSP or RAM.

    It takes 256^2 / v + v + 12 cycles, reading and writing included.

    Each cycle one coefficient of a goes to all channels, with its multiples, which are formed once. The
    coefficients of b travel down a window, one channel a cycle, and pick a multiple in each. In step s, which
    is in round k = s // 256, b[kv - 1 - s] enters the window. It meets a[s + 1 + i] in channel i, which
    therefore sums d[kv + i]. Indices run modulo 512, and the upper half is the lower half negated.

    The end of a round travels down the window too. So the channels finish one a cycle while the next round
    follows behind, and neither a preload nor an output buffer is needed.
    """

    @classmethod
    def check(cls, config: Config) -> None:
        if config.channels not in CHANNELS:
            nearest = min(CHANNELS, key=lambda v: abs(v - config.channels))
            raise ConfigError(
                f"LPMA has 2, 4, 8 ... 256 channels, not {config.channels}; the nearest is {nearest}"
            )
        for ring in config.rings:
            if ring not in RINGS:
                raise ConfigError(f"LPMA multiplies in rings {RINGS[0]} and {RINGS[1]}, not in {ring}")

    @classmethod
    def row(cls, config: Config) -> int:
        return 4

    @classmethod
    def limit(cls, config: Config) -> int:
        return 5

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        # The read port serves b in even steps, a in step 1 of 4, and c in step 3 of 4. The comments below
        # give the cycle in which a signal holds what belongs to step s.
        self.step = Signal(max(9, (N * N // config.channels - 1).bit_length()))
        self.sync += self.step.eq(Mux(self.busy & ~self.done, self.step + 1, 0))

        factor, round_ends = self._stream_b()  # s + 8, s + 7
        multiples, fivefold = self._stream_a()  # a[s + 1] at s + 8, s + 9
        last, totals = register(self, round_ends), []
        for _ in range(config.channels):
            earlier, last = last, Signal(reset=1)
            self.sync += last.eq(earlier)
            channel = _Channel(factor, last, multiples, fivefold)
            self.submodules += channel
            factor = channel.passed
            totals.append(channel.total)  # s + 9 + i
        self._drain(totals, round_ends)

    def _stream_b(self) -> tuple[Any, Any]:
        v, step = self.config.channels, self.step
        feeding, index = Signal(), Signal(9, reset=2 * N - 1)
        self.computing = feeding  # Each channel works for as many cycles, from a later start.
        round_ends = wire(self, feeding & (step[:8] == N - 1))
        self.sync += [
            feeding.eq(self.start | feeding & (step != N * N // v - 1)),
            If(feeding, index.eq(index + Mux(round_ends, v - 1, 2 * N - 1))).Else(index.eq(index.reset)),
        ]
        # With two channels, every other round starts in the middle of a row.
        row = self.fetch(feeding & (step[: 1 if v == 2 else 2] == 0), "b", index[2:8])
        b = register(self, choose(delay(self, index[:2], 3), split(row, self.config.width)))  # s + 4
        valid = delay(self, feeding, 4)
        negative, magnitude = self.sign_and_magnitude(b, valid)
        negative = delay(self, negative ^ delay(self, index[8], 4), 3)
        magnitude = delay(self, Mux(valid, magnitude, 0), 3)  # s + 7
        factor = Record(_FACTOR)
        self.sync += [
            factor.negative.eq(negative),
            factor.low.eq((magnitude != 0) & (magnitude != 5)),
            factor.select.eq(Mux(magnitude == 5, 1, Mux(magnitude == 0, 0, magnitude - 1))),
        ]
        return factor, delay(self, round_ends, 7)

    def _stream_a(self) -> tuple[list[Any], Any]:
        width, step = self.config.width, self.step
        row = self.fetch(self.busy & (step[:2] == 1), "a", step[2:8])
        a = register(self, choose(step[:2], split(row, width)))  # a[s] at s + 5
        wrapped = delay(self, step[8], 5)
        a = register(self, (a ^ Replicate(wrapped, width)) + wrapped, width)
        once, thrice = register(self, a), register(self, a + (a << 1), width)
        multiples = [once, wire(self, once << 1, width), thrice, wire(self, once << 2, width)]
        return multiples, register(self, once + (once << 2), width)

    def _drain(self, totals: list[Any], round_ends: Any) -> None:
        """Collect one total a cycle, add c, and write each row as it fills."""
        v, width, port = len(totals), self.config.width, self.writes[0]
        draining, index = Signal(), Signal(8)  # A cycle before the total of d[index].
        channel = index[: v.bit_length() - 1]
        self.sync += [
            draining.eq(round_ends | draining & (channel != v - 1)),
            If(draining, index.eq(index + 1)),
        ]
        indices, valid = [index], [draining]
        for _ in range(4):
            indices.append(register(self, indices[-1]))
            valid.append(register(self, valid[-1]))

        groups = [
            register(self, choose(indices[1][: min(2, len(channel))], totals[i : i + 4]))
            for i in range(0, v, 4)
        ]
        total = register(self, choose(indices[2][2 : max(3, len(channel))], groups))
        addends = split(self.fetch_addend(draining & (index[:2] == 0), "c", index[2:]), width)
        d = wire(
            self, (total + choose(indices[3][:2], addends)) & self.by_ring(lambda ring: ring.q - 1), width
        )
        self.sync += If(valid[3], port.data.eq(Cat(port.data[width:], d)))
        self.comb += [
            port.valid.eq(valid[4] & (indices[4][:2] == 3)),
            port.slot.eq(self.held["d"]),
            port.row.eq(indices[4][2:]),
            self.done.eq(valid[4] & (indices[4] == N - 1)),
        ]
