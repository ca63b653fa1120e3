"""A user's own noise module, which the firmware can break."""

from litex.gen import LiteXModule
from litex.soc.interconnect.csr import CSRStorage
from migen import If, Mux, Signal


class Noise(LiteXModule):
    period = 4

    def __init__(self):
        self.valid, self.sample = Signal(), Signal()
        self.stuck = CSRStorage()
        self.silent = CSRStorage()
        count, lfsr = Signal(2), Signal(32, reset=0x1234_5678)
        self.sync += [count.eq(count + 1), If(self.valid, lfsr.eq(lfsr >> 1 ^ Mux(lfsr[0], 0xEDB88320, 0)))]
        self.comb += [
            self.valid.eq((count == 0) & ~self.silent.storage),
            self.sample.eq(lfsr[0] | self.stuck.storage),
        ]
