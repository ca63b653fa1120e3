"""`litepqc console`: the firmware's console, at a terminal or from a pipe."""

import argparse
import codecs
import io
import os
import re
import select
import sys
import termios
import tty

from litepqc.host import device
from litepqc.host.client import Client

add_arguments = device.add_arguments

_QUIT = re.compile(b"[\x04\x1d]")  # Ctrl-D and Ctrl-].
_POLL = 0.02


def _pipe(client: Client) -> None:
    # Latin-1 passes any byte through, and the wrapper takes LF, CR and CRLF alike.
    for line in io.TextIOWrapper(sys.stdin.buffer, encoding="latin-1"):
        request = line.removesuffix("\n").encode("latin-1").removeprefix(codecs.BOM_UTF8)
        sys.stdout.buffer.write("".join(f"{reply}\n" for reply in client.send(request)).encode())
        sys.stdout.buffer.flush()


def _terminal(client: Client) -> None:
    client.link.write(b"echo on=1\n")
    print("Type help for the requests, and Ctrl-D to leave.", file=sys.stderr)
    keyboard, screen = sys.stdin.fileno(), sys.stdout.buffer
    saved = termios.tcgetattr(keyboard)
    unseen = b"ok\r\n"
    try:
        tty.setraw(keyboard, termios.TCSANOW)
        while True:
            data = client.link.read(_POLL)
            screen.write(data[len(unseen) :])
            screen.flush()
            unseen = unseen[len(data) :]
            if select.select([keyboard], [], [], 0)[0]:
                typed, *quits = _QUIT.split(os.read(keyboard, 256) or b"\x04")
                client.link.write(typed)
                if quits:
                    return
    finally:
        termios.tcsetattr(keyboard, termios.TCSAFLUSH, saved)
        print()


def run(args: argparse.Namespace) -> None:
    with device.connect(args) as client:
        (_terminal if sys.stdin.isatty() else _pipe)(client)
