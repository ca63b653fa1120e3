"""Closing the gaps that dropped candidates leave."""

from litex.gen import LiteXModule
from migen import Cat, If, Mux, Signal

from litepqc.gateware.lib.logic import Value, any_of, choose, wire
from litepqc.gateware.lib.stages import Stages


class Compactor(LiteXModule):
    """Gathers the kept candidates into whole groups of one per lane, in order.

    Each kept candidate is steered to the lane after the last one's, wrapping round. When the last lane is filled
    the group is whole: its low lanes from earlier cycles, and the others from this one. The candidates that
    wrapped round begin the next group.

    | Stage | Does                                                           |
    | 1     | Registers the inputs.                                          |
    | 2     | Counts each kept candidate's place, and finds each lane's one. |
    | 3     | Steers them, and gives the group if it is whole.               |

    A single lane needs only the first.

    Parameters:
        values, keep:    A candidate and a bit for each lane. The number of lanes is a power of two.
        advance, flush:  As in `Stages`.

    Attributes:
        valid, group:  A whole group, first coefficient lowest.
    """

    def __init__(self, values: list[Value], keep: Value, advance: Signal, flush: Signal) -> None:
        lanes = len(values)
        self.valid = Signal()
        self.group = Signal(lanes * len(values[0]))

        # # #

        stages = Stages(self, advance, flush)
        values, keep = [stages.next(value) for value in values], stages.flag(keep)
        if lanes == 1:
            self.comb += [self.valid.eq(keep), self.group.eq(values[0])]
            return

        # A place is a lane, and above it a bit that says that the count has wrapped round.
        filled = Signal(max=lanes)  # Lanes of the open group that earlier cycles have filled.
        places = [self._count(filled, [keep[i] for i in range(before)]) for before in range(lanes + 1)]
        self.sync += If(advance, filled.eq(places[-1])), If(flush, filled.eq(0))
        whole = stages.flag(places[-1][-1])
        values = [stages.next(value) for value in values]

        group = []
        for lane in range(lanes):
            goes_here = [wire(self, keep[i] & (places[i][:-1] == lane)) for i in range(lanes)]
            source = stages.next(any_of(Mux(goes, i, 0) for i, goes in enumerate(goes_here)), len(filled))
            arrives, was_filled = stages.next(any_of(goes_here)), stages.next(filled > lane)
            steered, earlier = wire(self, choose(source, values)), Signal(len(values[0]))
            self.sync += If(advance & arrives, earlier.eq(steered))
            group.append(wire(self, Mux(was_filled, earlier, steered)))
        self.comb += [self.valid.eq(stages.flag(whole)), self.group.eq(stages.next(Cat(group)))]

    def _count(self, start: Signal, bits: list[Value]) -> Signal:
        """`start` plus the ones among `bits`. As a table it is one LUT, where adders would be a chain."""
        index = wire(self, Cat(start, *bits))
        sums = [i % (1 << len(start)) + (i >> len(start)).bit_count() for i in range(1 << len(index))]
        return wire(self, choose(index, sums), len(start) + 1)
