"""The Xilinx KC705."""

from typing import Any

from litex_boards.platforms.xilinx_kc705 import Platform
from litex_boards.targets.xilinx_kc705 import _CRG, BaseSoC

from litepqc.boards.board import Board, Part


def _base_soc(variant: str, toolchain: str, **options: Any) -> Any:
    soc = BaseSoC(**options)
    if not hasattr(soc, "sdram"):
        # The target sets up the DRAM's delay controller and terminations even when it has no DRAM.
        soc.crg._submodules.remove(("idelayctrl", soc.crg.idelayctrl))
        add = soc.platform.add_platform_command
        soc.platform.add_platform_command = lambda text, **nets: "DCI_CASCADE" in text or add(text, **nets)
    return soc


BOARD = Board(
    name="kc705",
    family="7series",
    platform=Platform,
    variants={
        "k325t": Part("kc705", luts=203_800, multipliers=840, block_rams=445, package="xc7k325tffg900")
    },
    clock_hz=125e6,
    base_soc=_base_soc,
    crg=lambda platform, hz, dram: _CRG(platform, hz),
    flash_part="mt25ql128-spi-x1_x2_x4",
)
