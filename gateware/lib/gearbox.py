"""Regrouping a stream of bits into pieces of another size."""

from collections.abc import Sequence
from math import gcd

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from migen import Cat, If, Signal

from litepqc.gateware.lib.logic import Value, choose, shift_right, wire


class Gearbox(LiteXModule):
    """Takes pieces of one size and gives pieces of another, lowest bit first.

    LiteX's gearbox has fixed sizes; here they change from job to job. New bits are shifted in at the top of a
    window, and a shifter picks the oldest out of it. Both handshakes are a gate away from registers.

    Parameters:
        inputs:   The piece to take, for each value of `select`.
        outputs:  The bits in a piece to give, for each value of `select`. One of the two lists has one entry.
        select:   It may change only while the gearbox is empty.

    Attributes:
        sink:     The handshake for `inputs`.
        source:   The pieces. The bits of `data` above the piece are arbitrary.
        drained:  The piece on offer is all there is.
        flush:    Drop everything.
    """

    def __init__(self, inputs: Sequence[Value], outputs: Sequence[int], select: Value) -> None:
        self.sink = sink = stream.Endpoint([])
        self.source = source = stream.Endpoint([("data", max(outputs))])
        self.drained = Signal()
        self.flush = Signal()

        # # #

        sizes = [len(piece) for piece in inputs]
        window = Signal(max(sizes) + max(outputs))
        step = gcd(*sizes, *outputs)  # Every count below is in steps of this many bits.
        capacity = len(window) // step
        free = Signal(max=capacity + 1, reset=capacity)  # Also where the oldest bit is.

        pairs = [(size // step, output // step) for size in sizes for output in outputs]

        def selected(values: list[int]) -> Signal:
            return wire(self, choose(select, values), len(free))

        incoming, outgoing = selected([i for i, _ in pairs]), selected([o for _, o in pairs])
        piece_needs = selected([capacity - o for _, o in pairs])  # At most this much is free.
        shortfall = selected([max(0, i - o) for i, o in pairs])  # What must be free besides a popped piece.

        push, pop = wire(self, sink.valid & sink.ready), wire(self, source.valid & source.ready)
        # The handshakes come late in the cycle, so each outcome is ready for them to choose from.
        both = selected([(o - i) % (1 << len(free)) for i, o in pairs])
        outcomes = [free, free - incoming, free + outgoing, free + both]
        free_next = wire(
            self, choose(wire(self, Cat(push, pop)), [wire(self, x, len(free)) for x in outcomes])
        )
        room, room_after_pop = Signal(reset=1), Signal(reset=1)
        self.sync += [
            free.eq(free_next),
            source.valid.eq(free_next <= piece_needs),
            room.eq(free_next >= incoming),
            room_after_pop.eq(free_next >= shortfall),
            If(
                self.flush, [signal.eq(signal.reset) for signal in (free, source.valid, room, room_after_pop)]
            ),
            If(push, window.eq(choose(select, [Cat(window[len(piece) :], piece) for piece in inputs]))),
        ]

        oldest = free[: ((len(window) - min(outputs)) // step).bit_length()]
        self.comb += [
            sink.ready.eq(room | (pop & room_after_pop)),
            source.data.eq(shift_right(self, window, oldest, step, len(source.data))),
            self.drained.eq(free == piece_needs),
        ]
