"""A slot as a stream of coefficients, `lanes` at a time."""

from typing import Any

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from migen import Cat, If, Signal

from litepqc.gateware.lib.logic import choose, delay, split, wire
from litepqc.gateware.storage.ports import READ_LATENCY, Geometry, Port


def lanes(geometry: Geometry) -> int:
    """How many coefficients the codec and the samplers take in a cycle."""
    return min(4, geometry.row // 2)


class SlotReader(LiteXModule):
    """After `start`, gives rows 0 to `last_row` of `slot` on `source`.

    A read cannot be stalled once it is made, so a row is asked for only if a buffer is free for it.
    """

    _BUFFERS = 4  # What a row every other cycle needs.

    def __init__(self, geometry: Geometry, start: Signal, slot: Any, last_row: Any) -> None:
        self.port = port = Port(geometry)
        self.source = stream.Endpoint([("data", lanes(geometry) * geometry.width)])

        # # #

        buffers = [stream.PipeValid([("data", len(port.data))]) for _ in range(self._BUFFERS)]
        self.submodules += buffers
        self.submodules += stream.Pipeline(*buffers)
        head, tail = buffers[0].sink, buffers[-1].source

        reading, owed = Signal(), Signal(max=self._BUFFERS + 1)
        granted, final = wire(self, port.valid & port.ready), wire(self, port.row == last_row)
        pieces = split(tail.data, len(self.source.data))
        piece = Signal(max=len(pieces))
        last_piece = piece == len(pieces) - 1
        self.comb += [
            port.valid.eq(reading & (owed != self._BUFFERS)),
            port.slot.eq(slot),
            head.valid.eq(delay(self, granted, READ_LATENCY)),
            head.last.eq(delay(self, final, READ_LATENCY)),
            head.data.eq(port.data),
            self.source.valid.eq(tail.valid),
            self.source.data.eq(choose(piece, pieces)),
            self.source.last.eq(tail.last & last_piece),
            tail.ready.eq(self.source.ready & last_piece),
        ]
        self.sync += [
            If(granted, port.row.eq(port.row + 1), If(final, reading.eq(0))),
            If(start, reading.eq(1), port.row.eq(0)),
            If(self.source.valid & self.source.ready, piece.eq(piece + 1)),
            owed.eq(owed + granted - (tail.valid & tail.ready)),
        ]


class SlotWriter(LiteXModule):
    """After `start`, fills rows 0 to `last_row` of `slot` from `sink`, and takes no more than that.

    `filled` pulses when the last row has been taken in, and `done` when it is written. `sink.ready` comes
    straight from registers, so a whole pipeline can hang on it.
    """

    def __init__(self, geometry: Geometry, start: Signal, slot: Any, last_row: Any) -> None:
        self.port = port = Port(geometry)
        self.sink = sink = stream.Endpoint([("data", lanes(geometry) * geometry.width)])
        self.filled = Signal()
        self.done = Signal()

        # # #

        row, index = Signal(len(port.data)), Signal(len(port.row))
        piece = Signal(max=len(row) // len(sink.data))
        full, final, written_last = Signal(), Signal(), Signal()
        move = wire(self, full & ~port.valid)
        self.comb += [
            sink.ready.eq(~final & (~full | ~port.valid)),
            port.slot.eq(slot),
            self.filled.eq(move & final),
            self.done.eq(port.valid & port.ready & written_last),
        ]
        self.sync += [
            If(port.valid & port.ready, port.valid.eq(0), port.row.eq(port.row + 1)),
            If(move, port.valid.eq(1), port.data.eq(row), written_last.eq(final), full.eq(0)),
            If(
                sink.valid & sink.ready,
                row.eq(Cat(row[len(sink.data) :], sink.data)),
                piece.eq(piece + 1),
                If(
                    piece == (1 << len(piece)) - 1,
                    full.eq(1),
                    index.eq(index + 1),
                    final.eq(index == last_row),
                ),
            ),
            If(start, port.row.eq(0), index.eq(0), final.eq(0)),
        ]
