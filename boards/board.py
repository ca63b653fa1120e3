"""What describes a board."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Part:
    """An FPGA.

    loader:      openFPGALoader's name for the board that carries it.
    block_rams:  In blocks of 36 Kb.
    package:     openFPGALoader's name for the FPGA, where its list of boards gives none. It writes the
                 flash of a Xilinx board through a design of its own, which it picks by this name.
    """

    loader: str
    luts: int
    multipliers: int
    block_rams: int
    package: str = ""


@dataclass(frozen=True)
class Board:
    """A litex-boards target.

    family:        "7series" or "ecp5".
    platform:      Its LiteX platform class.
    variants:      The values of --variant, the default first.
    base_soc:      Makes its BaseSoC from a variant, a toolchain and the other arguments.
    crg:           Makes that SoC's clock generator alone, from a platform, a clock and whether there is DRAM.
    image_offset:  Where the loader's image begins in its flash, behind the largest bitstream of any variant.
    flash_part:    Vivado's name for its configuration flash.
    """

    name: str
    family: str
    platform: Any
    variants: dict[str, Part]
    clock_hz: float
    base_soc: Callable[..., Any]
    crg: Callable[[Any, float, bool], Any]
    image_offset: int = 12 << 20
    flash_part: str = ""

    @property
    def default_variant(self) -> str:
        return next(iter(self.variants))

    @property
    def toolchain(self) -> str:
        """The one toolchain whose timing we check, and whose handling of the ring oscillators we set."""
        return {"7series": "vivado", "ecp5": "trellis"}[self.family]
