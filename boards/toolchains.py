"""Running a project's build script, with Vivado or with Yosys and nextpnr."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from litepqc.boards import clocks, vivado
from litepqc.boards.board import Board
from litepqc.toolchain import tools
from litepqc.toolchain.errors import BuildError

_LIMIT_SECONDS = 12 * 3600  # Several times what the WebAssembly nextpnr takes for the largest profile.


def programs(toolchain: str) -> dict[str, str]:
    """Where to find each program that the build script calls. Raises BuildError if one is missing."""
    if toolchain == "trellis":
        return {name: tools.require(f"yowasp-{name}", name) for name in ("yosys", "nextpnr-ecp5", "ecppack")}
    vivado.require()
    return {}


def _remove_bitstreams(gateware: Path, name: str) -> None:
    for extension in (".bit", ".bin", ".svf"):
        (gateware / f"{name}{extension}").unlink(missing_ok=True)


def run(board: Board, dram: bool, gateware: Path, name: str) -> None:
    """Make `name`.bit in `gateware`. If that fails, timing included, no bitstream is left to load."""
    _remove_bitstreams(gateware, name)
    log = gateware / "build.log"
    try:
        if _run_script(board.toolchain, gateware / f"build_{name}.sh", log):
            raise BuildError(f"{_cause(log.read_text(errors='replace'), board, dram)} (see {log})")
    except BaseException:
        _remove_bitstreams(gateware, name)
        raise


def _run_script(toolchain: str, script: Path, log: Path) -> int:
    with tempfile.TemporaryDirectory() as links, log.open("wb") as output:
        for program, path in programs(toolchain).items():
            Path(links, program).symlink_to(path)
        environment = (
            os.environ | vivado.environment() | {"PATH": os.pathsep.join([links, tools.search_path()])}
        )
        command = ["bash", script.name]
        with (
            tools.progress(f"Running {toolchain}, which takes many minutes; its log is {log}"),
            tools.start(
                command, cwd=script.parent, env=environment, stdout=output, stderr=subprocess.STDOUT
            ) as job,
            tools.time_limit(job, _LIMIT_SECONDS, toolchain),
        ):
            return job.wait()


def reached_mhz(log: str) -> float | None:
    """nextpnr's last word on the slowest clock. It names a clock after any one of its nets."""
    last = dict(re.findall(r"Max frequency for clock +'(\S*)': ([\d.]+) MHz", log))
    return min(map(float, last.values()), default=None)


def _cause(log: str, board: Board, dram: bool) -> str:
    errors = re.findall(r"(?m)^ERROR: (.*)", log)
    if any("FAIL at" in error for error in errors) and (mhz := reached_mhz(log)):
        return clocks.after_missed_timing(board, mhz, dram)
    return errors[0] if errors else f"{board.toolchain} failed"
