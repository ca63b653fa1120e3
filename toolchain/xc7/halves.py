"""Block RAM of 1,024 words of 36 bits, in a form that nextpnr times.

nextpnr does not see the paths through a RAMB36's address and data pins, so it may put one far from its logic. The
CPU's instruction cache is such a block, at the end of its longest path. Side by side, two RAMB18s are the same memory.
"""

import json
from typing import Any

_WIDTHS = ("READ_WIDTH_A", "READ_WIDTH_B", "WRITE_WIDTH_A", "WRITE_WIDTH_B")
_DATA_PINS = ("DI", "DO", "WEA")


def without_wide_ramb36(text: str) -> str:
    """Yosys's JSON with each such block in halves. Their contents are left out, since they have no bearing on time."""
    netlist = json.loads(text)
    for module in netlist["modules"].values():
        cells = module["cells"]
        for name in [name for name, cell in cells.items() if _is_wide(cell)]:
            whole = cells.pop(name)
            cells |= {f"{name}.{half}": _half(whole, half) for half in (0, 1)}
    return json.dumps(netlist)


def _is_wide(cell: dict[str, Any]) -> bool:
    if cell["type"] != "RAMB36E1" or cell["parameters"]["RAM_MODE"] != "TDP":
        return False
    return all(int(cell["parameters"][width], 2) in (0, 36) for width in _WIDTHS)


def _half(cell: dict[str, Any], half: int) -> dict[str, Any]:
    parameters = {
        name: f"{int(value, 2) // 2:032b}" if name in _WIDTHS else value
        for name, value in cell["parameters"].items()
        if not name.startswith(("INIT", "SRVAL", "RAM_EXTENSION"))
    }
    pins = {pin: _nets_of_half(pin, nets, half) for pin, nets in cell["connections"].items()}
    return cell | {"type": "RAMB18E1", "parameters": parameters, "connections": pins}


def _nets_of_half(pin: str, nets: list[Any], half: int) -> list[Any]:
    if pin.startswith("ADDR"):  # It counts bits, of which a word now has half. The top one is for cascades.
        return nets[1:-1]
    if pin == "WEBWE":  # The upper four are for the other mode.
        return [*nets[2 * half :][:2], "0", "0"]
    if pin.startswith(_DATA_PINS):
        count = len(nets) // 2
        return nets[half * count :][:count]
    return nets
