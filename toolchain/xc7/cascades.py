"""Shift registers of more than 32 stages, in a form that nextpnr can route.

Yosys chains them through Q31, a pin for which nextpnr has no wire. The ordinary output at address 31 is the same bit.
"""

import json
from typing import Any

_LAST_STAGE = ["1"] * 5


def without_q31(text: str) -> str:
    """Yosys's JSON with each such chain led through the ordinary output, which also gets that output's delay."""
    netlist = json.loads(text)
    for module in netlist["modules"].values():
        _rewire(module)
    return json.dumps(netlist)


def _rewire(module: dict[str, Any]) -> None:
    cells = module["cells"]
    loaded = {net for port in module["ports"].values() for net in port["bits"]}
    for cell in cells.values():
        inputs = [port for port, direction in cell.get("port_directions", {}).items() if direction == "input"]
        loaded.update(net for port in inputs for net in cell["connections"][port])

    for name, cell in list(cells.items()):
        pins = cell["connections"]
        if cell["type"] != "SRLC32E" or not pins.get("Q31"):
            continue
        last = pins.pop("Q31")
        del cell["port_directions"]["Q31"]
        cells[f"{name}.last"] = cell | {
            "connections": pins | {"A": _LAST_STAGE, "Q": last},
            "port_directions": cell["port_directions"] | {"Q": "output"},
        }
        if loaded.isdisjoint(pins.get("Q", [])):  # A tap that is in use keeps a LUT of its own.
            del cells[name]
