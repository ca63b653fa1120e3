"""The discrete Gaussian sampler."""

from collections.abc import Sequence
from typing import Any

from migen import Cat, Mux, Signal

from litepqc.gateware.lib.logic import choose, delay, register, wire
from litepqc.gateware.units.samplers.base import Shaper
from litepqc.model.formats.distributions import GAUSSIAN_TAIL


class Gaussian(Shaper):
    """One sample a cycle by inversion of the cumulative table tables[select], in constant time.

    Bit 0 of `bits` is the sign. The next bits, as many as a threshold has, are placed among the 31
    thresholds by a binary search with one pipeline stage for each of its five steps. Each stage's thresholds
    are logic, not a memory.
    """

    def __init__(self, tables: Sequence[Sequence[int]], select: Any, *common: Any) -> None:
        super().__init__(*common)

        # # #

        advance, steps = self.advance, GAUSSIAN_TAIL.bit_length()
        precision = max(table[-1] for table in tables).bit_length()
        word = wire(self, self.bits[1 : 1 + precision])
        found: list[Signal] = []  # The magnitude's bits so far, lowest first.
        for step in range(steps):
            stride = 1 << (steps - step)
            entries = [entry for table in tables for entry in table[stride // 2 - 1 :: stride]]
            threshold = wire(self, choose(wire(self, Cat(*found, select)), entries), precision)
            found = [register(self, bit, 1, enable=advance) for bit in (word > threshold, *found)]
            word = register(self, word, enable=advance)

        magnitude = wire(self, Cat(found))
        negative = delay(self, self.bits[0], steps, enable=advance) & (magnitude != 0)
        value = register(
            self, Mux(negative, self.q - magnitude, magnitude), len(self.values[0]), enable=advance
        )
        self.comb += [
            self.values[0].eq(value),
            self.keep.eq(delay(self, self.valid, steps + 1, enable=advance)),
        ]
