"""A cache of build products that any number of processes may share. Private to LitePQC.

An entry is a folder named by a hash of its inputs. It is built under a lock in a folder of another name and
then renamed, so an entry that exists is complete, and never changes.
"""

import fcntl
import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO

from litepqc.toolchain.errors import BuildError
from litepqc.toolchain.tools import progress

_KEEP_SECONDS = 30 * 24 * 3600
_WAIT_SECONDS = 4 * 3600  # Longer than any place and route.


def root() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "litepqc")
    return Path(os.environ.get("LITEPQC_CACHE") or default).absolute()


def contents(files: Iterable[Path]) -> list[tuple[str, str]]:
    """What these files add to a key: their names and contents, but not where they are."""
    return [(file.name, hashlib.sha256(file.read_bytes()).hexdigest()) for file in files]


def cached(kind: str, inputs: object, build: Callable[[Path], None]) -> Path:
    """The folder that `build` fills, once for each `repr(inputs)`. What it writes must bear being moved."""
    entry = root() / kind / hashlib.sha256(repr(inputs).encode()).hexdigest()[:24]
    if not entry.is_dir():
        try:
            entry.parent.mkdir(parents=True, exist_ok=True)
            lock = entry.with_suffix(".lock").open("w")
        except OSError as error:
            raise BuildError(
                f"cannot write the cache {root()}: {error.strerror}; set LITEPQC_CACHE to another folder"
            ) from None
        with lock:
            _acquire(lock, kind)
            if not entry.is_dir():
                _publish(entry, build)
                _prune(entry.parent)
    with suppress(OSError):  # A full cache may be read-only.
        os.utime(entry)
    return entry


def _acquire(lock: IO[str], kind: str) -> None:
    def taken() -> bool:
        with suppress(BlockingIOError):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        return False

    if taken():
        return
    deadline = time.monotonic() + _WAIT_SECONDS
    with progress(f"Waiting for another command that builds the same {kind}"):
        while not taken():
            if time.monotonic() > deadline:
                raise BuildError(f"another command has held {lock.name} for hours; resume it or end it")
            time.sleep(0.1)


def _publish(entry: Path, build: Callable[[Path], None]) -> None:
    for abandoned in entry.parent.glob(f"{entry.name}.partial-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    staging = Path(tempfile.mkdtemp(prefix=f"{entry.name}.partial-", dir=entry.parent))
    try:
        build(staging)
        staging.rename(entry)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _prune(folder: Path) -> None:
    """Remove the entries that have not been used for a month."""
    for entry in folder.iterdir():
        with suppress(OSError):  # Another process may be pruning too.
            if entry.is_dir() and entry.stat().st_mtime < time.time() - _KEEP_SECONDS:
                shutil.rmtree(entry.rename(entry.with_suffix(".partial-pruned")))
                entry.with_suffix(".lock").unlink()
