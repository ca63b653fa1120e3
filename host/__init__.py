"""LitePQC from Python, and the `litepqc` command. Only the names here are public; see docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Device", "DeviceError", "connect"]

if TYPE_CHECKING:
    from litepqc.host.device.api import Device
    from litepqc.host.device.client import DeviceError
    from litepqc.host.device.connection import connect
else:
    _MODULES = {"Device": "api", "DeviceError": "client", "connect": "connection"}

    def __getattr__(name: str) -> object:
        """Import on first use, since LiteX is slow to load and the command may not need it."""
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.device.{_MODULES[name]}"), name)
