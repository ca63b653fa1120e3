"""A script that nextpnr runs just before it routes, to undo two things that were done only for its sake."""

from typing import Any

SPARE_NET = "$spare"
LUT, UNTIMED_LUT = "SLICE_LUTX", "UNTIMED_LUT"


def disconnect_spare_inputs(context: Any) -> None:
    """Those that `fast_pins.py` added to LUTs."""
    pins = [(user.cell, user.port) for name, net in context.nets if name == SPARE_NET for user in net.users]
    for cell, pin in pins:
        context.disconnectPort(cell.name, pin)
        cell.unsetAttr(f"X_ORIG_PORT_{pin}")


def restore_untimed_luts(context: Any) -> None:
    """nextpnr has by now found no delays for their type, and does not look again until it has routed."""
    for _, cell in context.cells:
        if cell.type == UNTIMED_LUT:
            cell.type = LUT


if nextpnr := globals().get("ctx"):
    disconnect_spare_inputs(nextpnr)
    restore_untimed_luts(nextpnr)
