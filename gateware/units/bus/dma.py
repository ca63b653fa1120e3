"""The DMA engine."""

from migen import Cat, If, Mux, Signal

from litepqc.gateware.isa.commands import Fault
from litepqc.gateware.lib.logic import register, wire
from litepqc.gateware.units.bus.aligner import Aligner
from litepqc.gateware.units.bus.master import Master
from litepqc.gateware.units.bus.mover import BUFFER_WORDS, Mover
from litepqc.gateware.units.bus.switch import offset_bits

BURST_WORDS = 16
PAGE_BYTES = 4096
"""No burst crosses a multiple of this, where another slave may begin."""

_IN_FLIGHT = 3  # Words that may still be on their way into the buffer.


class Dma(Mover):
    """A Wishbone master that moves bytes at any alignment, and writes no others.

        in:   bus -> aligner -> buffer -> sender
        out:  receiver -> aligner -> buffer -> master -> bus

    It moves a word a cycle where the bus can burst, and lets go after BURST_WORDS so that the CPU can fetch. A
    burst cannot pause, so it starts only when the buffer has the words, or the room, for all of it. This class
    plans one transfer ahead of the one that `master` has open. A reset drops the plan and leaves that transfer
    to end, until which the unit is not `clean`.

    The system may drive these, and the `patience` and `may_withdraw` of `master`:

    reachable:  Whether the bytes from `next_word` through `last_byte` may be read (if `inward`) or written.
    timed_out:  The interconnect gave up on the open transfer, whatever it answers.
    """

    def __init__(self, bursting: bool = True, word_bytes: int = 4) -> None:
        super().__init__(word_bytes)
        self.master = Master(bursting, word_bytes)
        self.bus = self.master.bus
        self.next_word = Signal(len(self.bus.adr), reset_less=True)  # A burst that is cut short needs it.
        self.last_byte = Signal(33)
        self.reachable = Signal(reset=1)
        self.timed_out = Signal()

        # # #

        self._word_bytes, self._low = word_bytes, offset_bits(word_bytes)
        self.planning = Signal()  # Words of this job have yet to go to the master.
        self.gathered = Signal()  # The last word to be written has come from the receiver.
        self.acknowledged = wire(self, self.bus.cyc & self.bus.ack)
        self._align()
        refused = self._plan(bursting)
        self._finish(refused)

    def _align(self) -> None:
        """The buffer holds words as their destination wants them: the bus's going out, the units' coming in."""
        receiver, inward, offset = self.receiver, self.inward, self.current.address[: self._low]
        self.aligner = aligner = Aligner(self._word_bytes)
        self.comb += [
            aligner.start.eq(self.start),
            aligner.lag.eq(Mux(inward, -offset, offset)),
            aligner.drop_head.eq(inward),
            aligner.valid.eq(Mux(inward, self.acknowledged, receiver.valid)),
            aligner.data.eq(Mux(inward, self.bus.dat_r, receiver.data)),
            aligner.last.eq(Mux(inward, ~self.planning, receiver.last)),
            self.push.eq(aligner.push),
            self.buffer.write_data.eq(aligner.aligned),
        ]
        has_room = self.level < BUFFER_WORDS - _IN_FLIGHT - 2
        self.sync += [
            receiver.ready.eq(self.busy & ~inward & ~self.gathered & has_room),
            If(receiver.valid & receiver.last, self.gathered.eq(1), receiver.ready.eq(0)),
            If(self.start, self.gathered.eq(0)),
        ]

    def _plan(self, bursting: bool) -> Signal:
        """Hand the master the job's words in bursts. Returns the signal that the job is out of reach."""
        master, job, inward = self.master, self.job, self.inward
        word_bytes, low = self._word_bytes, self._low
        self.beat = beat = Signal(max=BURST_WORDS)  # The next word's place in its burst.
        self.to_end = to_end = Signal(len(job.length) + 1)  # From the next word's start to the last byte.
        is_first, is_final = Signal(), wire(self, to_end[low:] == 0)
        page_words = PAGE_BYTES // word_bytes
        ends_page = (self.next_word & (page_words - 1)) == page_words - 1 if bursting else 0

        first_lane = Mux(is_first, self.current.address[:low], 0)
        last_lane = Mux(is_final, to_end[:low], word_bytes - 1)
        lanes = Cat((first_lane <= lane) & (last_lane >= lane) for lane in range(word_bytes))

        has_room = self.level <= BUFFER_WORDS - BURST_WORDS - _IN_FLIGHT
        # A cycle after the last word came it is in the buffer, and the aligner's tail will be when it is due.
        self.has_all = wire(self, self.gathered & register(self, self.gathered))
        has_words = (self.level >= BURST_WORDS) | self.has_all
        due = wire(self, self.planning & ~self.bus.cyc & Mux(inward, has_room, has_words), 1)
        handed = wire(self, due | master.continues)
        self.comb += [
            master.more.eq(self.planning),
            master.launch.eq(due & self.reachable),
            master.next.adr.eq(self.next_word),
            master.next.we.eq(~inward),
            master.next.sel.eq(Mux(inward, (1 << word_bytes) - 1, lanes)),
            master.next.dat_w.eq(self.buffer.read_data),
            master.next.last.eq(is_final | (beat == BURST_WORDS - 1) | ends_page),
            self.pop.eq(handed),
        ]
        self.sync += [
            If(
                handed,
                self.next_word.eq(self.next_word + 1),
                to_end.eq(to_end - word_bytes),
                beat.eq(Mux(master.next.last, 0, beat + 1)),
                is_first.eq(0),
                If(is_final, self.planning.eq(0)),
            ),
            If(
                self.start,
                self.next_word.eq(job.address[low:]),
                self.last_byte.eq(job.address + job.length - 1),
                to_end.eq(job.address[:low] + job.length - 1),
                beat.eq(0),
                is_first.eq(1),
                self.planning.eq(1),
            ),
        ]
        return wire(self, due & ~self.reachable)

    def _finish(self, refused: Signal) -> None:
        """End the job with its last answer. A job that failed never ends, so nothing takes it for done."""
        bus, overdue = self.bus, self.master.overdue
        self.failure = failure = Signal(len(self.fault))
        error, timed_out = bus.cyc & bus.err, (bus.cyc & self.timed_out) | overdue
        sound = ~bus.err & ~self.timed_out & (failure == Fault.NONE)
        complete = wire(self, self.acknowledged & ~self.planning & sound, 1)
        self.comb += [
            self.working.eq(self.acknowledged),
            If(complete & ~self.inward, self.done.eq(1)),
            # A reset clears `failure`, but a transfer that it waits for can still become overdue.
            self.fault.eq(Mux(overdue, Fault.BUS_TIMEOUT, failure)),
            If(bus.cyc, self.clean.eq(0)),
        ]
        self.sync += [
            If(complete, self.moving.eq(0)),
            If(refused, failure.eq(Fault.BUS_ADDRESS)),
            If(error, failure.eq(Fault.BUS_ERROR)),
            If(timed_out, failure.eq(Fault.BUS_TIMEOUT)),
            If(refused | error | overdue, self.planning.eq(0)),
        ]
