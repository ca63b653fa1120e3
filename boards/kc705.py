"""The Xilinx KC705."""

from typing import Any

from litepqc.boards.board import Board, Part


def _make_soc(target: Any, variant: str, toolchain: str, **options: Any) -> Any:
    soc = target.BaseSoC(**options)
    if not hasattr(soc, "sdram"):
        # The target sets up the DRAM's delay controller and terminations even when it has no DRAM.
        soc.crg._submodules.remove(("idelayctrl", soc.crg.idelayctrl))
        add = soc.platform.add_platform_command
        soc.platform.add_platform_command = lambda text, **nets: "DCI_CASCADE" in text or add(text, **nets)
    return soc


BOARD = Board(
    name="kc705",
    family="7series",
    target="xilinx_kc705",
    variants={
        "k325t": Part("kc705", luts=203_800, multipliers=840, block_rams=445, package="xc7k325tffg900")
    },
    clock_hz=125e6,
    make_soc=_make_soc,
    make_crg=lambda target, platform, hz, dram: target._CRG(platform, hz),
    flash_part="mt25ql128-spi-x1_x2_x4",
)
