"""The Radiona ULX3S with the ECP5 85F."""

from typing import Any

from litex_boards.platforms.radiona_ulx3s import Platform
from litex_boards.targets.radiona_ulx3s import _CRG, BaseSoC

from litepqc.boards.board import Board, Part


def _base_soc(variant: str, **options: Any) -> Any:
    return BaseSoC(device=f"LFE5U-{variant.upper()}", **options)


BOARD = Board(
    name="ulx3s",
    family="ecp5",
    platform=Platform,
    variants={"85f": Part("ulx3s", luts=83_640, multipliers=156, block_rams=104)},
    clock_hz=50e6,
    base_soc=_base_soc,
    crg=lambda platform, hz, dram: _CRG(platform, hz),
    image_offset=3 << 20,
)
