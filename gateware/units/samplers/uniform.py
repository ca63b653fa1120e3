"""The uniform sampler."""

from litepqc.gateware.lib.logic import choose
from litepqc.gateware.units.samplers.base import Feed, Shaper
from litepqc.model.formats.distributions import Uniform


class UniformShaper(Shaper):
    """Rejection sampling, for public polynomials only: its time depends on the bits. One stage."""

    def __init__(self, feed: Feed) -> None:
        super().__init__(feed)

        # # #

        # How far apart the fields are, and how many of their low bits count.
        shapes, select = feed.unit.options(
            lambda d: (d.stride, d.ring.bits) if isinstance(d, Uniform) else None
        )
        valid = self.stages.flag(feed.valid)
        for lane, value in enumerate(self.values):
            field = choose(select, [feed.field(lane, stride, used) for stride, used in shapes])
            candidate = self.stages.next(field, len(value))
            self.comb += [value.eq(candidate), self.keep[lane].eq(valid & (candidate < feed.q))]
