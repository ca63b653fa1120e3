"""A cache of build products that any number of processes may share. Private to LitePQC.

An entry is a folder named by a hash of its inputs. It is built under a lock in a folder of another name and
then renamed, so an entry that exists is complete, and never changes. Users share a cache as far as the mode of
its top folder allows: who may read that may use every entry, and who may write it may add more.
"""

import errno
import fcntl
import hashlib
import os
import shutil
import stat
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from litepqc.toolchain.errors import BuildError
from litepqc.toolchain.tools import progress

_KEEP_SECONDS = 30 * 24 * 3600
_WAIT_SECONDS = 4 * 3600  # Longer than any place and route.
_DISK_FULL = (errno.ENOSPC, errno.EDQUOT)
_ADVICE = "set LITEPQC_CACHE to another folder"


def root() -> Path:
    if chosen := os.environ.get("LITEPQC_CACHE"):
        return Path(chosen).absolute()
    try:
        return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "litepqc").absolute()
    except RuntimeError:
        raise BuildError("there is no home folder to keep the cache in; set LITEPQC_CACHE") from None


def contents(files: Iterable[Path]) -> list[tuple[str, str]]:
    """What these files add to a key: their names and contents, but not where they are."""
    return [(file.name, hashlib.sha256(file.read_bytes()).hexdigest()) for file in files]


def cached(kind: str, inputs: object, build: Callable[[Path], None]) -> Path:
    """The folder that `build` fills, once for each `repr(inputs)`. What it writes must bear being moved."""
    entry = root() / kind / hashlib.sha256(repr(inputs).encode()).hexdigest()[:24]
    if not os.path.isdir(entry):
        try:
            lock = _open_lock(entry.with_suffix(".lock"))
        except OSError as error:
            raise _unwritable(error.strerror) from None
        try:
            _acquire(lock, entry)
            if not entry.is_dir():
                _publish(entry, build)
                _prune(entry.parent)
        finally:
            os.close(lock)
    if not os.access(entry, os.R_OK | os.X_OK):
        raise BuildError(f"cannot read {entry}, which is another user's; {_ADVICE}")
    with suppress(OSError):  # It may be read-only, or another user's.
        os.utime(entry)
    return entry


def folder_with(kind: str, name: str, text: str) -> Path:
    """A cached folder that holds one file, with `text` in it. `name` is its path within the folder."""

    def write(folder: Path) -> None:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)

    return cached(kind, (name, text), write)


def _unwritable(cause: str | None) -> BuildError:
    return BuildError(f"cannot write the cache {root()}: {cause}; {_ADVICE}")


def _open_lock(path: Path) -> int:
    """Make the lock and its folder if need be, with the top folder's permissions whatever the umask is."""
    root().mkdir(parents=True, exist_ok=True)
    mode = stat.S_IMODE(root().stat().st_mode)
    with suppress(FileExistsError):
        path.parent.mkdir()
        path.parent.chmod(mode)
    with suppress(FileExistsError):
        path.touch(exist_ok=False)
        path.chmod(mode & 0o666)
    return os.open(path, os.O_RDWR)  # Linux may refuse O_CREAT on another user's file in a sticky folder.


def _acquire(lock: int, entry: Path) -> None:
    def taken() -> bool:
        with suppress(BlockingIOError):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        return False

    if taken():
        return
    deadline = time.monotonic() + _WAIT_SECONDS
    with progress(f"Waiting for another command that builds the same {entry.parent.name}"):
        while not taken():
            if time.monotonic() > deadline:
                raise BuildError(
                    f"another command has held {entry.with_suffix('.lock')} for hours; resume it or end it"
                )
            time.sleep(0.1)


def _publish(entry: Path, build: Callable[[Path], None]) -> None:
    for abandoned in entry.parent.glob(f"{entry.name}.partial-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    staging = None
    try:
        staging = Path(tempfile.mkdtemp(prefix=f"{entry.name}.partial-", dir=entry.parent))
        try:
            build(staging)
        finally:
            _require_room(staging)
        _share(staging)
        os.utime(
            staging
        )  # An unpacked archive leaves its own date, by which the entry would be pruned at once.
        staging.rename(entry)
    except (OSError, BuildError) as error:
        # A tool's failure has only its words to tell the cause by.
        for cause in map(os.strerror, _DISK_FULL):
            if cause in str(error):
                raise _unwritable(cause) from None
        raise
    finally:
        if staging:
            shutil.rmtree(staging, ignore_errors=True)


def _require_room(folder: Path) -> None:
    """Raise OSError if the disk is full, since a tool may then leave a short file and say nothing."""
    with tempfile.TemporaryFile(dir=folder) as probe:
        probe.write(os.urandom(1 << 16))


def _share(folder: Path) -> None:
    """Let whoever may read the cache read all of this."""
    readers = root().stat().st_mode & 0o055
    for path in (folder, *folder.rglob("*")):
        if not path.is_symlink():
            mode = stat.S_IMODE(path.stat().st_mode)
            path.chmod(mode | (readers if mode & stat.S_IXUSR else readers & 0o044))


def _prune(folder: Path) -> None:
    """Remove this user's entries that have not been used for a month."""
    for entry in folder.iterdir():
        with suppress(OSError):  # Another process may be pruning too.
            status = entry.stat()
            stale = status.st_mtime < time.time() - _KEEP_SECONDS
            if entry.is_dir() and stale and status.st_uid == os.geteuid():
                shutil.rmtree(entry.rename(entry.with_suffix(".partial-pruned")))
                entry.with_suffix(".lock").unlink()
