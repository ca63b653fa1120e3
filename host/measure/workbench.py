"""A multiplier on the slot memory, with nothing else around it. Private to LitePQC's own tests and tools."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from litex.gen import LiteXModule
from migen import Cat, If, Mux, ResetInserter, Signal

from litepqc.gateware.config import Config
from litepqc.gateware.storage.memory import SlotMemory
from litepqc.gateware.storage.ports import READ_LATENCY, Port
from litepqc.gateware.units.multipliers import engine
from litepqc.gateware.units.multipliers.base import Operation
from litepqc.model.rings import Poly, Ring
from litepqc.toolchain.harness import Harness

Job = tuple[Operation, Mapping[str, int]]
"""An operation, and its slots by operand name."""


class Workbench:
    """Loads slots, runs jobs and counts their cycles as the papers do: with the operands already in memory.

    faulted:  Whether the multiplier has raised `fault` since the last wipe.
    """

    def __init__(self, config: Config, inspect: bool = False, trace: Path | None = None) -> None:
        self.config, self.ring = config, config.rings[0]
        self._geometry = geometry = engine(config).geometry(config)
        top = LiteXModule()
        top.unit = unit = ResetInserter()(engine(config)(config))
        read, write = Port(geometry), Port(geometry)
        top.memory = SlotMemory(geometry, config.banks, [*unit.reads, read], [*unit.writes, write])
        finished, faulted = Signal(8), Signal()
        top.sync += [
            finished.eq(finished + unit.done),
            faulted.eq(faulted | unit.fault),
            If(unit.wipe, finished.eq(0), faulted.eq(0)),
        ]
        computed = Signal(32)
        top.sync += computed.eq(Mux(unit.wipe, 0, computed + getattr(unit, "computing", 0)))
        top.comb += top.memory.wipe.eq(unit.wipe), read.slot.eq(write.slot), read.row.eq(write.row)

        inputs = {name: getattr(unit.job, name) for name, *_ in unit.job.payload.layout}
        inputs |= {"valid": unit.job.valid, "ring": unit.ring, "hold": unit.reset, "wipe": unit.wipe}
        inputs |= {"slot": write.slot, "row": write.row, "read": read.valid, "write": write.valid}
        outputs = {
            "ready": unit.job.ready,
            "finished": finished,
            "faulted": faulted,
            "clean": unit.clean & top.memory.clean,
        }
        outputs |= {
            "computed": computed,
            "fetched": read.data,
            "written": Cat(port.data for port in unit.writes),
        }
        self.sim = Harness(top, inputs | {"data": write.data}, outputs, inspect, trace)
        self.wipe()

    @property
    def faulted(self) -> bool:
        return bool(self.sim.get("faulted"))

    def select(self, ring: Ring) -> None:
        self.ring = ring
        self.sim.set(ring=self.config.rings.index(ring))
        self.sim.tick(2)

    def wipe(self) -> None:
        """Wipe the multiplier and the slots, as the coprocessor does."""
        self.sim.set(hold=1, valid=0)
        self.sim.tick(2)
        self.sim.set(wipe=1)
        self.sim.until("clean", limit=self.config.slots * self.config.n)
        self.sim.set(wipe=0, hold=0)
        self.sim.tick()

    def load(self, slot: int, a: Poly) -> None:
        size, width = self._geometry.row, self._geometry.width
        for row in range(len(a) // size):
            data = sum(x << i * width for i, x in enumerate(a[row * size : (row + 1) * size]))
            self.sim.set(write=1, slot=slot, row=row, data=data)
            self.sim.tick()
        self.sim.set(write=0, slot=0, row=0, data=0)

    def read(self, slot: int) -> Poly:
        size, width, result = self._geometry.row, self._geometry.width, []
        for row in range(self.ring.n // size):
            self.sim.set(read=1, slot=slot, row=row)
            self.sim.tick(READ_LATENCY)
            data = self.sim.get("fetched")
            result += [data >> i * width & (1 << width) - 1 for i in range(size)]
        self.sim.set(read=0, slot=0, row=0)
        return result

    def start(self, operation: Operation, slots: Mapping[str, int]) -> None:
        """Offer a job until the multiplier takes it."""
        self.sim.set(valid=1, operation=operation, **slots)
        self.sim.until("ready", limit=2 * self.ring.n**2)
        self.sim.tick()
        self.sim.set(valid=0)

    def run(self, jobs: Sequence[Job]) -> int:
        """The cycles from that in which the first job is offered to that of the last write, both counted."""
        began, target = self.sim.cycles, (self.sim.get("finished") + len(jobs)) % 256
        for job in jobs:
            self.start(*job)
        self.sim.until("finished", limit=2 * self.ring.n**2, value=target)
        return self.sim.cycles - began

    def multiply(self, a: Poly, b: Poly, c: Poly | None = None) -> tuple[Poly, int]:
        """a * b + c and its cycles, by whichever commands the multiplier has."""
        for slot, operand in enumerate([a, b, c or []]):
            self.load(slot, operand)
        jobs: list[Job]
        if "products" in engine(self.config).features:
            jobs = [(Operation.MUL_ADD if c else Operation.MUL, {"d": 3, "a": 0, "b": 1, "c": 2})]
        else:
            jobs = [(Operation.NTT, {"d": slot, "a": slot}) for slot in range(3 if c else 2)]
            jobs += [
                (Operation.POINTWISE_ADD if c else Operation.POINTWISE, {"d": 3, "a": 0, "b": 1, "c": 2}),
                (Operation.INTT, {"d": 3, "a": 3}),
            ]
        cycles = self.run(jobs)
        return self.read(3), cycles
