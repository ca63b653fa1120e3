"""Running a project's build script, with Vivado or with Yosys and nextpnr."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from litepqc.toolchain import tools
from litepqc.toolchain.errors import BuildError

CHECKED = ("vivado", "trellis")
"""The toolchains that `run` knows. LiteX runs any other by itself."""


def programs(toolchain: str) -> dict[str, str]:
    """Where to find each program that the build script calls. Raises BuildError if one is missing."""
    if toolchain == "trellis":
        return {name: tools.require(f"yowasp-{name}", name) for name in ("yosys", "nextpnr-ecp5", "ecppack")}
    if toolchain == "vivado" and not os.environ.get("LITEX_ENV_VIVADO"):
        tools.require("vivado")
    return {}


def run(toolchain: str, gateware: Path, name: str) -> None:
    """Make `name`.bit in `gateware`. If that fails, timing included, no earlier bitstream is left to load."""
    for extension in (".bit", ".bin", ".svf"):
        (gateware / f"{name}{extension}").unlink(missing_ok=True)
    log = gateware / "build.log"
    with tempfile.TemporaryDirectory() as links, log.open("wb") as output:
        for program, path in programs(toolchain).items():
            Path(links, program).symlink_to(path)
        environment = os.environ | {"PATH": os.pathsep.join([links, tools.search_path()])}
        command = ["bash", f"build_{name}.sh"]
        with (
            tools.progress(f"Running {toolchain}, which takes many minutes; its log is {log}"),
            tools.start(
                command, cwd=gateware, env=environment, stdout=output, stderr=subprocess.STDOUT
            ) as job,
        ):
            status = job.wait()
    if status:
        raise BuildError(f"{_cause(log.read_text(errors='replace')) or f'{toolchain} failed'} (see {log})")


def reached_mhz(log: str) -> float | None:
    """nextpnr's last word on the slowest clock. It names a clock after any one of its nets."""
    last = dict(re.findall(r"Max frequency for clock +'(\S*)': ([\d.]+) MHz", log))
    return min(map(float, last.values()), default=None)


def _cause(log: str) -> str:
    errors = re.findall(r"(?m)^ERROR: (.*)", log)
    if any("FAIL at" in error for error in errors) and (mhz := reached_mhz(log)):
        lower = int(mhz * 0.97 / 5) * 5
        return f"timing is not met: the design reaches {mhz:.1f} MHz; try --sys-clk-freq {lower}e6"
    return errors[0] if errors else ""
