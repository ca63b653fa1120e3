"""The timing graph of a routed design: nextpnr's delays for wires and logic, and ours for the blocks."""

import gzip
import json
import re
from collections.abc import Iterable
from pathlib import Path

from litepqc.toolchain.errors import BuildError
from litepqc.toolchain.xc7 import blocks
from litepqc.toolchain.xc7.graph import Graph, Pin
from litepqc.toolchain.xc7.netlist import Netlist

# Lines that only frame the delays. Another unit of time, or delays that are not absolute, would be none of these.
_FRAME = re.compile(
    r'\)*|\((DELAYFILE|CELL|DELAY|ABSOLUTE|TIMINGCHECK)|\((DESIGN|VENDOR|PROGRAM|CELLTYPE) "[^"]*"\)'
    r'|\(SDFVERSION "3\.0"\)|\(DIVIDER /\)|\(TIMESCALE 1ps\)|\(INSTANCE \)'
)
_PICOSECONDS = re.compile(r"\((-?[\d.]+):(-?[\d.]+):(-?[\d.]+)\)+")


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
    """Read nextpnr's SDF, which has a statement to a line. `lut_inputs` overrides its delays to those pins.

    A delay that went unread would raise the clock, so a strange line and a missing wire are both errors.
    """
    found, cell = Graph(), ""
    for number, line in enumerate(lines, 1):
        try:
            match line.split():
                case ["(INTERCONNECT", source, sink, rising, falling]:
                    pin, delay = _pin(sink), _slowest(rising, falling)
                    found.arcs[pin][_pin(source)] = lut_inputs.get(pin, delay)
                case ["(INSTANCE", name] if name != ")":
                    cell = netlist.cells[_unescaped(name.removesuffix(")"))].name
                case ["(IOPATH", source, sink, rising, falling]:
                    delay = _slowest(rising, falling)
                    if source == "CK" or source.startswith("CLK"):
                        found.launch[cell, sink] = delay
                    elif source in netlist.cells[cell].inputs:  # And not only of the LUT's other half.
                        found.arcs[cell, sink][cell, source] = delay
                case ["(SETUPHOLD", "(posedge" | "(negedge", data, "(posedge", _, setup, _]:
                    found.setup[cell, data.removesuffix(")")] = _slowest(setup)
                case _ if not _FRAME.fullmatch(line.strip()):
                    raise ValueError
        except (ValueError, KeyError):
            raise BuildError(
                f"line {number} of nextpnr's delay file is not understood: {line.strip()}"
            ) from None
    _require_every_wire(found, netlist)
    return found


def _require_every_wire(found: Graph, netlist: Netlist) -> None:
    inside = (cell for cell in netlist.cells.values() if cell.kind != "PAD")
    driven = {net for cell in inside for net in cell.outputs.values()}
    for cell in netlist.cells.values():
        for pin, net in cell.inputs.items():
            if net in driven and (cell.name, pin) not in found.arcs:
                raise BuildError(f"nextpnr's delay file has no delay for the wire to {pin} of {cell.name}")


def _slowest(*triples: str) -> float:
    """Nanoseconds, from picoseconds as (least:typical:most)."""
    matches = [_PICOSECONDS.fullmatch(triple) for triple in triples]
    if not all(matches):
        raise ValueError
    return max(float(match[3]) for match in matches if match) / 1000


def _unescaped(name: str) -> str:
    return name.replace("\\\\", "\0").replace("\\", "").replace("\0", "\\")


def _pin(path: str) -> Pin:
    cell, _, pin = _unescaped(path).rpartition("/")
    return cell, pin
