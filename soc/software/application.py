"""Building a user's own firmware, with the library, the runtime and picolibc. Private to LitePQC."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from litepqc.gateware.config import ConfigError
from litepqc.model.sets import SIGNATURE_SETS, find
from litepqc.soc.software import firmware, incremental
from litepqc.soc.software.settings import DEFAULTS, Settings
from litepqc.toolchain import cache
from litepqc.toolchain.errors import BuildError

SPARE_STACK_BYTES = 1024
"""The stack that a user's function must leave free, for the library, picolibc and an interrupt."""
STACK_GUARD_BYTES = 1024
"""Unused RAM below the stack. Some of picolibc's maths functions take more than SPARE_STACK_BYTES, unchecked."""
STACK_BYTES = 8 * 1024
"""The least that a user's firmware must leave for its stack, unless it sets a size."""

_CXX_SUPPORT = firmware.SOURCES / "runtime/cxx"
_CXX = (
    *("-std=gnu++17", "-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics", f"-idirafter{_CXX_SUPPORT}"),
    "-fno-use-cxa-atexit",  # picolibc's atexit has room for only 32 destructors.
)
LANGUAGES = {".c": ("-std=gnu11",), ".cpp": _CXX, ".cc": _CXX, ".S": ()}
"""The compiler's arguments for each kind of source."""

_FOUND_BY_DEFAULT = (".c", ".cpp", ".S")
_QUIET = "-Wno-format-truncation"  # Truncating is what snprintf is for.
# -pg makes each function call the check in runtime/stack_check.S. The other flag checks variable-length arrays.
_STACK_CHECK = ("-pg", "-fstack-limit-symbol=_stack_limit")


def sources(folder: Path, settings: Settings = DEFAULTS) -> list[Path]:
    """The files to compile. Raises ConfigError if there are none."""
    if not folder.is_dir():
        raise ConfigError(f"{folder} is not a folder; give the one that holds the firmware's C files")
    found = list(settings.sources) or sorted(
        file
        for file in folder.iterdir()
        if file.suffix in _FOUND_BY_DEFAULT and not file.name.startswith(".")
    )
    if not found:
        raise ConfigError(f"there is no C file in {folder}")
    return found


def build(include: Path, folder: Path, output: Path, settings: Settings = DEFAULTS) -> Path:
    """Write firmware.elf, .bin and .map to `output`. The compiler's messages go to standard error."""
    program = _describe(include, folder, settings)
    library = sorted(program.library().glob("*.o"))
    home = folder.absolute()  # The compiler runs there, so that paths in `cflags` are relative to it.
    common = (firmware.compiler(), *firmware.COMMON_FLAGS, *_STACK_CHECK, _QUIET)

    headers = tuple(str(path.absolute()) for path in settings.include)
    search = (*(f"-I{path}" for path in headers), *firmware.public_headers(program.include))
    units = [
        incremental.Unit(
            source, (*common, *LANGUAGES[source.suffix], *search, *program.source_flags), headers
        )
        for source in program.sources
    ]
    with incremental.workspace(home) as work:
        objects = incremental.Objects(work, home).update(units)
        options = [*_stack_layout(settings), *program.source_flags, *program.link_flags(output.absolute())]
        if objects is None or not incremental.run_compiler([*common, *library, *objects, *options], home):
            raise BuildError(f"the firmware in {folder} did not build, for the reason above")
    firmware.write_binary(output)
    return output


def _describe(include: Path, folder: Path, settings: Settings) -> firmware.Build:
    files = [source.absolute() for source in sources(folder, settings)]
    if any(LANGUAGES[file.suffix] is _CXX for file in files):
        files.append(_CXX_SUPPORT / "support.cpp")
    return firmware.Build(
        _settled(include),
        files,
        flags=["-DPQC_PLATFORM_ENTROPY", *_library_options(settings.sets, settings.cpu_path)],
        # So that __FILE__, which assert puts into the image, does not depend on where the folder is.
        source_flags=[f"-fmacro-prefix-map={folder.absolute()}/=", *settings.cflags],
        platform=firmware.units("platform", "runtime"),
        ram_bytes=settings.ram_bytes,
    )


def _settled(include: Path) -> Path:
    """A copy of the generated headers, at a path that depends only on their contents.

    The path is part of each compile command, so a temporary one would recompile the user's files every time.
    """

    def copy(folder: Path) -> None:
        shutil.copytree(include / "generated", folder / "generated")

    return cache.cached("headers", cache.contents(sorted(include.glob("generated/*"))), copy)


def _library_options(sets: Sequence[str], cpu_path: bool) -> list[str]:
    """The options of base/options.h that keep only these sets, or all if none is named.

    The ML-DSA sets share all their code, so the library keeps or drops them together.
    """
    options = [] if cpu_path else ["-DPQC_WITH_CPU=0"]
    if sets:
        mask = sum({1 << find(name).id for name in sets if name not in SIGNATURE_SETS})
        signs = any(name in SIGNATURE_SETS for name in sets)
        options += [f"-DPQC_SETS={mask}u", f"-DPQC_RING_SETS={mask}u", f"-DPQC_WITH_SIGNATURES={signs:d}"]
    return options


def _stack_layout(settings: Settings) -> list[str]:
    """The symbols that firmware.ld takes."""
    symbols = {
        "SPARE_STACK_BYTES": SPARE_STACK_BYTES,
        "STACK_GUARD_BYTES": STACK_GUARD_BYTES,
        "__stack_size": settings.stack_bytes or STACK_BYTES,
    }
    if settings.stack_bytes:
        symbols["EXACT_STACK"] = 1
    return [f"-Wl,--defsym={name}={value}" for name, value in symbols.items()]
