"""A peripheral of our own: it flashes a light some number of times, and interrupts the CPU when it is done."""

from litex.gen import LiteXModule
from litex.soc.integration.soc import SoC
from litex.soc.interconnect.csr import CSRStatus, CSRStorage
from litex.soc.interconnect.csr_eventmanager import EventManager, EventSourcePulse
from migen import If, Signal


class Blinker(LiteXModule):
    """`light` is on for `period` cycles and then off for as long, `start` times over."""

    def __init__(self, period: int) -> None:
        self.light = Signal()
        self.start = CSRStorage(8, description="Write a number here to flash that many times.")
        self.flashes = CSRStatus(32, description="How many times the light has flashed since reset.")
        self.ev = EventManager()
        self.ev.done = EventSourcePulse(description="The last flash is over.")
        self.ev.finalize()

        # # #

        halves_left = Signal(9)  # A flash has two halves: light, then dark.
        cycles = Signal(max=period)
        half_ends = cycles == period - 1
        self.comb += [
            self.light.eq((halves_left != 0) & ~halves_left[0]),
            self.ev.done.trigger.eq(half_ends & (halves_left == 1)),
        ]
        self.sync += [
            If(halves_left != 0, cycles.eq(cycles + 1)),
            If(half_ends, cycles.eq(0), halves_left.eq(halves_left - 1)),
            If(half_ends & self.light, self.flashes.status.eq(self.flashes.status + 1)),
            If(self.start.re, cycles.eq(0), halves_left.eq(2 * self.start.storage)),
        ]


def extend(soc: SoC) -> None:
    # A quarter of a second is 25 million cycles, which is long to simulate.
    soc.blinker = Blinker(period=1000 if soc.is_simulation else soc.sys_clk_freq // 4)
    soc.irq.add("blinker")
    if not soc.is_simulation:
        soc.comb += soc.platform.request("user_led", 0).eq(soc.blinker.light)
