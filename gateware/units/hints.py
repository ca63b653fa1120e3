"""The hint list: polynomials of few ones, as the positions of those."""

from enum import IntEnum

from migen import FSM, Cat, If, Mux, NextState, NextValue, Signal

from litepqc.gateware.isa.commands import FIELDS, HINT_BYTES
from litepqc.gateware.lib.logic import wire
from litepqc.gateware.storage.memory import WipedMemory
from litepqc.gateware.units.bus.switch import Origin, Receiver, Sender, Target, offset_bits
from litepqc.gateware.units.unit import Unit

N = 256


class HintStep(IntEnum):
    ADD = 0
    TAKE = 1
    LOAD = 2
    STORE = 3


class Hints(Unit):
    """Holds the list as FIPS 204 writes it: `allowed` places for positions, then each polynomial's running count.

    A polynomial comes from the packer, or goes to the unpacker, as a bit for each coefficient. Either way the unit
    steps through all 256 positions, one a cycle, and asks only whether the list's next byte is this one. So no
    content of the list can make a job longer than that, and a position that is repeated or out of order is
    never reached, which shows when the counts do not agree.

    Attributes:
        attempt, allowed:  In. Begin a new list with so many places.
        rejected:          It has overflowed, or is malformed.
        memory:            The list.
    """

    def __init__(self, word_bytes: int) -> None:
        super().__init__([("step", 2), ("length", HINT_BYTES.bit_length() - 1)])
        self.attempt, self.allowed = Signal(), Signal(FIELDS["hints"].bits)
        self.rejected = Signal()
        self.receiver, self.sender = receiver, sender = Receiver(word_bytes), Sender(word_bytes)
        self.memory = memory = WipedMemory(8, HINT_BYTES, async_read=True, whole=True)

        # # #

        job, word, byte = self.current, sender.data, memory.read_data
        places, count = Signal(max=HINT_BYTES), Signal(max=HINT_BYTES)  # `count` of them are used so far.
        tally_at, last_at = (
            Signal(max=HINT_BYTES),
            Signal(max=HINT_BYTES),
        )  # The next count, and the final one.
        tally, index, position = Signal(8), Signal(max=HINT_BYTES), Signal(max=N)
        has_place = wire(self, count != places)
        in_bits = wire(self, job.step <= HintStep.TAKE)  # Otherwise in bytes, which `position` then counts.
        word_bits = offset_bits(word_bytes)
        ends_word = wire(
            self, Mux(in_bits, _all_ones(position[: word_bits + 3]), _all_ones(position[:word_bits]))
        )
        is_final_byte = wire(self, index == wire(self, job.length - 1, len(index)))

        def write(address: Signal, data: Signal) -> list[NextValue]:
            return [
                NextValue(memory.write, 1),
                NextValue(memory.write_address, address),
                NextValue(memory.write_data, data),
            ]

        self.sync += memory.write.eq(0)
        self.fsm = fsm = FSM()
        fsm.act(
            "IDLE",
            [NextValue(position, 0), NextValue(sender.last, 0)],
            NextValue(index, Mux(self.job.step == HintStep.TAKE, tally_at, 0)),
            If(self.attempt, NextValue(places, self.allowed), NextValue(tally_at, self.allowed)),
            If(self.attempt, NextValue(count, 0), NextValue(self.rejected, 0)),
            If(
                self.start,
                NextState("RECEIVE"),
                If(self.job.step == HintStep.TAKE, NextState("READ_TALLY")),
                If(self.job.step == HintStep.STORE, NextState("READ_BYTES")),
            ),
        )
        fsm.act(
            "RECEIVE",
            receiver.ready.eq(1),
            If(
                receiver.valid,
                NextValue(word, receiver.data),
                If(in_bits, NextState("LIST")).Else(NextState("WRITE_BYTES")),
            ),
        )
        fsm.act(
            "LIST",
            [NextValue(word, word[1:]), NextValue(position, position + 1)],
            If(word[0] & has_place, write(count, position), NextValue(count, count + 1)),
            If(word[0] & ~has_place, NextValue(self.rejected, 1)),
            If(ends_word, NextState("RECEIVE")),
            If(position == N - 1, NextState("WRITE_TALLY")),
        )
        fsm.act("WRITE_TALLY", write(tally_at, count), NextValue(tally_at, tally_at + 1), NextState("DONE"))
        fsm.act(
            "WRITE_BYTES",
            [write(index, word[:8]), NextValue(last_at, index)],
            [NextValue(word, word[8:]), NextValue(index, index + 1), NextValue(position, position + 1)],
            If(ends_word, NextState("RECEIVE")),
            If(is_final_byte, NextState("DONE")),
        )

        # The places that are not used may still hold an earlier attempt's positions.
        is_blank = wire(self, sender.last | ((index >= count) & (index < places)))
        fsm.act(
            "READ_BYTES",
            NextValue(word, Cat(word[8:], wire(self, Mux(is_blank, 0, byte), 8))),
            [NextValue(index, index + 1), NextValue(position, position + 1)],
            If(is_final_byte, NextValue(sender.last, 1)),
            If(ends_word, NextState("SEND")),
        )
        is_listed = wire(self, has_place & (count != tally) & (byte == position))
        fsm.act("READ_TALLY", NextValue(tally, byte), NextState("EXPAND"))
        fsm.act(
            "EXPAND",
            [NextValue(word, Cat(word[1:], is_listed)), NextValue(position, position + 1)],
            If(is_listed, NextValue(count, count + 1)),
            NextValue(sender.last, position == N - 1),
            If(ends_word, NextState("SEND")),
        )
        fsm.act(
            "SEND",
            sender.valid.eq(1),
            If(
                sender.ready,
                If(sender.last, If(in_bits, NextState("VERIFY")).Else(NextState("DONE")))
                .Elif(in_bits, NextState("EXPAND"))
                .Else(NextState("READ_BYTES")),
            ),
        )
        fsm.act(
            "VERIFY",
            If(count != tally, NextValue(self.rejected, 1)),
            [NextValue(tally_at, tally_at + 1), NextValue(index, count)],
            If(tally_at == last_at, NextState("PADDING")).Else(NextState("DONE")),
        )
        fsm.act(
            "PADDING",
            NextValue(index, index + 1),
            If(index == places, NextState("DONE")).Elif(byte != 0, NextValue(self.rejected, 1)),
        )
        fsm.act("DONE", self.done.eq(1), NextState("IDLE"))
        self.comb += [
            memory.read_address.eq(Mux(fsm.ongoing("EXPAND"), count, index)),
            receiver.origin.eq(Mux(in_bits, Origin.PACKER, Origin.BUS)),
            sender.targets.eq(Mux(in_bits, 1 << Target.UNPACKER, 1 << Target.BUS)),
            self.working.eq(self.busy),
        ]


def _all_ones(bits: Signal) -> Signal:
    return bits == (1 << len(bits)) - 1
