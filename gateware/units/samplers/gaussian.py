"""The discrete Gaussian sampler."""

from migen import Cat, Mux, Signal

from litepqc.gateware.lib.logic import choose, wire
from litepqc.gateware.units.samplers.base import Feed, Shaper
from litepqc.model.formats.distributions import GAUSSIAN_TAIL, Gaussian

_STEPS = GAUSSIAN_TAIL.bit_length()


class GaussianShaper(Shaper):
    """One sample a cycle, in lane 0, by inversion of the cumulative table and in constant time.

    Bit 0 of a field is the sign. The next bits, as many as a threshold has, are placed among the 31 thresholds by
    a binary search. Each stage's thresholds are logic, not a memory.

    | Stage  | Does                                            |
    | 1 to 5 | Finds one bit of the magnitude, from the top.   |
    | 6      | Gives it its sign, modulo q. Minus zero is 0.   |
    """

    serial = True

    def __init__(self, feed: Feed) -> None:
        super().__init__(feed)

        # # #

        stages = self.stages
        tables, select = feed.unit.options(
            lambda d: d.thresholds(feed.precision) if isinstance(d, Gaussian) else None
        )
        word = wire(self, feed.bits[1 : 1 + feed.precision])
        found: list[Signal] = []  # The magnitude's bits so far, lowest first.
        for step in range(_STEPS):
            # The bits so far leave a run of `stride` magnitudes. The threshold in its middle halves it.
            stride = 1 << (_STEPS - step)
            middles = [entry for table in tables for entry in table[stride // 2 - 1 :: stride]]
            threshold = wire(self, choose(wire(self, Cat(*found, select)), middles), feed.precision)
            found = [stages.next(bit, 1) for bit in (word > threshold, *found)]
            word = stages.next(word)

        magnitude = wire(self, Cat(found))
        negative = stages.later(feed.bits[0], _STEPS) & (magnitude != 0)
        self.comb += [
            self.values[0].eq(stages.next(Mux(negative, feed.q - magnitude, magnitude), len(feed.q))),
            self.keep.eq(stages.flag(feed.valid, _STEPS + 1)),
        ]
