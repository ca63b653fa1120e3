"""The Wishbone port of a build without DMA."""

from litex.soc.interconnect import wishbone
from migen import If, Mux, Signal

from litepqc.gateware.isa.commands import Fault
from litepqc.gateware.isa.registers import PORT_WORDS
from litepqc.gateware.lib.logic import register, wire
from litepqc.gateware.units.bus.mover import BUFFER_WORDS, Mover


class WordPort(Mover):
    """A Wishbone slave of one word, through which the CPU moves the bytes of the current command itself.

    It never stalls the bus. `can_write` promises room for PORT_WORDS words and `can_read` one word; an access
    that finds neither room nor a word is a fault.
    """

    def __init__(self) -> None:
        super().__init__()
        self.bus = bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        self.can_write = Signal()
        self.can_read = Signal()

        # # #

        receiver, inward = self.receiver, self.inward
        bytes_left = Signal(len(self.current.length))  # Less one; those that the CPU has yet to move.
        moving, gathered = self.moving, Signal()
        # The answer outlives the unit's reset, so that an access during a wipe or after a fault still ends.
        answered = Signal(reset_less=True)
        access = wire(self, bus.cyc & bus.stb & ~answered)
        written = wire(self, access & bus.we & moving & inward & (self.level < BUFFER_WORDS - 1))
        self.comb += [
            self.working.eq(access),
            bus.ack.eq(answered),
            self.can_write.eq(moving & inward & (self.level < BUFFER_WORDS - PORT_WORDS - 1)),
            self.can_read.eq(moving & ~inward & (self.level != 0)),
            self.pop.eq(access & ~bus.we & self.can_read),
            receiver.ready.eq(self.busy & ~inward & ~gathered & (self.level < BUFFER_WORDS - 1)),
            self.buffer.write_data.eq(
                register(self, Mux(inward, bus.dat_w, receiver.data), enable=self.busy)
            ),
            If(self.pop & (bytes_left[2:] == 0), self.done.eq(1)),
        ]
        self.sync += [
            answered.eq(access),
            bus.dat_r.eq(Mux(self.pop, self.buffer.read_data, 0)),
            self.push.eq(written | receiver.valid),
            If(receiver.valid & receiver.last, gathered.eq(1)),
            If(written | self.pop, bytes_left.eq(bytes_left - 4), If(bytes_left[2:] == 0, moving.eq(0))).Elif(
                access, self.fault.eq(Fault.OVERFLOW)
            ),
            If(self.start, bytes_left.eq(self.job.length - 1), gathered.eq(0)),
        ]
