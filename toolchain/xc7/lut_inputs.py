"""A script that nextpnr runs after routing, to write the routed delay to every LUT input.

The router may swap a LUT's inputs, and for those nextpnr's SDF file has only a guess from the distance.
"""

import json
from typing import Any

INPUTS = ("A1", "A2", "A3", "A4", "A5", "A6")


def net_delays(context: Any, net: Any) -> list[tuple[str, str, int]]:
    """The cell, the pin and the delay in picoseconds for each LUT input on a net."""
    pips = {str(wire): entry.pip for wire, entry in net.wires}

    def delay_to(wire: str) -> int:
        total = 0
        while pip := pips[wire]:
            total += context.getPipDelay(pip).maxDelay()
            wire = str(context.getPipSrcWire(pip))
        return total

    found = []
    for user in net.users:
        if user.cell.type == "SLICE_LUTX" and user.port in INPUTS:
            wires = (str(context.getBelPinWire(user.cell.bel, pin)) for pin in (user.port, *INPUTS))
            if reached := next((wire for wire in wires if wire in pips), None):
                found.append((user.cell.name, user.port, delay_to(reached)))
    return found


if nextpnr := globals().get("ctx"):
    delays = [row for name, net in nextpnr.nets if "PACKER" not in name for row in net_delays(nextpnr, net)]
    with open("lut_inputs.json", "w") as file:
        json.dump(delays, file)
