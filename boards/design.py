"""LitePQC's SoC on a board."""

from pathlib import Path
from typing import Any

from litex.soc.integration.builder import Builder

from litepqc.boards import vivado
from litepqc.boards.board import Board
from litepqc.boards.catalogue import BOARDS
from litepqc.gateware.config import ConfigError
from litepqc.gateware.entropy.oscillators import RingOscillators
from litepqc.soc import project
from litepqc.soc.profiles import Profile
from litepqc.soc.system import add_system, check_core_options, core_options


def make_soc(board: Board, variant: str, profile: Profile, **options: Any) -> Any:
    """The finalized SoC. `options` are for the target's BaseSoC, on top of `core_options()`."""
    options = {
        "toolchain": board.platform.toolchains(board.platform.device_family)[0],
        "sys_clk_freq": board.clock_hz,
        "with_led_chaser": False,
        **core_options(),
        **options,
    }
    check_core_options(options)
    try:
        with project.litex_errors():
            soc = board.base_soc(variant=variant, **options)
            add_system(soc, profile, RingOscillators(board.family))
            if options["toolchain"] == "vivado":
                vivado.add_commands(soc)
            soc.finalize()
    except (ValueError, AssertionError) as error:
        if not _raised_by_pll(error):
            raise
        raise ConfigError(
            f"the {board.name}'s PLL cannot make {options['sys_clk_freq'] / 1e6:g} MHz; "
            f"try --sys-clk-freq {board.clock_hz / 1e6:g}e6"
        ) from None
    return soc


def _raised_by_pll(error: BaseException) -> bool:
    frame = error.__traceback__
    while frame and frame.tb_next:
        frame = frame.tb_next
    return frame is not None and frame.tb_frame.f_globals["__name__"].startswith("litex.soc.cores.clock")


def write_verilog(profile: Profile, folder: Path, board: str = "arty") -> tuple[str, list[Path]]:
    """Write a board's SoC, without firmware, for synthesis. Returns its top module and its Verilog files.

    The files share a folder with their memory images, so run the tool there.
    """
    soc = make_soc(BOARDS[board], BOARDS[board].default_variant, profile)
    builder = Builder(soc, output_dir=str(folder), compile_software=False, compile_gateware=False)
    project.write(builder, profile)
    return soc.get_build_name(), [Path(builder.gateware_dir, Path(s[0]).name) for s in soc.platform.sources]
