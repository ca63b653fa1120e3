"""The sampler of small uniform coefficients."""

from migen import Cat

from litepqc.gateware.lib.logic import choose, wire
from litepqc.gateware.units.samplers.base import Feed, Shaper
from litepqc.model.formats.distributions import Bounded


class BoundedShaper(Shaper):
    """A table of what each half byte gives. Its time tells which were dropped, and nothing of the others. One stage."""

    def __init__(self, feed: Feed) -> None:
        super().__init__(feed)

        # # #

        forms, select = feed.unit.options(lambda d: d if isinstance(d, Bounded) else None)
        bits = forms[0].field_bits
        table = [(form.value(field), form.ring.q) for form in forms for field in range(1 << bits)]
        valid = self.stages.flag(feed.valid)
        for lane, value in enumerate(self.values):
            index = wire(self, Cat(self.stages.next(feed.field(lane, bits, bits)), select))
            self.comb += [
                value.eq(choose(index, [(x or 0) % q for x, q in table])),
                self.keep[lane].eq(valid & choose(index, [int(x is not None) for x, _ in table])),
            ]
