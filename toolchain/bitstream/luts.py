"""The check that every LUT in the FASM computes what the netlist asked for.

The router swaps a LUT's inputs, and nextpnr then rewrites its table, wrongly if one net feeds two inputs
(YosysHQ/nextpnr, pull request 1781). So this ignores nextpnr's notes of the swaps, and goes by the nets on the pins.
"""

import re
from collections.abc import Iterator
from itertools import product

from litepqc.toolchain.bitstream import slices
from litepqc.toolchain.bitstream.cells import HIGH, LOW, Cell, Cells, Net
from litepqc.toolchain.bitstream.database import Die
from litepqc.toolchain.bitstream.fasm import Fasm

KINDS = ("INV", *(f"LUT{inputs}" for inputs in range(1, 7)))

_Function = tuple[int, list[Net]]
"""A table, and the nets that make up the index into it from the lowest bit."""
_INVERTER, _BUFFER = 0b01, 0b10
_LEVELS: dict[Net, int] = {LOW: 0, HIGH: 1, "x": 0}
# nextpnr takes a carry chain apart, and makes LUTs for what it cannot put back into one.
_CARRY_PARTS = re.compile(r"\$(xorcy\d|muxcy\d|feed\$zero)$")


def faults(fasm: Fasm, netlist: Cells, placed: Cells, die: Die) -> Iterator[str]:
    """`netlist` is what nextpnr was given, and `placed` is what it made of that."""
    original = _original_nets(netlist, placed)
    wanted = {net: _function(cell) for cell in netlist.of_kind(*KINDS) for net in cell.outputs.values()}
    for cell in netlist.of_kind(*KINDS):
        if cell.name not in placed.cells:
            yield f"the LUT {cell.name} was not placed"

    for cell in placed.of_kind(*KINDS):
        grid, site, part = cell.place
        tile = die.tile_at[grid]
        table = fasm[tile].get(f"{slices.prefix(tile, site)}{part[0]}LUT.INIT", 0)
        # Whatever is on a pin that the cell leaves open must not matter.
        pins = [original.get(cell.inputs.get(f"A{pin}", ""), f"open {pin}") for pin in range(1, 7)]
        if part.endswith("5LUT"):
            pins[5] = LOW  # Its output comes from the lower half of the table.
        for output in cell.outputs.values():
            function: _Function | None
            if cell.name in netlist.cells:
                function = wanted.get(original[output])
            elif _CARRY_PARTS.search(cell.name):
                function = _own_function(cell, original)
            else:  # Any other LUT that nextpnr adds only passes a net on.
                function = _BUFFER, [original[output]]
            if not function or not _equal((table, pins), function):
                yield f"the LUT {cell.name} in {tile} differs from the netlist's"


def _original_nets(netlist: Cells, placed: Cells) -> dict[Net, Net]:
    """The netlist's net for each of nextpnr's, which keeps one of its names, and extends that for a copy.

    A net that is nextpnr's own stands for itself, by its name.
    """
    names = {net: re.sub(r"(\$legal\d+)+$", "", name) for name, net in placed.nets.items()}
    return {net: netlist.nets.get(name, name) for net, name in names.items()}


def _own_function(cell: Cell, original: dict[Net, Net]) -> _Function:
    """What nextpnr meant a LUT to compute that has no counterpart in the netlist."""
    nets = {
        int(index): original[net]
        for pin, net in cell.inputs.items()
        for index in re.findall(r"I(\d)", cell.attributes.get(f"X_ORIG_PORT_{pin}", ""))
    }
    return cell.number("INIT"), [nets.get(index, LOW) for index in range(int(cell.kind[-1]))]


def _function(cell: Cell) -> _Function:
    if cell.kind == "INV":
        return _INVERTER, [cell.inputs["I"]]
    return cell.number("INIT"), [cell.inputs[f"I{index}"] for index in range(len(cell.inputs))]


def _equal(first: _Function, second: _Function) -> bool:
    variables = list({*first[1], *second[1]} - _LEVELS.keys())
    for values in product((0, 1), repeat=len(variables)):
        levels = _LEVELS | dict(zip(variables, values, strict=True))
        if _evaluate(first, levels) != _evaluate(second, levels):
            return False
    return True


def _evaluate(function: _Function, levels: dict[Net, int]) -> int:
    table, nets = function
    return table >> sum(levels[net] << index for index, net in enumerate(nets)) & 1
