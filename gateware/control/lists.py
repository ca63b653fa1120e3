"""Command lists: fetching one from memory, and the base addresses that its commands refer to."""

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from migen import FSM, If, Memory, Mux, NextState, Signal

from litepqc.gateware.isa.commands import FIELDS, LIST_OFFSET_BITS
from litepqc.gateware.lib.logic import Value, choose, register, split, wire
from litepqc.gateware.storage.queue import WipedQueue
from litepqc.gateware.units.bus.switch import Origin, Receiver, Target

PIECE_BYTES = 64
_PIECES_HELD = 2


class Fetcher(LiteXModule):
    """Has the mover bring a list in, a piece at a time, as the sequencer uses it up.

    | State  | Does                                                            |
    | IDLE   | Waits for `start`. The last list may still be in the queue.     |
    | ASK    | Offers the mover the next piece.                                |
    | ARRIVE | Queues that piece's words.                                      |
    | WAIT   | Waits until the queue has room for another piece.               |

    Parameters:
        receiver:  The port of the switch (units/bus/switch.py) through which the list's bytes arrive.

    Attributes:
        start, address, length:  In. Fetch this list. Its length is a multiple of 4, and not 0, and comes a cycle early.
        request:    For the mover: the next piece.
        unfetched:  Pieces have yet to be asked for.
        starved:    The queue was empty a cycle ago.
        source:     The list's words, with `last` on its final one.
        queue:      Where they wait. A list is public, but a wrong address could bring in anything, so it is wiped.
    """

    def __init__(self, receiver: Receiver) -> None:
        self.start = Signal()
        self.address, self.length = Signal(32), Signal(FIELDS["length"].bits)
        self.request = stream.Endpoint([("address", 32), ("length", PIECE_BYTES.bit_length())])
        self.unfetched = Signal()
        self.starved = Signal()
        self.source = stream.Endpoint([("data", 32)])

        # # #

        piece_entries = 8 * PIECE_BYTES // len(receiver.data)
        layout = [("data", len(receiver.data)), ("ragged", 1)]
        self.queue = queue = WipedQueue(layout, _PIECES_HELD * piece_entries)
        has_room = ~queue.landing & (queue.level <= (_PIECES_HELD - 1) * piece_entries)

        self.fsm = fsm = FSM()
        fsm.act("IDLE", If(self.start, NextState("ASK")))
        fsm.act("ASK", self.request.valid.eq(1), If(self.request.ready, NextState("ARRIVE")))
        fsm.act(
            "ARRIVE",
            receiver.ready.eq(1),
            If(receiver.valid & receiver.last, If(self.unfetched, NextState("WAIT")).Else(NextState("IDLE"))),
        )
        fsm.act("WAIT", If(has_room, NextState("ASK")))

        self.comb += [
            receiver.origin.eq(Origin.BUS),
            queue.sink.valid.eq(receiver.valid),
            queue.sink.data.eq(receiver.data),
            queue.sink.ragged.eq(receiver.ragged != 0),
            queue.sink.last.eq(receiver.last & ~self.unfetched),
        ]
        self.sync += self.starved.eq(queue.level == 0)
        self._cut_into_pieces()
        self._hand_out_words(queue.source)

    def _cut_into_pieces(self) -> None:
        """Keep the next piece's address and length in `request`."""
        request = self.request
        bytes_left = Signal(len(self.length))  # Less one.
        is_final = wire(self, bytes_left < PIECE_BYTES)
        self.sync += [
            request.length.eq(Mux(is_final, bytes_left[: len(request.length) - 1] + 1, PIECE_BYTES)),
            If(
                request.valid & request.ready,
                self.unfetched.eq(~is_final),
                request.address.eq(request.address + PIECE_BYTES),
                bytes_left.eq(bytes_left - PIECE_BYTES),
            ),
            # `start` comes late in its cycle, so the wide registers are loaded all the while before it.
            If(~self.unfetched, request.address.eq(self.address), bytes_left.eq(self.length - 1)),
            If(self.start, self.unfetched.eq(1)),
        ]

    def _hand_out_words(self, entries: stream.Endpoint) -> None:
        """A wide mover brings two words in an entry. The list's last is `ragged` if it holds only one."""
        source, words, at_upper = self.source, split(entries.data, 32), Signal()
        ends_entry = wire(self, at_upper | entries.ragged if len(words) > 1 else 1, 1)
        self.comb += [
            source.valid.eq(entries.valid),
            source.data.eq(choose(at_upper, words)),
            source.last.eq(entries.last & ends_entry),
            entries.ready.eq(source.ready & ends_entry),
        ]
        self.sync += If(source.valid & source.ready, at_upper.eq(~ends_entry))


class Interleaver(LiteXModule):
    """Gives the mover its `queued` jobs, and between them the fetcher's pieces.

    A job cannot be interrupted, and a store may wait long for its slot, which would hold up the fetching. So while
    a list is being fetched, a store or a comparison starts only when `awaited` says that a unit has its first word
    ready. A load may start at once. A job that can start goes before a piece, unless the sequencer is starved.

    It is a pipeline of two steps, since the mover's adders come right behind it:

    | Step    | Does                                                                                   |
    | Choose  | Picks the piece, the queued job or neither. It picks neither as the mover takes one.   |
    | Offer   | A cycle later, shows that choice to the mover as `job`.                                |
    """

    def __init__(
        self, fetcher: Fetcher, queued: stream.Endpoint, awaited: Value, job: stream.Endpoint
    ) -> None:
        piece = fetcher.request
        taken = job.valid & job.ready

        # Choose.
        is_load = (queued.targets != 0) & ~queued.targets[Target.EXPECTED]
        can_start = wire(self, queued.valid & (is_load | awaited | ~fetcher.unfetched))
        chose_one = register(self, (can_start | piece.valid) & ~taken)
        chose_piece = register(self, piece.valid & (fetcher.starved | ~can_start))

        # Offer.
        self.comb += [
            job.valid.eq(chose_one),
            job.payload.eq(queued.payload),
            If(
                chose_piece,
                job.targets.eq(1 << Target.LIST),
                job.address.eq(piece.address),
                job.length.eq(piece.length),
            ),
            piece.ready.eq(taken & chose_piece),
            queued.ready.eq(taken & ~chose_piece),
        ]


class Bases(LiteXModule):
    """The base addresses of the list that is running, numbered from 1.

    Attributes:
        clear:         In. Forget them.
        add, address:  In. This is the next one.
        count:         How many there are.
        operand:       In. An `address` operand of the list.
        resolved:      A cycle later, the address that it stands for.
        unknown:       With `resolved`: the operand names no base.
        wraps:         With `resolved`: the base plus the offset overflows 32 bits.
    """

    def __init__(self) -> None:
        self.clear, self.add, self.address = Signal(), Signal(), Signal(32)
        self.count = count = Signal(FIELDS["bases"].bits)
        self.operand = Signal(32)

        # # #

        storage = Memory(32, 1 << len(count))
        writer, reader = storage.get_port(write_capable=True), storage.get_port(async_read=True)
        self.specials += storage, writer, reader
        number = self.operand[LIST_OFFSET_BITS:]
        self.comb += [
            writer.we.eq(self.add),
            writer.adr.eq(count + 1),
            writer.dat_w.eq(self.address),
            reader.adr.eq(number),
        ]
        self.sync += [If(self.add, count.eq(count + 1)), If(self.clear, count.eq(0))]

        total = wire(self, register(self, reader.dat_r) + register(self, self.operand[:LIST_OFFSET_BITS]), 33)
        self.resolved, self.wraps = total[:32], total[32]
        given = register(self, number)
        self.unknown = wire(self, (given == 0) | (given[len(count) :] != 0) | (given[: len(count)] > count))
