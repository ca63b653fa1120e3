"""Moving a stream of words by up to three bytes."""

from litex.gen import LiteXModule
from migen import Cat, If, Signal

from litepqc.gateware.lib.logic import choose, register


class Aligner(LiteXModule):
    """Delays the bytes of a stream by `lag` places, so each word out has bytes of two words in.

    With a lag of 1, the words abcd and efgh come out as ?abc, defg and h???. The last of those is the tail,
    which follows by itself. With `drop_head` the first is left out, which advances the stream by 4 - `lag`
    places instead. A lag of 0 has neither head nor tail. The latency is one cycle, and nothing can stall it.

    start:              In. A new stream follows.
    valid, data, last:  In. Its words.
    push, aligned:      Out. The words moved.
    """

    def __init__(self) -> None:
        self.start = Signal()
        self.lag = Signal(2)
        self.drop_head = Signal()
        self.valid, self.data, self.last = Signal(), Signal(32), Signal()
        self.push, self.aligned = Signal(), Signal(32)

        # # #

        moves = self.lag != 0
        at_head = Signal()
        self.at_tail = at_tail = register(self, self.valid & self.last)
        newer = register(self, self.data, enable=self.valid)
        older = register(self, newer, enable=self.valid | at_tail)
        pair = Cat(older, newer)
        self.comb += self.aligned.eq(choose(self.lag, [pair[32 - 8 * lag :][:32] for lag in range(4)]))

        dropped = at_head & self.drop_head & moves
        self.sync += [
            self.push.eq((self.valid & ~dropped) | (at_tail & moves)),
            If(self.valid, at_head.eq(0)),
            If(self.start, at_head.eq(1)),
        ]
