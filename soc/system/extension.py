"""A user's own hardware: the function `extend(soc)` in a Python file. Private to LitePQC."""

import runpy
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stdout
from pathlib import Path
from types import FrameType
from typing import Any

from litex.build.generic_platform import ConstraintError
from litex.soc.integration.soc import SoCError
from migen import Module

from litepqc.gateware.config import ConfigError
from litepqc.soc.system import registers
from litepqc.toolchain.errors import LitepqcError

_PACKAGES = ("litepqc", "litex", "migen")
"""They may be checkouts, anywhere."""


def apply(soc: Any, file: Path | None, is_simulation: bool) -> None:
    """If there is a file, call its `extend` and finalize the SoC. Raises ConfigError."""
    soc.is_simulation, soc.extended_by = is_simulation, file
    if file is None:
        return
    if not file.is_file():
        raise ConfigError(f"there is no file {file}; --soc and litepqc.yml's `soc` name a Python file")

    ours, path = _our_modules(soc), file.absolute()
    with errors_of(soc), _as_a_script(path):
        extend = runpy.run_path(str(path), run_name="extension").get("extend")
        if not callable(extend):
            raise ConfigError(f"{file} must define the function extend(soc)")
        extend(soc)
        if taken := [name for name, module in ours.items() if getattr(soc, name, None) is not module]:
            raise ConfigError(
                f"{file} sets soc.{taken[0]}, which is a name of LitePQC's own; give your core another name"
            )
        soc.finalize()
    if moved := registers.moved(soc):
        raise ConfigError(f"{file} moves {moved[0]}, but LitePQC's own registers and interrupts are fixed")


def _our_modules(soc: Any) -> dict[str, Any]:
    """By name, with None for those that only other builds have. LiteX lets an assignment replace one in silence."""
    present = {name: value for name, value in vars(soc).items() if isinstance(value, Module)}
    return dict.fromkeys(registers.CSR_PAGES) | present


@contextmanager
def _as_a_script(file: Path) -> Iterator[None]:
    """Let it import the modules beside it, and name files from its own folder."""
    path, no_bytecode = sys.path.copy(), sys.dont_write_bytecode
    sys.path.insert(0, str(file.parent))
    sys.dont_write_bytecode = True  # Python would miss a second edit of a module within one second.
    try:
        with chdir(file.parent), redirect_stdout(sys.stderr):  # Standard output is the firmware's.
            yield
    finally:
        sys.path[:], sys.dont_write_bytecode = path, no_bytecode


@contextmanager
def errors_of(soc: Any) -> Iterator[None]:
    """If the SoC was extended, turn what goes wrong into a ConfigError that shows only the user's lines."""
    stderr = sys.stderr  # LiteX's SoCError replaces it with None.
    try:
        yield
    except (LitepqcError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        lines = _users_lines(error)
        is_complete = isinstance(error, ConfigError | OSError) and not lines
        if soc.extended_by is None or is_complete:
            raise
        report = "".join([*traceback.format_list(lines), _cause(error, soc.is_simulation)])
        raise ConfigError(f"the SoC cannot be built with {soc.extended_by}:\n{report}".rstrip()) from None
    finally:
        sys.stderr = stderr


def _users_lines(error: BaseException) -> list[traceback.FrameSummary]:
    """The part of a traceback that is not in Python itself, in an installed package, in LiteX or in LitePQC."""
    installed = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]

    def is_users(frame: FrameType) -> bool:
        file, package = frame.f_code.co_filename, frame.f_globals.get("__name__", "").partition(".")[0]
        is_library = package in _PACKAGES or any(map(Path(file).is_relative_to, installed))
        return not (is_library or file.startswith("<frozen"))

    steps = traceback.walk_tb(error.__traceback__)
    return traceback.StackSummary.extract((frame, line) for frame, line in steps if is_users(frame))


def _cause(error: BaseException, is_simulation: bool) -> str:
    if isinstance(error, SoCError):
        return "LiteX refuses this, for the reason above"
    if isinstance(error, ConstraintError) and is_simulation:
        return f"{error}; the simulator has no pins, so request them only if not soc.is_simulation"
    return "".join(traceback.format_exception_only(error))  # That of a SyntaxError shows its line.
