"""The schoolbook multiplier on one DSP (Liu, Fan, Khalid, Rafferty and O'Neill)."""

from typing import Any

from migen import Cat, Constant, If, Mux, Replicate, Signal

from litepqc.gateware.config import Config, ConfigError
from litepqc.gateware.lib.logic import delay, register, split, wire
from litepqc.gateware.units.multipliers.parts import ProductMultiplier
from litepqc.gateware.units.multipliers.schoolbook_reducer import ShiftAddReducer
from litepqc.model.formats.distributions import GAUSSIAN_TAIL
from litepqc.model.rings import Ring

VARIANTS = ("plain", "narrow", "packed")
MODULI = (7681, 12289)


class SchoolbookMultiplier(ProductMultiplier):
    """d = a * b + c, one row of two coefficients of d at a time, on one DSP.

    plain:   Any b. One product a cycle, n^2 + 12 cycles in all.
    narrow:  b within +-31, as a sign and a magnitude, so that the reducer is shorter. The same cycles.
    packed:  Two such magnitudes side by side in one operand of the DSP. n^2 / 2 + 13 cycles.

    Step m of round k takes row m of b and row k - m of a, and adds four products to row k of d:

        d[2k]     += a.high * (the high half of the previous row of b) + a.low * b.low
        d[2k + 1] += a.high * b.low                                    + a.low * b.high

    Rows count modulo n, and the upper half is the lower half negated. m runs on from round to round, so the
    first step of a round needs the same row of a as the step before. It reads row k of c instead, to start
    the sums with, and the pipeline never drains. A short step before the first fetches the rows it lacks.
    """

    @classmethod
    def check(cls, config: Config) -> None:
        if config.schoolbook not in VARIANTS:
            raise ConfigError(
                f"there is no schoolbook variant {config.schoolbook!r}; choose from {', '.join(VARIANTS)}"
            )
        for ring in config.rings:
            if ring.q not in MODULI:
                nearest = Ring(ring.n, min(MODULI, key=lambda q: abs(q - ring.q)))
                raise ConfigError(
                    f"ring {ring}: schoolbook needs q = 7681 or 12289; the nearest is {nearest}"
                )

    @classmethod
    def row(cls, config: Config) -> int:
        return 2

    @classmethod
    def limit(cls, config: Config) -> int | None:
        return None if config.schoolbook == "plain" else GAUSSIAN_TAIL

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        packed, width = config.schoolbook == "packed", config.width
        phase = Signal(1 if packed else 2)  # The cycle within a step.
        priming, running, opening = Signal(), Signal(), Signal()
        a_row, b_row, d_row = (Signal(max=config.n), Signal(max=config.n), Signal(max=config.n // 2))
        mask = self.by_ring(lambda ring: ring.n // 2 - 1)

        step_ends = wire(self, priming & phase[0] | (phase == (1 << len(phase)) - 1))
        closing = wire(self, b_row & mask == mask)
        round_ends = wire(self, running & step_ends & closing)
        self.sync += [
            If(priming | running, phase.eq(Mux(step_ends, 0, phase + 1))),
            If(
                step_ends,
                priming.eq(0),
                running.eq(~(round_ends & (d_row == mask))),
                opening.eq(closing),
                b_row.eq(b_row + 1),
                If(~closing, a_row.eq(a_row - 1)),
            ),
            If(round_ends, d_row.eq(d_row + 1)),
            If(self.start, priming.eq(1), opening.eq(0), a_row.eq(0), b_row.eq(config.n - 1), d_row.eq(0)),
        ]
        begins = wire(self, (priming | running) & (phase == 0))
        a_pair = split(self.fetch(begins & ~opening, "a", a_row & mask), width)
        b_pair = split(self.fetch(phase == 1, "b", b_row & mask), width)
        c_pair = split(self.fetch_addend(begins & opening, "c", d_row), width)

        # Three cycles into a step its row of a is there, with the previous row of b for one cycle more.
        turn = delay(self, phase, 3)
        a = wire(self, Mux(turn[-1], *a_pair))
        b = wire(self, Mux(turn[0] if packed else turn[0] ^ turn[1], *b_pair))
        a_negative = delay(self, self.by_ring(lambda ring: a_row[ring.n.bit_length() - 2]), 3)
        b_negative = delay(self, self.by_ring(lambda ring: b_row[ring.n.bit_length() - 2]), 4)
        if config.schoolbook != "plain":
            sign, b = self.sign_and_magnitude(b, delay(self, running, 3))
            b_negative = b_negative ^ sign

        if packed:
            newer, spacing = register(self, b), len(b) + width
            product = register(
                self, delay(self, a, 2) * Cat(register(self, newer), Constant(0, width), newer)
            )
            b_negative, a_negative = register(self, b_negative), delay(self, a_negative, 2)
            signs = [delay(self, a_negative ^ sign, 4) for sign in (register(self, b_negative), b_negative)]
            first = delay(self, begins & opening, 9)
            sums = [Signal(width), Signal(width)]
            for total, lane, sign, c in zip(sums, split(product, spacing), signs, c_pair, strict=True):
                self.sync += total.eq(self._accumulate(Mux(first, c, total), self._reduce(lane), sign))
        else:
            # The two sums take turns in one adder.
            product = register(self, register(self, a) * register(self, b))
            first = delay(self, begins & opening, 8)
            total = Signal(width)
            sums = [register(self, total), total]
            base = Mux(first, c_pair[0], Mux(register(self, first), c_pair[1], sums[0]))
            sign = delay(self, a_negative ^ b_negative, 5)
            self.sync += total.eq(self._accumulate(base, self._reduce(product), sign))

        port = self.writes[0]
        self.comb += [
            port.valid.eq(delay(self, round_ends, 10 if packed else 9)),
            port.slot.eq(self.held["d"]),
            port.row.eq(register(self, d_row, enable=round_ends)),
            port.data.eq(Cat(*sums)),
            self.done.eq(port.valid & ~running),
        ]

    def _reduce(self, product: Any) -> Any:
        reducers = {
            q: ShiftAddReducer(product, q, (q - 1) * (self.limit(self.config) or q - 1))
            for q in sorted({ring.q for ring in self.config.rings})
        }
        self.submodules += reducers.values()
        return self.by_ring(lambda ring: reducers[ring.q].residue)

    def _accumulate(self, base: Any, residue: Any, negative: Any) -> Any:
        """base + residue or base - residue, modulo q."""
        bits = self.config.width + 1
        add, base = wire(self, ~negative), wire(self, base, bits)
        term = wire(self, residue, bits) ^ Replicate(add, bits)
        total = wire(self, Cat(Constant(0), base) - Cat(add, term), bits + 1)[1:]
        q = self.by_ring(lambda ring: ring.q)
        other = wire(self, total - Mux(add, q, (1 << bits) - q), bits)
        return Mux(Mux(add, other[-1], total[-1] == 0), total, other)
