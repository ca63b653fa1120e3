"""Bounded reads and atomic writes. The name `-` is a standard stream."""

import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from litepqc.host.errors import Failure, UsageError
from litepqc.host.keys.formats import holds_key

STREAM = "-"
LIMIT = 64 * 1024


def title(name: str) -> str:
    return "standard input" if name == STREAM else name


@contextmanager
def _reporting(action: str, name: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Failure(f"cannot {action} {name}: {error.strerror}") from None


def read(name: str, limit: int = LIMIT) -> bytes:
    """The content, cut off one byte past `limit`, so that an endless file is no trouble."""
    with _reporting("read", title(name)):
        if name == STREAM:
            return sys.stdin.buffer.read(limit + 1)
        with open(name, "rb") as file:
            return file.read(limit + 1)


@dataclass(frozen=True)
class Output:
    """A file to write. A `secret` one gets mode 0600. A `key` replaces no file, and any other no key."""

    name: str
    secret: bool = False
    key: bool = False

    @property
    def path(self) -> Path:
        return Path(os.path.realpath(self.name))

    @property
    def streams(self) -> bool:
        """Whether this is a stream, a pipe or a device, which is written in place."""
        return self.name == STREAM or (os.path.exists(self.name) and not os.path.isfile(self.name))


def check(inputs: Sequence[str], outputs: Sequence[Output], force: bool) -> None:
    """Refuse what would lose data, before any work is done."""
    if list(inputs).count(STREAM) > 1:
        raise UsageError("only one input can come from standard input")
    if sum(output.name == STREAM and not output.key for output in outputs) > 1:
        raise UsageError("only one output can go to standard output")
    files = [output for output in outputs if not output.streams]
    if len({output.path for output in files}) < len(files):
        raise UsageError(f"both outputs are {files[0].name}; give each its own file")
    for output in outputs:
        if output.name != STREAM and (output.path.is_dir() or output.name.endswith("/")):
            raise Failure(f"cannot write {output.name}: it is a folder")
    sources = {Path(os.path.realpath(name)) for name in inputs if name != STREAM}
    for output in files:
        if output.path in sources:
            raise UsageError(f"{output.name} is both an input and an output; write to another file")
        if not output.path.parent.is_dir():
            raise Failure(f"cannot write {output.name}: its folder does not exist")
        if output.path.exists() and not force:
            if output.key:
                raise Failure(f"{output.name} exists; use --force to replace it")
            if holds_key(read(output.name)):
                raise Failure(f"{output.name} holds a key; use --force to replace it")
            if not output.path.stat().st_mode & stat.S_IWUSR:
                raise Failure(f"{output.name} is read-only; use --force to replace it")


def _stage(output: Output, data: bytes, cleanup: ExitStack) -> Path:
    temporary = output.path.with_name(f".litepqc-{os.urandom(8).hex()}")
    descriptor = os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if output.secret else 0o666)
    cleanup.callback(temporary.unlink, missing_ok=True)
    with open(descriptor, "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(descriptor)
    return temporary


def _create(temporary: Path, path: Path) -> None:
    """Put a file in place unless one has appeared there."""
    try:
        os.link(temporary, path)
    except FileExistsError:
        raise
    except OSError:  # A file system without hard links: claim the name, then fill it.
        path.touch(0o600, exist_ok=False)
        temporary.replace(path)


def write(contents: Sequence[tuple[Output, bytes]], force: bool) -> None:
    """Write every file beside its place first, so that a full disk leaves all the old ones as they were."""
    with ExitStack() as cleanup, ExitStack() as undo:
        staged = []
        for output, data in contents:
            if not output.streams:
                with _reporting("write", output.name):
                    staged.append((output, _stage(output, data, cleanup)))
        for output, data in contents:
            if output.name == STREAM:
                with _reporting("write", "standard output"):
                    sys.stdout.buffer.write(data)
                    sys.stdout.buffer.flush()
            elif output.streams:
                with _reporting("write", output.name):
                    Path(output.name).write_bytes(data)
        for output, temporary in staged:
            with _reporting("write", output.name):
                if output.key and not force:
                    _create(temporary, output.path)
                    undo.callback(output.path.unlink)
                else:
                    temporary.replace(output.path)
        undo.pop_all()
