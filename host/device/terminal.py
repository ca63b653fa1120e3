"""The firmware's console on the standard streams: at a terminal, or from a pipe."""

import io
import os
import re
import select
import sys
import termios
import tty
from collections.abc import Iterator
from typing import cast

from litepqc.host import files
from litepqc.host.device.client import PROMPT, Client
from litepqc.host.errors import Failure
from litepqc.host.files import text

_QUIT = re.compile(b"[\x04\x1d]")  # Ctrl-D and Ctrl-].
_POLL = 0.02
_LONGEST_LINE = 1 << 20  # Far more than the console takes, so that it is the one to refuse a long request.


def _requests() -> Iterator[bytes]:
    """The lines of standard input, in UTF-8, each as soon as it has come. Bytes that are not UTF-8 pass as they are."""
    source = cast(io.BufferedReader, sys.stdin.buffer)
    with files.reporting("read", "standard input"):
        script = io.TextIOWrapper(source, text.encoding(source.peek(4)), "surrogateescape")
        try:
            while line := script.readline(_LONGEST_LINE):  # It takes LF, CR and CRLF alike.
                if len(line) == _LONGEST_LINE:
                    raise Failure(f"standard input has a line of {_LONGEST_LINE:,} characters or more")
                # Scripts that were joined have a byte-order mark each.
                yield line.removesuffix("\n").removeprefix("\ufeff").encode(errors="surrogateescape")
        except UnicodeError:
            raise Failure(f"standard input begins as {script.encoding}, but does not go on so") from None


def _pipe(client: Client) -> None:
    for request in _requests():
        replies = "".join(f"{reply}\n" for reply in client.send(request))
        with files.reporting("write", "standard output"):
            files.write_stdout(replies.encode())


def _terminal(client: Client) -> None:
    """Pass the keyboard and the screen through, with no frames: the person sees every byte."""
    client.request("echo", on=1)
    print("Type help for the requests, and Ctrl-D to leave.", file=sys.stderr)
    keyboard = sys.stdin.fileno()
    saved = termios.tcgetattr(keyboard)
    try:
        tty.setraw(keyboard, termios.TCSANOW)
        files.write_stdout(PROMPT)
        while True:
            files.write_stdout(client.link.read(_POLL))
            if select.select([keyboard], [], [], 0)[0]:
                typed, *quits = _QUIT.split(os.read(keyboard, 256) or b"\x04")
                client.link.write(typed)
                if quits:
                    return
    finally:
        termios.tcsetattr(keyboard, termios.TCSAFLUSH, saved)
        print()


def converse(client: Client) -> None:
    """Until the input ends, or the person leaves."""
    (_terminal if sys.stdin.isatty() else _pipe)(client)
