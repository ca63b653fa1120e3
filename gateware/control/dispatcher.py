"""The queues in front of the units."""

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from migen import Signal

from litepqc.gateware.config import Config
from litepqc.gateware.control import chaining
from litepqc.gateware.control.decoder import Decoder
from litepqc.gateware.control.scoreboard import Scoreboard, Usage
from litepqc.gateware.lib.logic import Value, all_of, any_of

SLOT_USERS = {
    "multiplier": Usage(4, reads=True, writes=True),
    "adder": Usage(4, reads=True, writes=True),
    "sampler": Usage(4, reads=False, writes=True),
    "second_sampler": Usage(4, reads=False, writes=True),
    "unpacker": Usage(4, reads=False, writes=True),
    "packer": Usage(4, reads=True, writes=False),
}
_OTHER_DEPTH = 16


class Dispatcher(LiteXModule):
    """Gives the decoded `command`'s jobs to all their units' queues at once, on `issue`, while there is `room`.

    A job leaves its queue when its unit is free and the scoreboard allows. `idle` is high when none is left.
    `activity` is for the profiler. In a build with DMA the mover's jobs leave on `transfers`, to be interleaved
    with the fetching of lists.

    With `pipelined`, each job leaves from a register, since it has far to go and is looked up on arrival. That
    costs no cycle where the scoreboard takes as long to allow it.
    """

    def __init__(
        self, config: Config, units: dict[str, LiteXModule], command: Signal, ring: Signal, pipelined: bool
    ) -> None:
        self.issue = Signal()
        self.room = Signal()
        self.idle = Signal()
        self.activity: dict[str, tuple[Value, Value]] = {}

        # # #

        layouts = {name: unit.job.description.payload_layout for name, unit in units.items()}
        self.decoder = decoder = Decoder(config, layouts, command, ring)
        usages = {name: usage for name, usage in SLOT_USERS.items() if name in units}
        links = chaining.links(config, units)
        leaders = {name: link.leader for name, link in links.items()}
        self.scoreboard = scoreboard = Scoreboard(len(decoder.reads), usages, leaders)
        self.comb += [
            decoder.accept.eq(self.issue),
            scoreboard.reads.eq(decoder.reads),
            scoreboard.writes.eq(decoder.writes),
        ]

        room, idle = [], [scoreboard.empty]
        for name, unit in units.items():
            track = scoreboard.tracks.get(name)
            queue = stream.SyncFIFO(
                layouts[name], track.usage.depth if track else _OTHER_DEPTH, buffered=pipelined
            )
            self.submodules += queue
            allowed, job = track.may_start if track else 1, unit.job
            if name == "mover" and config.dma:
                self.transfers = job = stream.Endpoint(layouts[name])
            self.comb += [
                queue.sink.valid.eq(self.issue & decoder.wanted[name]),
                queue.sink.payload.raw_bits().eq(decoder.jobs[name].raw_bits()),
                job.valid.eq(queue.source.valid & allowed),
                job.payload.eq(queue.source.payload),
                queue.source.ready.eq(job.ready & allowed),
            ]
            # A multiplier never waits for the slots, so it works from a job's start to its end.
            working = unit.working if hasattr(unit, "working") else self._running(unit)
            occupied = any_of(e.live for e in track.entries) if track else queue.source.valid | unit.busy
            self.activity[name] = (working, occupied)
            room.append(~decoder.wanted[name] | (track.room if track else queue.sink.ready))
            if track:
                self.comb += [
                    track.add.eq(queue.sink.valid),
                    track.start.eq(unit.job.valid & unit.job.ready),
                    track.finish.eq(unit.done),
                    track.may_follow.eq(queue.source.valid & links[name].safe if name in links else 0),
                ]
            else:
                idle.append((queue.level == 0 if pipelined else ~queue.source.valid) & ~unit.busy)
        self.comb += [self.room.eq(all_of(room)), self.idle.eq(all_of(idle))]

    def _running(self, unit: LiteXModule) -> Value:
        count = Signal(max=SLOT_USERS["multiplier"].depth + 1)
        self.sync += count.eq(count + (unit.job.valid & unit.job.ready) - unit.done)
        return count != 0
