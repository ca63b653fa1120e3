"""The interface of the circuits that turn random fields into coefficients."""

from litex.gen import LiteXModule
from migen import Signal


class Shaper(LiteXModule):
    """A pipeline that moves while `advance` is high.

    bits:    The random bits for one cycle; `valid` says that they count.
    q:       The modulus.
    values:  One candidate per lane. Those whose bit in `keep` is set are the next coefficients, in order.
    """

    def __init__(self, lanes: int, width: int, bits: Signal, q: Signal, advance: Signal) -> None:
        self.bits, self.q, self.advance = bits, q, advance
        self.valid = Signal()
        self.values = [Signal(width) for _ in range(lanes)]
        self.keep = Signal(lanes)
