"""The scoreboard, which keeps each slot's accesses in program order."""

from dataclasses import dataclass
from typing import Any

from litex.gen import LiteXModule
from migen import If, Signal

from litepqc.gateware.logic import any_of, choose, wire


@dataclass(frozen=True)
class Usage:
    """How many unfinished jobs a unit may have (a power of two), and whether they read or write slots."""

    depth: int
    reads: bool
    writes: bool


class Track:
    """One unit's jobs, which are added, started and finished in order.

    add:        The command on the scoreboard's `reads` and `writes` becomes a job; only while there is `room`.
    may_start:  The oldest job not yet started conflicts with no older job of another unit.
    """

    def __init__(self, usage: Usage) -> None:
        self.usage = usage
        self.add, self.start, self.finish = Signal(), Signal(), Signal()
        self.room, self.may_start = Signal(), Signal()
        self.live = [Signal() for _ in range(usage.depth)]


class Scoreboard(LiteXModule):
    """When a job is added, it notes which unfinished jobs of other units it conflicts with, one bit each.

    Two jobs conflict if one writes a slot that the other reads or writes. Such a bit is cleared when that job
    has finished, and a job may start when it has none left. `reads` and `writes` have one bit per slot.
    """

    def __init__(self, slots: int, usages: dict[str, Usage]) -> None:
        self.reads, self.writes = Signal(slots), Signal(slots)
        self.tracks = {name: Track(usage) for name, usage in usages.items()}
        self.empty = Signal()

        # # #

        touched = wire(self, self.reads | self.writes)
        others: list[tuple[Track, Signal, Signal]] = []
        adding: dict[Track, list[Signal]] = {}
        for track in self.tracks.values():
            newest, oldest = self._pointer(track, track.add), self._pointer(track, track.finish)
            adding[track] = [wire(self, track.add & (newest == i)) for i in range(track.usage.depth)]
            self.comb += track.room.eq(~choose(newest, track.live))
            for i, (live, add) in enumerate(zip(track.live, adding[track], strict=True)):
                reads, writes = Signal(slots), Signal(slots)
                self.sync += [
                    If(track.finish & (oldest == i), live.eq(0)),
                    If(add, live.eq(1), reads.eq(self.reads), writes.eq(self.writes)),
                ]
                clashes = [(reads & self.writes) != 0] * track.usage.reads
                clashes += [(writes & touched) != 0] * track.usage.writes
                others.append((track, live, wire(self, any_of(clashes))))

        for track in self.tracks.values():
            blocked = []
            for add in adding[track]:
                waits = []
                for owner, live, clash in others:
                    if owner is not track:
                        waits.append(Signal())
                        self.sync += If(~live, waits[-1].eq(0)).Elif(add, waits[-1].eq(clash))
                blocked.append(wire(self, any_of(waits)))
            self.comb += track.may_start.eq(~choose(self._pointer(track, track.start), blocked))
        self.comb += self.empty.eq(~any_of(live for _, live, _ in others))

    def running(self, unit: str) -> Any:
        """Whether the unit has a job that has started and not finished."""
        track = self.tracks[unit]
        count = Signal(max=track.usage.depth + 1)
        self.sync += count.eq(count + track.start - track.finish)
        return count != 0

    def _pointer(self, track: Track, step: Signal) -> Signal:
        pointer = Signal(max=track.usage.depth)
        self.sync += If(step, pointer.eq(pointer + 1))
        return pointer
