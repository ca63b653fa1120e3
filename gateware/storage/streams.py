"""A slot as a stream of coefficients, `lanes` at a time."""

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from migen import Cat, If, Mux, Signal

from litepqc.gateware.lib.logic import Value, choose, delay, register, split, wire
from litepqc.gateware.storage.ports import READ_LATENCY, Geometry, Port


def lanes_within(geometry: Geometry, wanted: int) -> int:
    """How many coefficients a stream has in a cycle. It moves at most a row in two."""
    return min(wanted, geometry.row // 2)


class SlotReader(LiteXModule):
    """After `start`, gives rows 0 to `last_row` of `slot` on `source`.

    A read cannot be stalled once it is made, so a row is asked for only if a buffer is free for it. The buffers
    form a chain. All but the last take a row only when they are empty, so that a stall does not reach their wide
    enables in the same cycle. That passes a row every other cycle, which is as fast as `source` can take them.

    Attributes:
        port:    To the slots.
        source:  `lanes` coefficients at a time, with `last` on the final ones.
    """

    _BUFFERS = 4  # What a row every other cycle needs.

    def __init__(self, geometry: Geometry, lanes: int, start: Signal, slot: Value, last_row: Value) -> None:
        self.port = port = Port(geometry)
        self.source = stream.Endpoint([("data", lanes * geometry.width)])

        # # #

        tail = stream.PipeValid([("data", len(port.data))])
        self.submodules += tail
        head, tail = self._chain(tail.sink, self._BUFFERS - 1), tail.source

        reading = Signal()
        granted, final = wire(self, port.valid & port.ready), wire(self, port.row == last_row)
        pieces = split(tail.data, len(self.source.data))
        piece = Signal(max=len(pieces))
        last_piece = piece == len(pieces) - 1
        self.comb += [
            port.slot.eq(slot),
            head.valid.eq(delay(self, granted, READ_LATENCY)),
            head.last.eq(delay(self, final, READ_LATENCY)),
            head.data.eq(port.data),
            self.source.valid.eq(tail.valid),
            self.source.data.eq(choose(piece, pieces)),
            self.source.last.eq(tail.last & last_piece),
            tail.ready.eq(self.source.ready & last_piece),
        ]
        has_room = self._has_room(granted, wire(self, tail.valid & tail.ready))
        self.sync += [
            port.valid.eq((reading | start) & has_room & ~granted),
            If(granted, port.row.eq(port.row + 1), If(final, reading.eq(0))),
            If(start, reading.eq(1), port.row.eq(0)),
            If(self.source.valid & self.source.ready, piece.eq(piece + 1)),
        ]

    def _has_room(self, granted: Signal, frees: Signal) -> Signal:
        """Whether a buffer is free in the next cycle, unless a row is `granted` in this one."""
        owed = Signal(max=self._BUFFERS + 1)
        freed = register(self, frees)  # That comes too late in its own cycle to be counted.
        self.sync += If(granted != freed, owed.eq(Mux(freed, owed - 1, owed + 1)))
        return wire(self, (owed != self._BUFFERS) | freed | frees)

    def _chain(self, end: stream.Endpoint, length: int) -> stream.Endpoint:
        """The start of a chain of `length` buffers that leads to `end`."""
        for _ in range(length):
            start = stream.Endpoint(end.description)
            self.comb += start.ready.eq(~end.valid)
            self.sync += If(
                start.ready, end.valid.eq(start.valid), end.last.eq(start.last), end.data.eq(start.data)
            ).Elif(end.ready, end.valid.eq(0))
            end = start
        return end


class SlotWriter(LiteXModule):
    """Fills rows 0 to `last_row` of `slot` from `sink`, and then takes no more until `idle` has been high.

    It gathers one row while the row before waits at the port.

    Attributes:
        sink:        `lanes` coefficients at a time.
        ready_next:  What `sink.ready` will be, for a pipeline that wants registers of its own to stall on.
        port:        To the slots.
        filled:      A pulse when the last row has been taken in.
        done:        A pulse when it is written.
    """

    def __init__(self, geometry: Geometry, lanes: int, idle: Value, slot: Value, last_row: Value) -> None:
        self.sink = sink = stream.Endpoint([("data", lanes * geometry.width)])
        self.ready_next = Signal()
        self.port = port = Port(geometry)
        self.filled = Signal()
        self.done = Signal()

        # # #

        row, index = Signal(len(port.data)), Signal(len(port.row))
        piece = Signal(max=len(row) // len(sink.data))
        whole, final, final_at_port = Signal(), Signal(), Signal()

        taken = wire(self, sink.valid & sink.ready)
        completes = wire(self, taken & (piece == (1 << len(piece)) - 1))
        moves_to_port = wire(self, whole & ~port.valid)
        written = wire(self, port.valid & port.ready)

        whole_next = wire(self, completes | (whole & ~moves_to_port))
        waiting_next = wire(self, moves_to_port | (port.valid & ~written))
        final_next = wire(self, ~idle & (final | (completes & (index == last_row))))
        self.comb += [
            self.ready_next.eq(~final_next & ~(whole_next & waiting_next)),
            port.slot.eq(slot),
            self.filled.eq(moves_to_port & final),
            self.done.eq(written & final_at_port),
        ]
        self.sync += [
            sink.ready.eq(self.ready_next),
            whole.eq(whole_next),
            port.valid.eq(waiting_next),
            final.eq(final_next),
            If(taken, row.eq(Cat(row[len(sink.data) :], sink.data)), piece.eq(piece + 1)),
            If(completes, index.eq(index + 1)),
            If(moves_to_port, port.data.eq(row), final_at_port.eq(final)),
            If(written, port.row.eq(port.row + 1)),
            If(idle, port.row.eq(0), index.eq(0)),
        ]
