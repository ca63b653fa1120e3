"""One of each thing that docs/peripherals.md says a user can add."""

from litex.soc.integration.soc import SoCRegion
from litex.soc.interconnect import wishbone
from wrapper import LEVEL, Wrapper


def extend(soc):
    print("extending")
    soc.add_constant("LEVEL", LEVEL)
    soc.wrapper = Wrapper(soc.platform)
    soc.add_ram("scratch", origin=0x5000_0000, size=3000)
    soc.add_rom("table", origin=0x6000_0000, size=32, contents=[11, 12])
    soc.buffer = wishbone.SRAM(1024)
    soc.bus.add_slave("buffer", soc.buffer.bus, SoCRegion(0x9000_0000, 1024, cached=False))
