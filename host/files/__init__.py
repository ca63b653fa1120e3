"""Bounded reads, and the guard that every output of every command passes. The name `-` is a standard stream."""

import argparse
import errno
import os
import re
import select
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, TextIO

from litepqc.host.errors import Failure, UsageError
from litepqc.host.files import recognise

Name = str | Path
"""Only the string `-` is a standard stream; a Path is always a file."""

STREAM = "-"
LIMIT = 64 * 1024

_PIECE_BYTES = 1 << 18
_SEARCHED_BYTES = 1 << 20
_DESCRIPTOR = re.compile(r"/dev/std(out|err)|/(dev|proc/self)/fd/\d+")


def title(name: Name) -> str:
    return "standard input" if name == STREAM else str(name)


@contextmanager
def reporting(action: str, name: Name) -> Iterator[None]:
    """Turn an OSError into a Failure that names the file."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = "it is closed" if error.errno == errno.EBADF else error.strerror
        raise Failure(f"cannot {action} {name}: {cause}") from None


@contextmanager
def _opened(name: Name) -> Iterator[BinaryIO]:
    with ExitStack() as stack:
        with reporting("read", title(name)):
            file = sys.stdin.buffer if name == STREAM else stack.enter_context(open(name, "rb"))
        yield file


def _pieces(name: Name, file: BinaryIO, most: int = sys.maxsize) -> Iterator[bytes]:
    with reporting("read", title(name)):
        while wanted := min(most, _PIECE_BYTES):
            piece = file.read(wanted)
            if piece is None:  # The pipe was left non-blocking, and has nothing yet. That is not its end.
                select.select([file], [], [])
                continue
            yield piece
            if not piece or (len(piece) < wanted and file.isatty()):  # A terminal ends only once, at Ctrl-D.
                return
            most -= len(piece)


@contextmanager
def in_pieces(name: Name) -> Iterator[Iterator[bytes]]:
    """The content of a file of any size. It is opened at once, so that a missing one fails before other work."""
    with _opened(name) as file:
        yield _pieces(name, file)


def read(name: Name, limit: int = LIMIT) -> bytes:
    """The content, cut off one byte past `limit`, so that an endless file is no trouble."""
    with _opened(name) as file:
        return b"".join(_pieces(name, file, limit + 1))


def read_whole(name: Name, limit: int, rule: str) -> bytearray:
    """The content. More than `limit` bytes are a Failure that quotes `rule`, and unread if their number is known."""
    too_long = Failure(f"{title(name)} is too long: {rule}")
    content = bytearray()
    with _opened(name) as file:
        with suppress(OSError):  # A pipe has no size.
            if os.fstat(file.fileno()).st_size - file.tell() > limit:
                raise too_long
        for piece in _pieces(name, file, limit + 1):
            content += piece
    if len(content) > limit:
        raise too_long
    return content


def _identity(name: Name, stream: TextIO) -> tuple[int, int] | None:
    """What a regular file has in common with every link and redirection to it. None for anything else."""
    try:
        status = os.stat(stream.fileno() if name == STREAM else name)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


@dataclass(frozen=True, eq=False)
class Output:
    """A file to write.

    secret:   It gets mode 0600.
    key:      It replaces no file at all, where another replaces any but a key.
    parents:  Its folder is made if need be.
    """

    name: Name
    secret: bool = False
    key: bool = False
    parents: bool = False

    def __str__(self) -> str:
        return "standard output" if self.name == STREAM else str(self.name)

    @property
    def path(self) -> Path:
        return Path(os.path.realpath(self.name))

    @property
    def streams(self) -> bool:
        """Whether this is a stream, a pipe or a device, which is added to and not replaced."""
        if self.name == STREAM or _DESCRIPTOR.fullmatch(str(self.name)):
            return True
        return os.path.exists(self.name) and not os.path.isfile(self.name)


def add_arguments(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--force", action="store_true", help="write over a key or a read-only file")


class Guard:
    """A command's files. Make it before any work is done, since that refuses what would lose data.

    It takes --force from `args`, and also --trace, an output that the simulator writes by itself.
    """

    def __init__(
        self, args: argparse.Namespace, inputs: Sequence[Name] = (), outputs: Sequence[Output] = ()
    ) -> None:
        _refuse_shared_streams(inputs)
        self._force = args.force
        self._named_inputs = {Path(os.path.realpath(name)) for name in inputs if name != STREAM}
        self._inputs = {_identity(name, sys.stdin) for name in inputs} - {None}
        trace = getattr(args, "trace", None)
        self.check([*outputs, Output(trace)] if trace else outputs)

    def check(self, outputs: Sequence[Output]) -> None:
        _refuse_clashes(outputs)
        for output in outputs:
            self._refuse_input(output)
            _refuse_bad_place(output)
            if not (self._force or output.streams) and output.path.exists():
                _refuse_precious(output)

    def _refuse_input(self, output: Output) -> None:
        message = f"{output} is both an input and an output; write to another file"
        if not output.streams and output.path in self._named_inputs:
            raise UsageError(message)
        # Here the arguments are sound, and it is a hard link or a redirection that joins the two.
        if _identity(output.name, sys.stdout) in self._inputs:
            raise Failure(message)

    def refuse_inputs_in(self, folder: Name) -> None:
        """For a folder that another program may delete."""
        for file in sorted(self._named_inputs):
            if file.is_relative_to(os.path.realpath(folder)):
                raise UsageError(f"{file} is an input, and the build may delete all of {folder}; move it")

    def check_folder(self, folder: Name, deep: bool) -> None:
        """For a folder in which another program will write or delete whatever it likes."""
        if self._force:
            return
        for file in Path(folder).glob("**/*" if deep else "*"):
            if file.is_file() and recognise.is_private_key(read(file, _SEARCHED_BYTES)):
                raise Failure(f"{file} holds a key, where the build writes; move it, or use --force")

    def write(self, contents: Mapping[Output, bytes | bytearray]) -> None:
        """Write every file beside its place first, so that a full disk leaves all the old ones as they were."""
        self.check(list(contents))  # Again, since the work may have taken hours.
        with ExitStack() as cleanup, ExitStack() as undo:
            staged = {}
            for output, data in contents.items():
                if not output.streams:
                    with reporting("write", str(output)):
                        staged[output] = _stage(output, data, cleanup)
            for output, data in contents.items():
                if output not in staged:
                    with reporting("write", str(output)):
                        _append(output, data)
            for output, temporary in staged.items():
                with reporting("write", str(output)):
                    if output.key and not self._force:
                        _create(temporary, output.path)
                        undo.callback(output.path.unlink)
                    else:
                        temporary.replace(output.path)
            undo.pop_all()

    def copy_tree(self, source: Path, folder: Path) -> None:
        """Write all the files below `source` into `folder`, or none of them."""
        found = (file for file in sorted(source.rglob("*")) if file.is_file())
        self.write(
            {Output(folder / file.relative_to(source), parents=True): file.read_bytes() for file in found}
        )


def _refuse_shared_streams(inputs: Sequence[Name]) -> None:
    """The first to be read would take it all, and leave the other to pass for an empty file."""
    if list(inputs).count(STREAM) > 1:
        raise UsageError("only one input can come from standard input")
    pipes: dict[tuple[int, int], Name] = {}
    for name in inputs:
        with suppress(OSError):
            status = os.stat(sys.stdin.fileno() if name == STREAM else name)
            if stat.S_ISFIFO(status.st_mode):
                if (place := (status.st_dev, status.st_ino)) in pipes:
                    raise UsageError(
                        f"{title(pipes[place])} and {title(name)} are one pipe; give each its own"
                    )
                pipes[place] = name


def _refuse_clashes(outputs: Iterable[Output]) -> None:
    """Two outputs may not be one file. The two keys of a pair may follow each other on standard output."""
    seen: dict[object, Output] = {}
    for output in outputs:
        if output.name == STREAM and not output.key and seen.setdefault(STREAM, output) is not output:
            raise UsageError("only one output can go to standard output")
        place = _identity(output.name, sys.stdout) or (None if output.streams else output.path)
        first = seen.setdefault(place, output)
        if first is not output and not (first.streams and output.streams):
            raise UsageError(f"both outputs are {output}; give each its own file")


def _refuse_bad_place(output: Output) -> None:
    if output.name == STREAM:
        return
    if output.path.is_dir() or str(output.name).endswith("/"):
        raise Failure(f"cannot write {output}: it is a folder")
    if not (output.streams or output.parents or output.path.parent.is_dir()):
        raise Failure(f"cannot write {output}: its folder does not exist")


def _refuse_precious(output: Output) -> None:
    if output.key:
        raise Failure(f"{output} exists; use --force to replace it")
    # A memory image is bare hex of any length, so its size is no sign of a key.
    holds_key = recognise.is_private_key if output.path.suffix == ".init" else recognise.may_be_key
    if holds_key(read(output.name, _SEARCHED_BYTES)):
        raise Failure(f"{output} holds a key; use --force to replace it")
    if not output.path.stat().st_mode & stat.S_IWUSR:
        raise Failure(f"{output} is read-only; use --force to replace it")


def write_stdout(data: bytes | bytearray) -> None:
    """All of it, and at once."""
    sys.stdout.flush()
    rest = memoryview(data)
    while rest:  # Under PYTHONUNBUFFERED a write may take only a part, as when the disk fills.
        if (taken := sys.stdout.buffer.write(rest)) is None:
            raise BlockingIOError(errno.EAGAIN, os.strerror(errno.EAGAIN))
        rest = rest[taken:]
    sys.stdout.buffer.flush()


def _append(output: Output, data: bytes | bytearray) -> None:
    if output.name == STREAM:
        write_stdout(data)
    else:
        with open(output.name, "ab") as file:
            file.write(data)


def _stage(output: Output, data: bytes | bytearray, cleanup: ExitStack) -> Path:
    if output.parents:
        output.path.parent.mkdir(parents=True, exist_ok=True)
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
