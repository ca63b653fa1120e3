"""Moving a stream of words by less than a word."""

from litex.gen import LiteXModule
from migen import Cat, If, Signal

from litepqc.gateware.lib.logic import choose, register


class Aligner(LiteXModule):
    """Delays the bytes of a stream by `lag` places, so each word out has bytes of two words in.

    With a lag of 1, the words abcd and efgh come out as ?abc, defg and h???. The last of those is the tail,
    which follows by itself. With `drop_head` the first is left out, which advances the stream by a word less
    `lag` instead. A lag of 0 has neither head nor tail. The latency is one cycle, and nothing can stall it.

    start:              In. A new stream follows.
    valid, data, last:  In. Its words.
    push, aligned:      Out. The words moved.
    """

    def __init__(self, word_bytes: int) -> None:
        bits = 8 * word_bytes
        self.start = Signal()
        self.lag = Signal(max=word_bytes)
        self.drop_head = Signal()
        self.valid, self.data, self.last = Signal(), Signal(bits), Signal()
        self.push, self.aligned = Signal(), Signal(bits)

        # # #

        moves = self.lag != 0
        at_head = Signal()
        self.at_tail = at_tail = register(self, self.valid & self.last)
        newer = register(self, self.data, enable=self.valid)
        older = register(self, newer, enable=self.valid | at_tail)
        pair = Cat(older, newer)
        self.comb += self.aligned.eq(
            choose(self.lag, [pair[bits - 8 * k :][:bits] for k in range(word_bytes)])
        )

        dropped = at_head & self.drop_head & moves
        self.sync += [
            self.push.eq((self.valid & ~dropped) | (at_tail & moves)),
            If(self.valid, at_head.eq(0)),
            If(self.start, at_head.eq(1)),
        ]
