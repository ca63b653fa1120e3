"""The SoC's on-chip main RAM. Private to LitePQC."""

from typing import Any, ClassVar

from litex.gen import LiteXModule
from litex.soc.interconnect import wishbone
from migen import Memory, Mux, Replicate, Signal

from litepqc.gateware.lib.logic import register, wire

MEMORY_NAME = "MainRam"
"""It sorts before "VexRiscv". nextpnr hands out block RAM sites from the last name to the first, and the CPU's
caches and registers, which bound the clock, need theirs close by more than this RAM does."""


class Ram(LiteXModule):
    """As LiteX's `wishbone.SRAM`, cycle for cycle, but with less logic in front of the memory.

    The RAM is dozens of blocks all over the chip, so its address and enables spend half of a 100 MHz cycle in
    wires. LiteX's derives them from the bus's address decoder and `cti` in that same cycle. Here registers decide:
    a word is written in the cycle of its acknowledgement, and a burst's next read is addressed by a counter.
    A wrapping burst is answered as single transfers.

    Parameters:
        bus:     The Wishbone slave.
        memory:  A `Memory` as wide as that, with no port yet.
    """

    autocsr_exclude: ClassVar[set[str]] = {"mem"}

    def __init__(self, bus: wishbone.Interface, memory: Memory) -> None:
        self.bus, self.mem = bus, memory

        # # #

        port = memory.get_port(write_capable=True, we_granularity=8)
        self.specials += port

        asked = wire(self, bus.cyc & bus.stb)
        goes_on = wire(self, (bus.cti == wishbone.CTI_BURST_INCREMENTING) & (bus.bte == 0))
        reads_ahead = register(self, asked & goes_on & ~bus.we)
        next_word = Signal.like(port.adr)
        self.sync += [bus.ack.eq(asked & (~bus.ack | goes_on)), next_word.eq(port.adr + 1)]
        self.comb += [
            port.adr.eq(Mux(reads_ahead, next_word, bus.adr)),
            port.we.eq(bus.sel & Replicate(bus.ack & bus.stb & bus.we, len(bus.sel))),
            port.dat_w.eq(bus.dat_w),
            bus.dat_r.eq(port.dat_r),
        ]


def replace_main_ram(soc: Any) -> None:
    """Put a `Ram` in the place of a SoCCore's bursting Wishbone main RAM, if it has one."""
    old = getattr(soc, "main_ram", None)
    if not isinstance(old, wishbone.SRAM) or not old.bus.bursting:
        return
    soc._submodules = [(name, module) for name, module in soc._submodules if module is not old]
    del soc.main_ram
    soc.main_ram = Ram(old.bus, Memory(old.mem.width, old.mem.depth, init=old.mem.init, name=MEMORY_NAME))
