"""The centred binomial sampler."""

from migen import Cat, Mux, Replicate

from litepqc.gateware.lib.logic import choose, wire
from litepqc.gateware.units.samplers.base import Feed, Shaper
from litepqc.model.formats.distributions import Binomial


class BinomialShaper(Shaper):
    """The ones in the low eta bits of a field less those in its high eta bits. One stage."""

    def __init__(self, feed: Feed) -> None:
        super().__init__(feed)

        # # #

        etas, select = feed.unit.options(lambda d: d.eta if isinstance(d, Binomial) else None)
        signed_bits = max(etas).bit_length() + 1
        for lane, value in enumerate(self.values):
            halves = [
                wire(self, choose(select, [feed.field(half, eta, eta) for eta in etas]), max(etas))
                for half in (2 * lane, 2 * lane + 1)
            ]
            low_ones, high_ones = (wire(self, sum(half), signed_bits) for half in halves)
            difference = self.stages.next(low_ones - high_ones, signed_bits)
            negative = difference[-1]
            extended = wire(self, Cat(difference, Replicate(negative, len(value))), len(value))
            self.comb += value.eq(extended + Mux(negative, feed.q, 0))
        self.comb += self.keep.eq(Replicate(self.stages.flag(feed.valid), feed.lanes))
