"""Closing the gaps that dropped candidates leave."""

from typing import Any

from litex.gen import LiteXModule
from migen import Cat, If, Mux, Signal

from litepqc.gateware.lib.logic import any_of, choose, register, wire


class Compactor(LiteXModule):
    """Gathers the kept `values` into whole groups on `group`, in order; three stages that move on `advance`.

    Each kept value is steered to the lane after the last one's. A lane holds its value until the group is whole.
    """

    def __init__(self, values: list[Any], keep: Any, advance: Signal) -> None:
        lanes = len(values)
        self.valid = Signal()
        self.group = Signal(lanes * len(values[0]))

        # # #

        values = [register(self, value, enable=advance) for value in values]
        keep = register(self, keep, enable=advance)
        if lanes == 1:
            self.comb += [self.valid.eq(keep), self.group.eq(values[0])]
            return

        fill = Signal(max=lanes)
        places = [wire(self, sum(keep[:i], fill) if i else fill, len(fill) + 1) for i in range(lanes + 1)]
        self.sync += If(advance, fill.eq(places[-1]))
        whole = register(self, places[-1][-1], enable=advance)
        values = [register(self, value, enable=advance) for value in values]
        outputs = []
        for lane in range(lanes):
            hits = [wire(self, keep[i] & (places[i][:-1] == lane)) for i in range(lanes)]
            source = register(
                self, any_of(Mux(hit, i, 0) for i, hit in enumerate(hits)), len(fill), enable=advance
            )
            steered = wire(self, choose(source, values))
            held = register(self, steered, enable=advance & register(self, any_of(hits), enable=advance))
            outputs.append(wire(self, Mux(register(self, fill > lane, enable=advance), held, steered)))
        self.sync += If(advance, self.valid.eq(whole), self.group.eq(Cat(outputs)))
