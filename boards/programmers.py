"""Loading and flashing a bitstream.

LiteX's programmers are not used, because they take failure for success: the one for Vivado ignores its errors,
and openFPGALoader (0.10.0 to 1.1.1) exits with 0 after most of its own on a Xilinx part. So we read the output.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from litepqc.boards import vivado
from litepqc.boards.board import Board, Part
from litepqc.gateware.config import ConfigError
from litepqc.toolchain import tools
from litepqc.toolchain.errors import BuildError

PROGRAMMERS = ("openfpgaloader", "vivado")

_LIMIT_SECONDS = 3600  # The ULX3S's cable takes many minutes to write a flash and read it back.
_FAILED = "the programmer failed: is the board plugged in and switched on, and may you use its USB device?"

# A step of openFPGALoader ends in "Done" or "DONE", or else in "Fail" or "FAIL". From 0.13 it also shows
# the DONE pin of a Xilinx part.
_STEP_FAILED = re.compile(r"(?m)^Fail$|\bFAIL$|^ir: .* done 0$")
_READ_BACK = re.compile(r"(?ms)^Verifying write.*^Done$")


def require(name: str, board: Board) -> None:
    """Raise an error unless this programmer is installed and serves the board."""
    if name == "openfpgaloader":
        tools.require("openFPGALoader")
    elif board.flash_part:
        vivado.require()
    else:
        raise ConfigError(f"Vivado cannot program the {board.name}; use --programmer openfpgaloader")


def program(name: str, board: Board, variant: str, bitstream: str, flash: bool) -> None:
    """Load the bitstream, or write it to the flash and read it back. Raises BuildError unless that happened."""
    if not Path(bitstream).is_file():
        raise BuildError(f"there is no bitstream {bitstream}; make it with --build")
    if name == "vivado":
        _with_vivado(board, bitstream, flash)
    else:
        _with_openfpgaloader(board.variants[variant], bitstream, flash)


def _with_openfpgaloader(part: Part, bitstream: str, flash: bool) -> None:
    command = ["openFPGALoader", "--board", part.loader]
    if flash:
        command += ["--fpga-part", part.package] if part.package else []
        command += ["--write-flash", "--verify"]
    output = _run([*command, "--bitstream", bitstream])
    if flash and (_STEP_FAILED.search(output) or not _READ_BACK.search(output)):
        raise BuildError("the flash does not hold the bitstream: openFPGALoader failed, for the reason above")
    if _STEP_FAILED.search(output):
        raise BuildError("the bitstream was not loaded: openFPGALoader failed, for the reason above")


def _with_vivado(board: Board, bitstream: str, flash: bool) -> None:
    with tempfile.NamedTemporaryFile("w", suffix=".tcl") as script:
        script.write(vivado.FLASH if flash else vivado.LOAD)
        script.flush()
        _run(vivado.batch(script.name, LITEPQC_BITSTREAM=bitstream, LITEPQC_FLASH_PART=board.flash_part))


def _run(command: list[str]) -> str:
    """The output of a programmer, which is also shown as it comes."""
    output = ""
    with (
        tools.start(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process,
        tools.time_limit(process, _LIMIT_SECONDS, "the programmer"),
    ):
        assert process.stdout
        with open(process.stdout.fileno(), errors="replace", newline="", closefd=False) as lines:
            for line in lines:  # A progress bar's lines end in CR.
                print(line, end="", file=sys.stderr, flush=True)
                output += line
        status = process.wait()
    if status:
        raise BuildError(_FAILED)
    return output
