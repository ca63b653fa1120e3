"""Regrouping a stream of bits into pieces of another size."""

from collections.abc import Sequence
from math import gcd
from typing import Any

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from migen import Cat, If, Mux, Signal

from litepqc.gateware.lib.logic import choose, shift_right, wire


class Gearbox(LiteXModule):
    """Takes pieces of len(inputs[select]) bits and gives pieces of outputs[select] bits, lowest bit first.

    One of the two lists has a single entry. LiteX's gearbox has fixed sizes; here they change from job to job.
    New bits are shifted in at the top of a window, and a shifter picks the oldest out of it. The bits of
    `source.data` above the piece are arbitrary. `sink` has no payload of its own: `inputs` are its data.
    `drained` says that the piece on offer is all there is.
    """

    def __init__(self, inputs: Sequence[Any], outputs: Sequence[int], select: Any) -> None:
        self.sink = sink = stream.Endpoint([])
        self.source = source = stream.Endpoint([("data", max(outputs))])
        self.drained = Signal()

        # # #

        sizes = [len(piece) for piece in inputs]
        step = gcd(*sizes, *outputs)
        window = Signal(max(sizes) + max(outputs))
        steps = len(window) // step
        free = Signal(max=steps + 1, reset=steps)  # Also where the oldest bit is.
        incoming = wire(self, choose(select, [size // step for size in sizes]), len(free))
        outgoing = wire(self, choose(select, [size // step for size in outputs]), len(free))
        threshold = wire(self, choose(select, [steps - size // step for size in outputs]), len(free))
        push, pop = sink.valid & sink.ready, wire(self, source.valid & source.ready)
        after_pop = wire(self, free + outgoing, len(free))
        position = free[: ((len(window) - min(outputs)) // step).bit_length()]
        self.comb += [
            source.valid.eq(free <= threshold),
            source.data.eq(shift_right(self, window, position, step, len(source.data))),
            sink.ready.eq((free >= incoming) | (pop & (after_pop >= incoming))),
            self.drained.eq(free == threshold),
        ]
        self.sync += [
            If(push, window.eq(choose(select, [Cat(window[len(piece) :], piece) for piece in inputs]))),
            free.eq(Mux(push, Mux(pop, after_pop, free) - incoming, Mux(pop, after_pop, free))),
        ]
