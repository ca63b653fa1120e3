"""The uniform sampler."""

from collections.abc import Sequence
from typing import Any

from litepqc.gateware.lib.logic import choose, register
from litepqc.gateware.units.samplers.base import Shaper


class Uniform(Shaper):
    """Rejection sampling, for public polynomials only: its time depends on the bits.

    formats[select] gives how far apart the fields are, and how many of their low bits count.
    """

    def __init__(self, formats: Sequence[tuple[int, int]], select: Any, *common: Any) -> None:
        super().__init__(*common)

        # # #

        valid = register(self, self.valid, enable=self.advance)
        for lane, value in enumerate(self.values):
            field = choose(select, [self.bits[lane * stride :][:used] for stride, used in formats])
            field = register(self, field, len(value), enable=self.advance)
            self.comb += [value.eq(field), self.keep[lane].eq(valid & (field < self.q))]
