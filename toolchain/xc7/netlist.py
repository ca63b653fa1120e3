"""A netlist in the JSON of Yosys, which nextpnr writes too."""

import gzip
import json
import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self


@dataclass
class Cell:
    """`kind` is Xilinx's name for the primitive. Each bit of a bus is a pin, such as "P12", on a numbered net."""

    name: str
    kind: str
    inputs: dict[str, int] = field(default_factory=dict)
    outputs: dict[str, int] = field(default_factory=dict)
    parameters: dict[str, str] = field(default_factory=dict)

    def number(self, parameter: str, default: int) -> int:
        return int(self.parameters[parameter], 2) if parameter in self.parameters else default


def top_module(netlist: dict[str, Any]) -> dict[str, Any]:
    modules: list[dict[str, Any]] = list(netlist["modules"].values())
    return max(modules, key=lambda module: "top" in module["attributes"])


def bus_of(pin: str) -> str:
    return pin.rstrip("0123456789")


@dataclass
class Netlist:
    """`aliases` has every name of each net."""

    cells: dict[str, Cell]
    aliases: dict[int, list[str]]

    @cached_property
    def loads(self) -> Counter[int]:
        return Counter(net for cell in self.cells.values() for net in cell.inputs.values())

    @classmethod
    def read(cls, file: Path) -> Self:
        with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as stream:
            return cls.of_module(top_module(json.load(stream)))

    @classmethod
    def of_module(cls, top: dict[str, Any]) -> Self:
        aliases: dict[int, list[str]] = {}
        for name, wire in top["netnames"].items():
            for index, net in enumerate(wire["bits"], wire.get("offset", 0)):
                aliases.setdefault(net, []).append(f"{name}[{index}]" if len(wire["bits"]) > 1 else name)
        return cls({name: _cell(name, cell) for name, cell in top["cells"].items()}, aliases)


def _cell(name: str, source: dict[str, Any]) -> Cell:
    attributes = source["attributes"]
    cell = Cell(name, attributes.get("X_ORIG_TYPE", source["type"]), parameters=source["parameters"])
    for port, nets in source["connections"].items():
        # nextpnr wires both halves of a LUT to the inputs of either, and marks those that a half uses.
        is_lut_input = source["type"] == "SLICE_LUTX" and re.fullmatch(r"A\d", port)
        if is_lut_input and not attributes.get(f"X_ORIG_PORT_{port}", "").strip():
            continue
        pins = cell.inputs if source["port_directions"][port] == "input" else cell.outputs
        for index, net in enumerate(nets):
            if isinstance(net, int):  # And not a constant.
                pins[f"{port}{index}" if len(nets) > 1 else port] = net
    return cell
