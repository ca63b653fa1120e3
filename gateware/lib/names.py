"""Names for signals, so that waveforms and timing reports can be read beside the source."""

import sys

from migen import Module, Signal
from migen.fhdl import tracer


def callers_name() -> str | None:
    """For a helper that returns a signal: the variable that its caller assigns that to, if any."""
    name: str | None = tracer.get_var_name(sys._getframe(2))
    return name


def name_attributes(module: Module, prefix: str) -> None:
    """Name each signal that is an attribute of `module`, or of a module below it, by its path.

    migen can tell a name only from a plain assignment, and otherwise numbers the signals of a class.
    """
    for attribute, value in vars(module).items():
        if isinstance(value, Signal) and value.name_override is None:
            value.name_override = f"{prefix}_{attribute.lstrip('_')}"
    for name, part in getattr(module, "_submodules", []):
        if name is not None:
            name_attributes(part, f"{prefix}_{name}")
