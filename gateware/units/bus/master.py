"""The DMA's Wishbone port."""

from litex.gen import LiteXModule
from litex.soc.interconnect import wishbone
from migen import If, Mux, Record, ResetSignal, Signal

from litepqc.gateware.lib.logic import wire

PATIENCE_CYCLES = 1 << 16
"""How long a transfer may wait, unless the system says otherwise."""


class Master(LiteXModule):
    """Holds each transfer in registers, which drive the bus directly, until it is answered.

    A wipe resets none of this, because a bridge or a slave may be acting on what it was offered. Only the
    system's reset does, which resets those too.

    next:          In. The transfer to offer next, where `last` ends a burst.
    more:          In. Whether `next` means anything. If it falls early, the bus is let go after the open
                   transfer; a burst, which has promised another, ends with one that writes no byte.
    launch:        In. Starts a burst with `next`. Only while `bus.cyc` is low.
    continues:     Out. The open transfer was answered, and `next` follows it.
    patience:      In. A power of two: the cycles after which a waiting transfer is `overdue`.
    may_withdraw:  In. Whether an overdue transfer is dropped. Wishbone allows that, but no AXI bridge does.
    """

    def __init__(self, bursting: bool, word_bytes: int) -> None:
        self.bus = bus = wishbone.Interface(
            data_width=8 * word_bytes, address_width=32, addressing="word", bursting=bursting
        )
        self.next = Record(
            [*((name, len(getattr(bus, name))) for name in ("adr", "we", "sel", "dat_w")), ("last", 1)]
        )
        self.more = Signal()
        self.launch = Signal()
        self.continues = Signal()
        self.patience = Signal(32, reset=PATIENCE_CYCLES)
        self.may_withdraw = Signal()
        self.overdue = Signal(reset_less=True)

        # # #

        self.last = last = Signal(reset_less=True)
        for signal in (bus.cyc, bus.adr, bus.we, bus.sel, bus.dat_w):
            signal.reset_less = True
        ends = wire(self, last if bursting else last | ~self.more, 1)
        self.comb += [bus.stb.eq(bus.cyc), self.continues.eq(bus.cyc & bus.ack & ~ends)]
        if bursting:
            self.comb += bus.cti.eq(Mux(last, wishbone.CTI_BURST_END, wishbone.CTI_BURST_INCREMENTING))

        # Between bursts the registers follow `next`, so that a wipe of its source clears them.
        self.sync += [
            If(
                ~bus.cyc | bus.ack,
                bus.adr.eq(self.next.adr),
                bus.dat_w.eq(self.next.dat_w),
                last.eq(self.next.last | ~self.more),
                If(~bus.cyc | bus.we, bus.sel.eq(Mux(self.more, self.next.sel, 0))),
            ),
            If(~bus.cyc, bus.we.eq(self.next.we), bus.cyc.eq(self.launch)).Elif(
                (bus.ack & ends) | bus.err | (self.overdue & self.may_withdraw), bus.cyc.eq(0)
            ),
        ]

        waiting, waited = Signal(reset_less=True), Signal(len(self.patience), reset_less=True)
        self.sync += [
            waiting.eq(bus.cyc & ~bus.ack),
            waited.eq(Mux(waiting, waited + 1, 0)),
            self.overdue.eq(waiting & (self.overdue | ((waited & self.patience) != 0))),
            If(ResetSignal(allow_reset_less=True), [s.eq(0) for s in (bus.cyc, waiting, self.overdue)]),
        ]
