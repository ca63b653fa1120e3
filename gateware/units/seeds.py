"""The seed registers."""

from enum import IntEnum

from litex.soc.interconnect import stream
from migen import Cat, If, Mux, Signal

from litepqc.gateware.isa.commands import FIELDS, SEED_REGISTERS
from litepqc.gateware.lib.logic import choose, wire
from litepqc.gateware.storage.memory import WipedMemory
from litepqc.gateware.units.bus.switch import ORIGIN, TARGETS, Receiver, Sender
from litepqc.gateware.units.unit import Unit
from litepqc.model.schemes.base import SEED_BYTES


class Access(IntEnum):
    READ = 0
    WRITE = 1
    SELECT = 2


class Seeds(Unit):
    """Registers of 32 bytes, for what passes from one command to another and should not pass through the CPU.

    A job reads register `seed` to `targets`, writes it from `origin`, or copies `other` to it if the comparator's
    `verdict` says so. One job runs at a time, which is what keeps each register's accesses in program order.

    With `in_pairs`, a job may go on into the odd register that follows an even one, for `extra` times 16 bytes.
    """

    def __init__(self, word_bytes: int = 4, in_pairs: bool = False) -> None:
        bits, words = FIELDS["seed"].bits, SEED_BYTES // word_bytes
        super().__init__([("access", 2), ("seed", bits), ("other", bits), ("extra", 2), ORIGIN, TARGETS])
        self.receiver = receiver = Receiver(word_bytes)
        self.sender = sender = Sender(word_bytes)
        self.verdict = verdict = stream.Endpoint([("differs", 1)])
        self.memory = memory = WipedMemory(8 * word_bytes, SEED_REGISTERS * words, async_read=True)

        # # #

        job, word = self.current, Signal(max=words)
        in_second = Signal()
        halfway, ends = word == words // 2 - 1, word == words - 1
        is_last = choose(job.extra, [ends, in_second & halfway, in_second & ends]) if in_pairs else ends
        seed = wire(self, job.seed | in_second)
        reading, writing, selecting = map(self._is_busy_with, Access)
        copying = wire(self, selecting & verdict.valid)
        step = wire(self, sender.fire | receiver.valid | copying)
        self.comb += [
            memory.read_address.eq(Cat(word, Mux(selecting & verdict.differs, job.other, seed))),
            sender.valid.eq(reading),
            sender.data.eq(memory.read_data),
            sender.last.eq(is_last),
            sender.targets.eq(job.targets),
            receiver.ready.eq(writing),
            receiver.origin.eq(job.origin),
            self.done.eq(step & sender.last),
            verdict.ready.eq(copying & sender.last),
        ]
        self.sync += [
            If(step, word.eq(word + 1)),
            [If(step & ends, in_second.eq(1)), If(self.done, word.eq(0), in_second.eq(0))] * in_pairs,
            # A selection writes either way, if only what was there, so the next wipe is no longer for it.
            memory.write.eq(receiver.valid | copying),
            memory.write_address.eq(Cat(word, seed)),
            memory.write_data.eq(Mux(selecting, memory.read_data, receiver.data)),
        ]

    def _is_busy_with(self, access: Access) -> Signal:
        """In a register of its own, since the switch's long paths begin here."""
        flag = Signal()
        self.sync += [If(self.done, flag.eq(0)), If(self.start, flag.eq(self.job.access == access))]
        return flag
