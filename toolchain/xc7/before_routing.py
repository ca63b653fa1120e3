"""A script that nextpnr runs once it has placed, to disconnect the inputs that `fast_pins.py` added to LUTs."""

from typing import Any

SPARE_NET = "$spare"


def disconnect_spare_inputs(context: Any) -> None:
    pins = [(user.cell, user.port) for name, net in context.nets if name == SPARE_NET for user in net.users]
    for cell, pin in pins:
        context.disconnectPort(cell.name, pin)
        cell.unsetAttr(f"X_ORIG_PORT_{pin}")


if nextpnr := globals().get("ctx"):
    disconnect_spare_inputs(nextpnr)
