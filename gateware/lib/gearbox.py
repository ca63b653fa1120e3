"""Regrouping a stream of bits into pieces of another size."""

from collections.abc import Callable, Sequence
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

        push, pop = wire(self, sink.valid & sink.ready), wire(self, source.valid & source.ready)

        # The handshakes come late in the cycle, so each outcome is ready for them to choose from.
        def after_handshakes(outcome: Callable[[int, int, int], Value]) -> Signal:
            """outcome(i, o, gain) for the steps in a piece in and out, and those by which `free` grows now."""
            outcomes = [
                wire(self, choose(select, [outcome(i, o, o * popped - i * pushed) for i, o in pairs]))
                for popped in (0, 1)
                for pushed in (0, 1)
            ]
            return wire(self, choose(wire(self, Cat(push, pop)), outcomes))

        def at_least(steps: int) -> Value:
            return wire(self, free >= steps) if steps > 0 else 1

        def grown(pushed: int, popped: int) -> Signal:
            gains = [(o * popped - i * pushed) % (1 << len(free)) for i, o in pairs]
            return wire(self, free + choose(select, gains), len(free))

        room, room_after_pop = Signal(reset=1), Signal(reset=1)
        self.sync += [
            free.eq(choose(wire(self, Cat(push, pop)), [free, grown(1, 0), grown(0, 1), grown(1, 1)])),
            source.valid.eq(~after_handshakes(lambda i, o, gain: at_least(capacity - o - gain + 1))),
            room.eq(after_handshakes(lambda i, o, gain: at_least(i - gain))),
            room_after_pop.eq(after_handshakes(lambda i, o, gain: at_least(i - o - gain))),
            If(
                self.flush, [signal.eq(signal.reset) for signal in (free, source.valid, room, room_after_pop)]
            ),
            If(push, window.eq(choose(select, [Cat(window[len(piece) :], piece) for piece in inputs]))),
        ]

        oldest = free[: ((len(window) - min(outputs)) // step).bit_length()]
        self.comb += [
            sink.ready.eq(room | (pop & room_after_pop)),
            source.data.eq(shift_right(self, window, oldest, step, len(source.data))),
            self.drained.eq(free == choose(select, [capacity - o for _, o in pairs])),
        ]
