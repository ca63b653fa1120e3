"""Replacing the cells of Yosys's netlist that nextpnr cannot route, or would get wrong, by others that do the same.

The result is what nextpnr is given, so it is both what is timed and what goes into a bitstream.
"""

import re
from collections.abc import Sequence
from typing import Any

Cell = dict[str, Any]
Net = int | str
"""A net's number, or a constant such as "0" or "x"."""


def for_nextpnr(module: dict[str, Any]) -> None:
    """Change the top module of Yosys's JSON."""
    cells, loaded = module["cells"], _loaded_nets(module)
    for name, cell in list(cells.items()):
        if re.fullmatch(r"LUT\d", cell["type"]):
            cells[name] = _with_distinct_inputs(cell)
        elif cell["type"] in ("ODDR", "IDDR"):
            cells[name] = _as_flip_flop(cell, loaded)
        elif cell["type"] == "SRLC32E" and cell["connections"].get("Q31"):
            cells |= _without_q31(name, cells.pop(name), loaded)


def _loaded_nets(module: dict[str, Any]) -> set[Net]:
    loaded = {net for port in module["ports"].values() for net in port["bits"]}
    for cell in module["cells"].values():
        inputs = [port for port, direction in cell.get("port_directions", {}).items() if direction == "input"]
        loaded.update(net for port in inputs for net in cell["connections"][port])
    return loaded


def _replaced(cell: Cell, kind: str, init: str, inputs: dict[str, Any], outputs: dict[str, Any]) -> Cell:
    return cell | {
        "type": kind,
        "parameters": {"INIT": init},
        "port_directions": dict.fromkeys(inputs, "input") | dict.fromkeys(outputs, "output"),
        "connections": inputs | outputs,
    }


def _inputs_of(lut: Cell) -> list[Net]:
    return [nets[0] for pin, nets in sorted(lut["connections"].items()) if pin != "O"]


def with_inputs(lut: Cell, nets: Sequence[Net]) -> Cell:
    """A LUT that computes from these nets what this LUT or inverter does. It ignores those that are new."""
    old_nets = _inputs_of(lut)
    old_table = lut["parameters"].get("INIT", "01")[::-1].ljust(1 << len(old_nets), "0")

    def output(row: int) -> str:
        levels = {net: row >> index & 1 for index, net in enumerate(nets)} | {"0": 0, "x": 0, "1": 1}
        return str(old_table[sum(levels[net] << index for index, net in enumerate(old_nets))])

    table = "".join(map(output, range(1 << len(nets))))[::-1]
    inputs = {f"I{index}": [net] for index, net in enumerate(nets)}
    return _replaced(lut, f"LUT{len(nets)}", table, inputs, {"O": lut["connections"]["O"]})


def _with_distinct_inputs(lut: Cell) -> Cell:
    """nextpnr garbles the table of a LUT that has one net on two inputs, and to it a constant is a net too."""
    nets = _inputs_of(lut)
    if len({"0" if net == "x" else net for net in nets}) == len(nets):
        return lut
    return with_inputs(lut, [net for net in dict.fromkeys(nets) if isinstance(net, int)] or ["0"])


def _as_flip_flop(cell: Cell, loaded: set[Net]) -> Cell:
    """LiteX makes a pad's plain register from a DDR register, and nextpnr's IDDR is reported not to work on silicon.

    One that does use both edges of the clock is left as it is.
    """
    pins, parameters = cell["connections"], cell["parameters"]
    if cell["type"] == "ODDR":
        data, output, one_edge = "D1", "Q", pins["D1"] == pins["D2"]
    else:
        data, output, one_edge = "D", "Q1", loaded.isdisjoint(pins.get("Q2", []))
    plain = parameters == {"DDR_CLK_EDGE": "SAME_EDGE"} and pins["S"] == pins["R"] == ["0"]
    if not (one_edge and plain):
        return cell
    inputs = {"C": pins["C"], "CE": pins["CE"], "D": pins[data], "R": ["0"]}
    return _replaced(cell, "FDRE", "0", inputs, {"Q": pins[output]})


def _without_q31(name: str, shifter: Cell, loaded: set[Net]) -> dict[str, Cell]:
    """Yosys chains shift registers through Q31, for which nextpnr has no wire. Q at address 31 is the same bit."""
    pins = shifter["connections"]
    last = pins.pop("Q31")
    del shifter["port_directions"]["Q31"]
    chained = shifter | {
        "connections": pins | {"A": ["1"] * 5, "Q": last},
        "port_directions": shifter["port_directions"] | {"Q": "output"},
    }
    tap_is_used = not loaded.isdisjoint(pins.get("Q", []))
    return {f"{name}.last": chained} | ({name: shifter} if tap_is_used else {})
