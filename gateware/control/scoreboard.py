"""The scoreboard, which keeps each slot's accesses in program order."""

from dataclasses import dataclass

from litex.gen import LiteXModule
from migen import If, Signal

from litepqc.gateware.lib.logic import any_of, choose, register, wire


@dataclass(frozen=True)
class Usage:
    """How many unfinished jobs a unit may have (a power of two), and whether they read or write slots."""

    depth: int
    reads: bool
    writes: bool


class Entry:
    """An unfinished job, if `live`: the slots that it uses, and one bit for each entry that it may wait for."""

    def __init__(self, slots: int) -> None:
        self.add, self.live = Signal(), Signal()
        self.reads, self.writes = Signal(slots), Signal(slots)
        self.waits: dict[Entry, Signal] = {}


class Track:
    """One unit's jobs, which are added, started and finished in order.

    add:        The command on the scoreboard's `reads` and `writes` becomes a job; only while there is `room`.
    may_start:  The oldest job not yet started, if there is one, conflicts with no older job of another unit.
    may_follow: That job need not wait for the oldest job of this unit's leader, from two cycles on.
    """

    def __init__(self, usage: Usage, slots: int) -> None:
        self.usage = usage
        self.add, self.start, self.finish = Signal(), Signal(), Signal()
        self.room, self.may_start, self.may_follow = Signal(), Signal(), Signal()
        self.entries = [Entry(slots) for _ in range(usage.depth)]
        self.to_add, self.to_start, self.to_finish = (Signal(max=usage.depth) for _ in range(3))


class Scoreboard(LiteXModule):
    """When a job is added, it notes which unfinished jobs of other units it conflicts with, one bit each.

    Two jobs conflict if one writes a slot that the other reads or writes. Such a bit is cleared when that job
    has finished, and a job may start when it has none left. `reads` and `writes` have one bit per slot.
    They are compared a cycle ahead, so they must be there in the cycle before an `add`, which must have none.

    `leaders` names, for each unit that can follow another, which one; see chaining.py.
    """

    def __init__(self, slots: int, usages: dict[str, Usage], leaders: dict[str, str] | None = None) -> None:
        self.reads, self.writes = Signal(slots), Signal(slots)
        self.tracks = {name: Track(usage, slots) for name, usage in usages.items()}
        self.empty = Signal()

        # # #

        touched = wire(self, self.reads | self.writes)
        clashes = {}
        for track in self.tracks.values():
            self.comb += track.room.eq(~choose(track.to_add, [entry.live for entry in track.entries]))
            steps = (
                (track.add, track.to_add),
                (track.start, track.to_start),
                (track.finish, track.to_finish),
            )
            self.sync += [If(step, pointer.eq(pointer + 1)) for step, pointer in steps]
            for i, entry in enumerate(track.entries):
                self.comb += entry.add.eq(track.add & (track.to_add == i))
                self.sync += [
                    If(track.finish & (track.to_finish == i), entry.live.eq(0)),
                    If(entry.add, entry.live.eq(1), entry.reads.eq(self.reads), entry.writes.eq(self.writes)),
                ]
                terms = [(entry.reads & self.writes) != 0] * track.usage.reads
                terms += [(entry.writes & touched) != 0] * track.usage.writes
                clashes[entry] = register(self, any_of(terms))

        for name, track in self.tracks.items():
            for entry in track.entries:
                entry.waits = {other: Signal() for other in clashes if other not in track.entries}
                self.sync += [
                    If(~other.live, wait.eq(0)).Elif(entry.add, wait.eq(clashes[other]))
                    for other, wait in entry.waits.items()
                ]
            excused = self._excused(track, self.tracks[leaders[name]]) if leaders and name in leaders else {}
            blocked = [
                wire(self, any_of(w & ~excused[o] if o in excused else w for o, w in entry.waits.items()))
                for entry in track.entries
            ]
            free = [entry.live & ~waits for entry, waits in zip(track.entries, blocked, strict=True)]
            self.sync += track.may_start.eq(choose(track.to_start, free) & ~track.start)
        self.comb += self.empty.eq(~any_of(entry.live for entry in clashes))

    def _excused(self, track: Track, leader: Track) -> dict[Entry, Signal]:
        """For each of the leader's entries, whether the track's next job may start in spite of it."""
        return {
            entry: register(self, track.may_follow & (leader.to_finish == i))
            for i, entry in enumerate(leader.entries)
        }
