"""Dummy LUTs that keep the real ones apart while a large design is placed.

nextpnr's placer does not count wires, and fills every slice that Keccak covers. The router then needs long detours,
or finds no way at all. A spacer takes a LUT's place beside a real one, and is removed before routing.
"""

from typing import Any

from litepqc.toolchain.xc7 import fast_pins
from litepqc.toolchain.xc7.before_routing import SPARE_NET
from litepqc.toolchain.xc7.netlist import Netlist

_SUFFIX = "$spacer"
_WIDE = ("LUT5", "LUT6")
_CROWDED = 3000  # A design with fewer wide LUTs than this has enough wires around it.
_LUTS_TO_A_SPACER = 2


def add(module: dict[str, Any]) -> None:
    """Change the top module of the netlist for nextpnr. The LUTs on long paths stay close together."""
    netlist = Netlist.of_module(module)
    hurried = fast_pins.on_long_paths(netlist)
    # One more load would keep nextpnr from putting a LUT beside its carry chain or wide multiplexer.
    chains = (cell for cell in netlist.cells.values() if cell.kind.startswith(("CARRY", "MUXF")))
    chained = {net for cell in chains for net in cell.inputs.values()}
    wide = [
        cell
        for cell in netlist.cells.values()
        if cell.kind in _WIDE and (cell.name, "O") not in hurried and cell.outputs["O"] not in chained
    ]
    if len(wide) < _CROWDED:
        return
    for lut in wide[::_LUTS_TO_A_SPACER]:
        pins = {f"I{index}": module["netnames"][SPARE_NET]["bits"] for index in range(5)}
        pins["I5"] = [lut.outputs["O"]]
        module["cells"][lut.name + _SUFFIX] = {
            "type": "LUT6",
            "parameters": {"INIT": "0" * 64},
            "attributes": {},
            "port_directions": dict.fromkeys(pins, "input"),
            "connections": pins,
        }


def remove(module: dict[str, Any]) -> None:
    """Change the top module of the placed netlist."""
    module["cells"] = {name: cell for name, cell in module["cells"].items() if not name.endswith(_SUFFIX)}
