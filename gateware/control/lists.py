"""Command lists: fetching one from memory, and the base addresses that its commands refer to."""

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from migen import Cat, If, Memory, Mux, Signal

from litepqc.gateware.isa.commands import FIELDS, LIST_OFFSET_BITS
from litepqc.gateware.lib.logic import Value, choose, register, split, wire
from litepqc.gateware.storage.memory import WipedMemory
from litepqc.gateware.units.bus.switch import Origin, Receiver, Target

PIECE_BYTES = 64
_PIECES_HELD = 2


class Fetcher(LiteXModule):
    """Has the mover bring a list in, a piece at a time, as the sequencer uses it up.

    The sequencer sees only `source`, so a list could as well come from a ROM.

    Parameters:
        receiver:  The switch's way here.

    Attributes:
        start, address, length:  In. Fetch this list. Its length is a multiple of 4, and not 0, and comes a cycle early.
        request:  For the mover: a piece for which there is room.
        unfetched:  Pieces have yet to be asked for.
        starved:  No word is at hand.
        source:   The list's words, with `last` on its final one.
        memory:   Where they wait. A list is public, but a wrong address could bring in anything, so it is wiped.
    """

    def __init__(self, receiver: Receiver) -> None:
        self.start = Signal()
        self.address, self.length = Signal(32), Signal(FIELDS["length"].bits)
        self.request = request = stream.Endpoint([("address", 32), ("length", PIECE_BYTES.bit_length())])
        self.unfetched = unfetched = Signal()
        self.starved = Signal()
        self.source = source = stream.Endpoint([("data", 32)])

        # # #

        piece_words = 8 * PIECE_BYTES // len(receiver.data)
        level, held = self._buffer(receiver, _PIECES_HELD * piece_words)

        bytes_left = Signal(len(self.length))  # Less one.
        arriving = Signal()
        is_final = wire(self, bytes_left < PIECE_BYTES)
        self.comb += [
            receiver.origin.eq(Origin.BUS),
            receiver.ready.eq(arriving),
        ]
        self.sync += [
            request.valid.eq(
                unfetched & ~arriving & ~self.memory.write & (level <= (_PIECES_HELD - 1) * piece_words)
            ),
            request.length.eq(Mux(is_final, bytes_left[: len(request.length) - 1] + 1, PIECE_BYTES)),
            self.starved.eq(level == 0),
            If(receiver.valid & receiver.last, arriving.eq(0)),
            If(
                request.valid & request.ready,
                [request.valid.eq(0), arriving.eq(1), unfetched.eq(~is_final)],
                request.address.eq(request.address + PIECE_BYTES),
                bytes_left.eq(bytes_left - PIECE_BYTES),
            ),
            # `start` comes late in its cycle, so the wide registers are loaded all the while before it.
            If(~unfetched, request.address.eq(self.address), bytes_left.eq(self.length - 1)),
            If(self.start, request.valid.eq(1), unfetched.eq(1)),
        ]

        # A wide mover brings two words at once, of which the list's last may hold only one.
        words, upper = split(held.data, 32), Signal()
        spent = wire(self, upper | held.ragged if len(words) > 1 else 1, 1)
        self.comb += [
            source.valid.eq(held.valid),
            source.data.eq(choose(upper, words)),
            source.last.eq(held.last & spent),
            held.ready.eq(source.ready & spent),
        ]
        self.sync += If(source.valid & source.ready, upper.eq(~spent))

    def _buffer(self, receiver: Receiver, depth: int) -> tuple[Signal, stream.Endpoint]:
        """A queue of what the receiver gets: how much is in it, and its head."""
        held = stream.Endpoint([("data", len(receiver.data)), ("ragged", 1)])
        entry = Cat(receiver.data, receiver.ragged != 0, receiver.last & ~self.unfetched)
        self.memory = memory = WipedMemory(len(entry), depth, async_read=True)
        level = Signal(max=depth + 1)
        advances = wire(self, ~held.valid | held.ready)
        taken = wire(self, advances & (level != 0))
        self.sync += [
            [memory.write.eq(receiver.valid), memory.write_data.eq(entry)],
            If(memory.write, memory.write_address.eq(memory.write_address + 1)),
            If(
                advances,
                held.valid.eq(level != 0),
                Cat(held.data, held.ragged, held.last).eq(memory.read_data),
            ),
            If(taken, memory.read_address.eq(memory.read_address + 1)),
            level.eq(level + memory.write - taken),
        ]
        return level, held


class Interleaver(LiteXModule):
    """Gives the mover its `queued` jobs, and between them the fetcher's pieces.

    A job cannot be interrupted, and a store may wait long for its slot. So while a list is still being fetched,
    only a load starts before its bytes are `awaited`. A job that can start goes before a piece, unless the
    sequencer is starved. The choice is made a cycle ahead, since the mover's adders come right behind it.
    """

    def __init__(
        self, fetcher: Fetcher, queued: stream.Endpoint, awaited: Value, job: stream.Endpoint
    ) -> None:
        piece = fetcher.request
        is_load = (queued.targets != 0) & ~queued.targets[Target.EXPECTED]
        is_due = wire(self, queued.valid & (is_load | awaited | ~fetcher.unfetched))
        offers = register(self, (is_due | piece.valid) & ~(job.valid & job.ready))
        takes_piece = register(self, piece.valid & (fetcher.starved | ~is_due))
        self.comb += [
            job.payload.eq(queued.payload),
            job.valid.eq(offers),
            If(
                takes_piece,
                [
                    job.targets.eq(1 << Target.LIST),
                    job.address.eq(piece.address),
                    job.length.eq(piece.length),
                ],
                piece.ready.eq(offers & job.ready),
            ).Else(queued.ready.eq(offers & job.ready)),
        ]


class Bases(LiteXModule):
    """The base addresses of the list that is running, numbered from 1.

    Attributes:
        clear:         In. Forget them.
        add, address:  In. This is the next one.
        count:         How many there are.
        operand:       In. An `address` operand of the list.
        resolved:      A cycle later, the address that it stands for.
        unknown:       Then also, whether it names no base.
        wraps:         Or whether it lies past the last address.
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
