"""What describes a board."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Part:
    """An FPGA. `loader` is openFPGALoader's name for the board that carries it."""

    loader: str
    luts: int
    multipliers: int
    ram_kib: int


@dataclass(frozen=True)
class Board:
    """A litex-boards target.

    family:      "7series" or "ecp5".
    platform:    Its LiteX platform class.
    variants:    The values of --variant, the default first.
    base_soc:    Makes its BaseSoC from a variant, a toolchain and the other arguments.
    flash_part:  Vivado's name for its configuration flash.
    """

    name: str
    family: str
    platform: Any
    variants: dict[str, Part]
    clock_hz: float
    base_soc: Callable[..., Any]
    flash_part: str = ""

    @property
    def default_variant(self) -> str:
        return next(iter(self.variants))
