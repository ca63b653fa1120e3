"""LitePQC from Python, and the `litepqc` command. Only the names here are public; see docs/python.md."""

from typing import TYPE_CHECKING

__all__ = ["Device", "DeviceError", "connect"]

if TYPE_CHECKING:
    from litepqc.host.device.api import Device, DeviceError, connect
else:

    def __getattr__(name: str) -> object:
        """Import on first use, since LiteX is slow to load and the command may not need it."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from litepqc.host.device import api

        return getattr(api, name)
