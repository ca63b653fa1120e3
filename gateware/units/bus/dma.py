"""The DMA engine."""

from litex.gen.genlib.misc import WaitTimer
from litex.soc.interconnect import wishbone
from migen import Cat, If, Mux, Signal

from litepqc.gateware.isa.commands import Fault
from litepqc.gateware.lib.logic import choose, register, wire
from litepqc.gateware.units.bus.mover import BUFFER_WORDS, Mover

BURST_WORDS = 16
TIMEOUT_CYCLES = 1 << 16
"""LiteX's interconnect ends an unmapped access after a million cycles as if it had worked, so we give up first."""


class Dma(Mover):
    """A Wishbone master that moves bytes at any alignment, and writes no others.

    It moves a word a cycle where the bus can burst, and lets go after BURST_WORDS so that the CPU can fetch. A
    burst cannot pause, so it starts only when the buffer has the words, or the room, for all of it.
    """

    def __init__(self, bursting: bool = True) -> None:
        super().__init__()
        self.bus = bus = wishbone.Interface(
            data_width=32, address_width=32, addressing="word", bursting=bursting
        )

        # # #

        receiver, inward = self.receiver, self.inward
        offset = self.current.address[:2]
        end = Signal(len(self.current.length) + 1)  # Offset of the last byte from the word being moved.
        self.beat = beat = Signal(max=BURST_WORDS)
        moving, first, gathered = self.moving, Signal(), Signal()
        self.gathered = gathered  # The last word to be written has come.
        acknowledged, final = wire(self, bus.cyc & bus.ack), wire(self, end[2:] == 0)

        # Alignment: each word in the buffer is four bytes out of two that came in a row. One more push after
        # the last brings out the remainder, if there is one.
        arrives = wire(self, Mux(inward, acknowledged, receiver.valid))
        ended = register(self, arrives & Mux(inward, final, receiver.last))
        newer = register(self, Mux(inward, bus.dat_r, receiver.data), enable=arrives)
        older = register(self, newer, enable=arrives | ended)
        lag = wire(self, Mux(inward, -offset, offset), 2)
        skip = inward & first & (offset != 0)
        self.sync += self.push.eq((arrives & ~skip) | (ended & (offset != 0)))
        self.comb += [
            self.buffer.write_data.eq(choose(lag, [Cat(older, newer)[32 - 8 * k :][:32] for k in range(4)])),
            receiver.ready.eq(self.busy & ~inward & ~gathered & (self.level < BUFFER_WORDS - 4)),
        ]

        in_flight = 3  # Words that may still be on their way into the buffer.
        has_room = self.level <= BUFFER_WORDS - BURST_WORDS - in_flight
        has_words = (self.level >= BURST_WORDS) | (gathered & register(self, gathered))
        last_beat = wire(self, final | (beat == BURST_WORDS - 1))
        lanes = [(~first | (offset <= k)) & (~final | (end[:2] >= k)) for k in range(4)]
        self.comb += [
            self.working.eq(acknowledged),
            bus.stb.eq(bus.cyc),
            bus.we.eq(~inward),
            bus.sel.eq(Mux(inward, 0b1111, Cat(lanes))),
            bus.dat_w.eq(self.buffer.read_data),
            self.pop.eq(acknowledged),
            If(acknowledged & final & ~inward, self.done.eq(1)),
        ]
        if bursting:
            self.comb += bus.cti.eq(Mux(last_beat, wishbone.CTI_BURST_END, wishbone.CTI_BURST_INCREMENTING))
        self.sync += [
            If(receiver.valid & receiver.last, gathered.eq(1)),
            If(moving & Mux(inward, has_room, has_words), bus.cyc.eq(1)),
            If(
                acknowledged,
                bus.adr.eq(bus.adr + 1),
                end.eq(end - 4),
                beat.eq(beat + 1),
                first.eq(0),
                If(last_beat, bus.cyc.eq(0)),
                If(final, moving.eq(0)),
            ),
            If(
                self.start,
                bus.adr.eq(self.job.address[2:]),
                end.eq(self.job.length + self.job.address[:2] - 1),
                [signal.eq(0) for signal in (beat, gathered)],
                first.eq(1),
            ),
        ]

        self.timer = timer = WaitTimer(TIMEOUT_CYCLES)
        self.comb += timer.wait.eq(register(self, bus.cyc & ~bus.ack))
        self.sync += [
            If(timer.done, self.fault.eq(Fault.BUS_TIMEOUT)),
            If(bus.cyc & bus.err, self.fault.eq(Fault.BUS_ERROR), bus.cyc.eq(0), moving.eq(0)),
        ]
