"""A queue that can be wiped."""

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from migen import Cat, If, Signal

from litepqc.gateware.lib.logic import wire
from litepqc.gateware.storage.memory import WipedMemory


class WipedQueue(LiteXModule):
    """Like LiteX's buffered `SyncFIFO`, which has no way to clear its memory.

    An entry is in `memory` two cycles after it came, and at `source` a cycle later.

    Attributes:
        sink:    It has no back-pressure, so the sender must know that there is room.
        level:   Entries in the memory. One more may be at `source`.
        landing: An entry has come that `level` does not count yet.
    """

    def __init__(self, layout: list[tuple[str, int]], depth: int) -> None:
        self.sink, self.source = sink, source = stream.Endpoint(layout), stream.Endpoint(layout)
        entry, head = (Cat(end.payload.raw_bits(), end.last) for end in (sink, source))
        self.memory = memory = WipedMemory(len(entry), depth, async_read=True)
        self.level = level = Signal(max=depth + 1)
        self.landing = memory.write

        # # #

        advances = wire(self, ~source.valid | source.ready)
        taken = wire(self, advances & (level != 0))
        self.sync += [
            [memory.write.eq(sink.valid), memory.write_data.eq(entry)],
            If(memory.write, memory.write_address.eq(memory.write_address + 1)),
            If(advances, source.valid.eq(level != 0), head.eq(memory.read_data)),
            If(taken, memory.read_address.eq(memory.read_address + 1)),
            level.eq(level + memory.write - taken),
        ]
