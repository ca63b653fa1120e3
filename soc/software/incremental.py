"""Compiling only those of a user's files that have changed. Private to LitePQC.

An object may hold a key, so it never goes into the cache, which outlives the sources and may be shared. It is kept
beside the sources, in a folder that only its owner can read, and only for as long as the firmware uses it.
"""

import fcntl
import functools
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from litepqc.soc.software import firmware
from litepqc.toolchain import tools

FOLDER = ".litepqc"

_PRODUCT = re.compile(r"(.*-[0-9a-f]{16})\.[\w.]+")


@dataclass(frozen=True)
class Unit:
    """A source, the compiler's command for it, and the user's folders in which its headers are looked for."""

    source: Path
    command: tuple[str, ...]
    include: tuple[str, ...]

    @functools.cached_property
    def name(self) -> str:
        """What its files are called. Another command or compiler gives another name."""
        digest = hashlib.sha256(repr((self, firmware.versions())).encode()).hexdigest()
        return f"{self.source.stem[:64]}-{digest[:16]}"


@contextmanager
def workspace(folder: Path) -> Iterator[Path]:
    """The private folder for a firmware's objects, locked. It is a temporary one if it cannot be beside them."""
    with ExitStack() as stack:
        work = folder / FOLDER
        try:
            work.mkdir(0o700, exist_ok=True)
            handle = os.open(work, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            stack.callback(os.close, handle)
            if os.fstat(handle).st_uid != os.geteuid():
                raise PermissionError
            os.fchmod(handle, 0o700)  # A copy of the folder may have another mode.
            fcntl.flock(handle, fcntl.LOCK_EX)
            (work / ".gitignore").write_text("*\n")
        except OSError:
            work = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        yield work


def run_compiler(command: tools.Command, folder: Path) -> bool:
    """Whether it succeeded. Its messages go to standard error unchanged, in one piece."""
    colour = (
        ["-fdiagnostics-color"] if sys.stderr.isatty() and os.environ.get("TERM", "dumb") != "dumb" else []
    )
    options = {"cwd": folder, "umask": 0o077, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with (
        tools.start([command[0], *colour, *command[1:]], **options) as gcc,
        tools.time_limit(gcc, tools.LIMIT_SECONDS, "the compiler"),
    ):
        assert gcc.stdout
        print(gcc.stdout.read().decode(errors="replace"), end="", file=sys.stderr, flush=True)
        return gcc.wait() == 0


class Objects:
    """The objects in `work`, during one build. The compiler runs in `folder`."""

    def __init__(self, work: Path, folder: Path) -> None:
        self._work, self._folder, self._began = work, folder, time.time_ns()
        self._digest = functools.cache(self._read_digest)
        self._candidates = functools.cache(_candidates)

    def update(self, units: Sequence[Unit]) -> list[Path] | None:
        """The object of each unit, or None if one did not compile."""
        wanted = {unit.name for unit in units}
        for file in self._work.iterdir():
            if (product := _PRODUCT.fullmatch(file.name)) and product[1] not in wanted:
                file.unlink()
        stale = [unit for unit in units if not self._is_current(unit)]
        pool = ThreadPoolExecutor(os.cpu_count())
        try:
            compiled = all(pool.map(self._compile, stale))
        finally:
            pool.shutdown(cancel_futures=True)  # After an error or Ctrl-C, no further file is begun.
        return [self._file(unit, "o") for unit in units] if compiled else None

    def _file(self, unit: Unit, kind: str) -> Path:
        return self._work / f"{unit.name}.{kind}"

    def _is_current(self, unit: Unit) -> bool:
        try:
            inputs, fingerprint = json.loads(self._file(unit, "json").read_text())
        except (OSError, ValueError):
            return False
        return self._file(unit, "o").exists() and fingerprint == self._fingerprint(unit, inputs)

    def _compile(self, unit: Unit) -> bool:
        output, record, compilers, assemblers = (self._file(unit, kind) for kind in ("o", "json", "d", "as"))
        for file in (record, output):
            file.unlink(missing_ok=True)
        # Only the assembler knows of a file that comes in through .incbin.
        listing: tools.Command = ["-MD", "-MF", compilers, "-Xassembler", "--MD", "-Xassembler", assemblers]
        if not run_compiler(
            [*unit.command, *listing, "-pipe", "-c", unit.source, "-o", output], self._folder
        ):
            return False
        inputs = self._prerequisites(compilers)
        inputs += filter(os.path.isfile, self._prerequisites(assemblers))  # It lists a bare source name too.
        # A file that was saved meanwhile may not be the one that was compiled, so the next build must try again.
        if all(os.path.isfile(name) and os.stat(name).st_ctime_ns < self._began for name in inputs):
            record.write_text(json.dumps([inputs, self._fingerprint(unit, inputs)]))
        return True

    def _prerequisites(self, rule: Path) -> list[str]:
        """The files in a makefile's rule, in which a space, a hash and a dollar are escaped."""
        words = re.findall(r"(?:\\ |\S)+", os.fsdecode(rule.read_bytes()).replace("\\\n", " "))
        return [os.path.join(self._folder, re.sub(r"\\([ #])|\$(\$)", r"\1\2", word)) for word in words[1:]]

    def _fingerprint(self, unit: Unit, inputs: list[str]) -> str:
        """It changes with any input, and also when a new header would be found before one of them."""
        places = (str(unit.source.parent), *unit.include)
        files = [file for name in inputs for file in self._candidates(name, places)]
        return hashlib.sha256(" ".join(map(self._digest, files)).encode()).hexdigest()

    @staticmethod
    def _read_digest(name: str) -> str:
        return hashlib.sha256(Path(name).read_bytes()).hexdigest() if os.path.isfile(name) else "missing"


def _candidates(name: str, places: tuple[str, ...]) -> list[str]:
    """A file, and the others that an #include of any ending of its path could find."""
    parts = name.split(os.sep)
    return [name, *(os.sep.join([place, *parts[i:]]) for place in places for i in range(1, len(parts)))]
