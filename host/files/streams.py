"""Bounded reads, and writes to standard output. The name `-` is a standard stream."""

import errno
import os
import select
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from litepqc.host.errors import Failure

Name = str | Path
"""Only the string `-` is a standard stream; a Path is always a file."""

STREAM = "-"
LIMIT = 64 * 1024

_PIECE_BYTES = 1 << 18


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


def write_stdout(data: bytes | bytearray) -> None:
    """All of it, and at once."""
    sys.stdout.flush()
    rest = memoryview(data)
    while rest:  # Under PYTHONUNBUFFERED a write may take only a part, as when the disk fills.
        if (taken := sys.stdout.buffer.write(rest)) is None:
            raise BlockingIOError(errno.EAGAIN, os.strerror(errno.EAGAIN))
        rest = rest[taken:]
    sys.stdout.buffer.flush()
