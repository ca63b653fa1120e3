"""Building a user's own firmware, with the library and the runtime. Private to LitePQC.

Our own C is compiled once and cached. The user's never is: it may include any file, and may hold a key.
"""

import re
import sys
from pathlib import Path

from litepqc.gateware.config import ConfigError
from litepqc.soc.software import firmware
from litepqc.soc.software.settings import DEFAULTS, Settings
from litepqc.toolchain import cache, tools
from litepqc.toolchain.errors import BuildError

SPARE_STACK_BYTES = 1024
"""What the user's functions must leave, for the library, printf and an interrupt."""
STACK_BYTES = 8 * 1024
"""The least that a user's firmware must leave for its stack."""

LANGUAGES = (".c",)

_USER_FLAGS = (
    "-Wno-error",
    "-fhosted",  # For main's implicit `return 0`.
    *("-fno-builtin-snprintf", "-fno-builtin-vsnprintf"),  # They would become strcpy, which is not there.
    *("-pg", "-fstack-limit-symbol=_stack_limit"),  # See runtime/stack_check.S.
    f"-Wl,--defsym=SPARE_STACK_BYTES={SPARE_STACK_BYTES},--defsym=__stack_size={STACK_BYTES}",
)


def sources(folder: Path, settings: Settings = DEFAULTS) -> list[Path]:
    """The C files in a folder. Raises ConfigError if there are none."""
    if not folder.is_dir():
        raise ConfigError(f"{folder} is not a folder; give the one that holds the firmware's C files")
    found = list(settings.sources) or sorted(
        file for file in folder.iterdir() if file.suffix == ".c" and not file.name.startswith(".")
    )
    if not found:
        raise ConfigError(f"there is no C file in {folder}")
    return found


def _objects(include: Path) -> list[Path]:
    units = [*firmware.shared_units(), *sorted((firmware.SOURCES / "runtime").glob("*.[cS]"))]
    flags = ["-DPQC_PLATFORM_ENTROPY"]

    def compile_all(folder: Path) -> None:
        with tools.progress("Compiling the library"):
            for number, unit in enumerate(units):
                output = f"{number:03}-{unit.stem}.o"
                tools.run([*firmware.command(include, flags), "-c", unit, "-o", output], folder)

    return sorted(cache.cached("objects", firmware.inputs(include, units, flags), compile_all).glob("*.o"))


def build(include: Path, folder: Path, output: Path, settings: Settings = DEFAULTS) -> Path:
    """Fill `output` as `firmware.build` does. The compiler writes to standard error, and names files as given."""
    names = [re.sub(r"^(?=[-@])", "./", str(source)) for source in sources(folder, settings)]  # Not options.
    command: tools.Command = [
        *firmware.command(include, _USER_FLAGS),
        *_objects(include),
        *names,
        *firmware.link_flags(output, ram_bytes=settings.ram_bytes),
    ]
    sys.stderr.flush()
    with tools.start(command, stdout=2) as gcc, tools.time_limit(gcc, tools.LIMIT_SECONDS, "the compiler"):
        failed = gcc.wait()
    if failed:
        raise BuildError(f"the firmware in {folder} did not build, for the reason above")
    firmware.write_binary(output)
    return output
