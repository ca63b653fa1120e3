"""The timing graph of a routed design: nextpnr's delays for wires and logic, and ours for the blocks."""

import gzip
import json
from collections.abc import Iterable
from pathlib import Path

from litepqc.toolchain.xc7 import blocks
from litepqc.toolchain.xc7.graph import Graph, Pin
from litepqc.toolchain.xc7.netlist import Netlist


def graph(netlist: Netlist, folder: Path) -> Graph:
    """`folder` is from `nextpnr.place_and_route`."""
    lut_inputs = {
        (cell, pin): ps / 1000 for cell, pin, ps in json.loads((folder / "lut_inputs.json").read_text())
    }
    with gzip.open(folder / "delays.sdf.gz", "rt") as lines:
        found = read_sdf(lines, netlist, lut_inputs)
    for cell in netlist.cells.values():
        blocks.add(found, cell)
    return found


def read_sdf(lines: Iterable[str], netlist: Netlist, lut_inputs: dict[Pin, float]) -> Graph:
    """Read nextpnr's SDF, which has a statement to a line. `lut_inputs` overrides its delays to those pins."""
    found, cell = Graph(), ""
    for line in lines:
        match line.split():
            case ["(INTERCONNECT", source, sink, rising, _]:
                pin = _pin(sink)
                found.arcs[pin][_pin(source)] = lut_inputs.get(pin, _slowest(rising))
            case ["(INSTANCE", name]:
                cell = _unescaped(name.removesuffix(")"))
            case ["(IOPATH", source, sink, rising, _] if source == "CK" or source.startswith("CLK"):
                found.launch[cell, sink] = _slowest(rising)
            case ["(IOPATH", source, sink, rising, _] if source in netlist.cells[cell].inputs:
                found.arcs[cell, sink][cell, source] = _slowest(rising)
            case ["(SETUPHOLD", _, data, _, _, setup, _]:
                found.setup[cell, data.removesuffix(")")] = _slowest(setup)
    return found


def _slowest(triple: str) -> float:
    """Nanoseconds, from picoseconds as (least:typical:most)."""
    return float(triple.strip("()").split(":")[2]) / 1000


def _unescaped(name: str) -> str:
    return name.replace("\\\\", "\0").replace("\\", "").replace("\0", "\\")


def _pin(path: str) -> Pin:
    cell, _, pin = _unescaped(path).rpartition("/")
    return cell, pin
