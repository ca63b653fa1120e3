"""The centred binomial sampler."""

from collections.abc import Sequence
from typing import Any

from migen import Cat, Mux, Replicate

from litepqc.gateware.lib.logic import choose, register, wire
from litepqc.gateware.units.samplers.base import Shaper


class Binomial(Shaper):
    """The ones in the low half of a field less those in its high half; a half has etas[select] bits."""

    def __init__(self, etas: Sequence[int], select: Any, *common: Any) -> None:
        super().__init__(*common)

        # # #

        size = max(etas).bit_length() + 1
        for lane, value in enumerate(self.values):
            low, high = (
                wire(
                    self,
                    choose(select, [self.bits[(2 * lane + half) * eta :][:eta] for eta in etas]),
                    max(etas),
                )
                for half in range(2)
            )
            ones = [wire(self, sum(half), size) for half in (low, high)]
            signed = register(self, ones[0] - ones[1], size, enable=self.advance)
            extended = wire(self, Cat(signed, Replicate(signed[-1], len(value))), len(value))
            self.comb += value.eq(extended + Mux(signed[-1], self.q, 0))
        self.comb += self.keep.eq(Replicate(register(self, self.valid, enable=self.advance), len(self.keep)))
