"""What an analysis found: the clock, the worst path into each group of registers, and the largest fan-outs."""

import math
import re
from typing import TypedDict

from litepqc.toolchain.errors import BuildError
from litepqc.toolchain.xc7.graph import Arrivals, Graph, Pin
from litepqc.toolchain.xc7.names import Names
from litepqc.toolchain.xc7.netlist import Netlist, bus_of

MOST_LISTED = 200


class Hop(TypedDict):
    """A cell on a path, with the wire into it. The last cell's own delay is its setup time."""

    cell: str
    signal: str  # What it drives, or "" where that has no name of ours.
    loads: int
    wire_ns: float
    cell_ns: float


class Path(TypedDict):
    """The worst path into a group of `ends`: pins whose names differ only in their numbers."""

    ns: float
    start: str
    end: str
    ends: int
    levels: int  # The cells between the two registers.
    hops: list[Hop]


class FanOut(TypedDict):
    signal: str
    loads: int


class Timing(TypedDict):
    mhz: float
    paths: list[Path]
    fan_outs: list[FanOut]
    cells_on_loops: int


def summarise(graph: Graph, netlist: Netlist, names: Names) -> Timing:
    return _Summary(graph, netlist, names).timing()


class _Summary:
    def __init__(self, graph: Graph, netlist: Netlist, names: Names) -> None:
        self._graph, self._netlist, self._names = graph, netlist, names
        self._arrivals = Arrivals(graph)

    def timing(self) -> Timing:
        at = self._arrivals.at
        periods = {pin: at[pin] + setup for pin, setup in self._graph.setup.items() if pin in at}
        if not periods:
            raise BuildError("the design has no path from one register to another, so it has no clock rate")
        groups: dict[str, list[Pin]] = {}
        for pin in sorted(periods, key=lambda pin: (-periods[pin], pin)):
            groups.setdefault(re.sub(r"\d+", "", self._group(pin)), []).append(pin)
        return {
            "mhz": math.floor(10_000 / max(periods.values())) / 10,  # Down, so that 99.96 does not meet 100.
            "paths": [self._path(ends[0], len(ends)) for ends in list(groups.values())[:MOST_LISTED]],
            "fan_outs": self._fan_outs(),
            "cells_on_loops": len({cell for cell, _ in self._arrivals.looped}),
        }

    def _label(self, name: str) -> str:
        cell = self._netlist.cells[name]
        return self._names.cell(cell, self._netlist) or f"({cell.kind})"

    def _group(self, end: Pin) -> str:
        """A block's addresses, data and enables have paths of different kinds, and two letters tell them apart."""
        is_flip_flop = self._netlist.cells[end[0]].kind.startswith("FD")
        return self._label(end[0]) + ("" if is_flip_flop else f".{bus_of(end[1])[:2]}")

    def _signal(self, net: int) -> str:
        return self._names.net(self._netlist.aliases.get(net, []))

    def _path(self, end: Pin, ends: int) -> Path:
        hops: list[Hop] = []
        pins, before = self._arrivals.path_to(end), 0.0
        for name, pin in pins:
            cell, now = self._netlist.cells[name], self._arrivals.at[name, pin]
            if pin in cell.inputs or not hops:
                hops.append({"cell": cell.kind, "signal": "", "loads": 0, "wire_ns": 0, "cell_ns": 0})
            hops[-1]["wire_ns" if pin in cell.inputs else "cell_ns"] += now - before
            if pin in cell.outputs:
                hops[-1]["signal"] = self._signal(cell.outputs[pin])
                hops[-1]["loads"] = self._netlist.loads[cell.outputs[pin]]
            before = now
        hops[-1]["cell_ns"] += self._graph.setup[end]
        for hop in hops:
            hop["wire_ns"], hop["cell_ns"] = round(hop["wire_ns"], 3), round(hop["cell_ns"], 3)
        return {
            "ns": round(before + self._graph.setup[end], 3),
            "start": self._label(pins[0][0]),
            "end": f"{self._label(end[0])}.{end[1]}",
            "ends": ends,
            "levels": max(0, len(hops) - 2),
            "hops": hops,
        }

    def _fan_outs(self) -> list[FanOut]:
        """Only nets that a register reaches, which leaves out clocks and constants."""
        drivers = {
            net: (cell.name, pin)
            for cell in self._netlist.cells.values()
            for pin, net in cell.outputs.items()
            if (cell.name, pin) in self._arrivals.at
        }
        largest = sorted(drivers, key=lambda net: (-self._netlist.loads[net], drivers[net]))[:MOST_LISTED]
        return [
            {"signal": self._signal(net) or self._after(drivers[net]), "loads": self._netlist.loads[net]}
            for net in largest
        ]

    def _after(self, pin: Pin) -> str:
        """Describe a net with no name by the last one that has one on the slowest path to it."""
        path = self._arrivals.path_to(pin)
        nets = (self._netlist.cells[cell].outputs.get(output) for cell, output in reversed(path))
        named = filter(None, (self._signal(net) for net in nets if net is not None))
        return f"(logic after {next(named, None) or self._label(path[0][0])})"
