"""A memory that is slow, or dead."""

from litex.gen import LiteXModule
from litex.soc.interconnect import wishbone
from migen import Mux, Signal

WORD = b"slow"


class Slave(LiteXModule):
    """Answers with WORD after `latency` cycles, or never if that is None."""

    def __init__(self, latency):
        self.bus = bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        if latency is not None:
            waited = Signal(max=latency + 2)
            self.sync += waited.eq(Mux(bus.cyc & bus.stb & ~bus.ack, waited + 1, 0))
            self.comb += [bus.ack.eq(waited == latency), bus.dat_r.eq(int.from_bytes(WORD, "little"))]
