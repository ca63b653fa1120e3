"""Loading and flashing a bitstream."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from litex.build.openfpgaloader import OpenFPGALoader
from litex.build.xilinx.programmer import VivadoProgrammer

from litepqc.boards.board import Board
from litepqc.gateware.config import ConfigError
from litepqc.toolchain import tools
from litepqc.toolchain.errors import BuildError

PROGRAMMERS = ("openfpgaloader", "vivado")


def find(name: str, board: Board, variant: str) -> Any:
    """LiteX's programmer of that name, once its program is known to be installed."""
    if name == "vivado":
        if not board.flash_part:
            raise ConfigError(f"Vivado cannot program the {board.name}; use --programmer openfpgaloader")
        tools.require("vivado")
        return VivadoProgrammer(flash_part=board.flash_part)
    tools.require("openFPGALoader")
    return OpenFPGALoader(board=board.variants[variant].loader)


def program(programmer: Any, bitstream: str, flash: bool) -> None:
    if not Path(bitstream).is_file():
        raise BuildError(f"there is no bitstream {bitstream}; make it with --build")
    try:
        with redirect_stdout(sys.stderr):
            if flash:
                programmer.flash(0, bitstream)
            else:
                programmer.load_bitstream(bitstream)
    except OSError:
        raise BuildError(
            "the programmer failed: is the board plugged in and switched on, and may you use its USB device?"
        ) from None
