"""The console firmware as a host program under sanitizers, which is far cheaper to run than the simulator."""

import os
import select
import subprocess
import tty
from contextlib import contextmanager
from pathlib import Path

from litepqc.host.device.client import PROMPT
from litepqc.soc.software.codegen.headers import headers
from litepqc.soc.software.firmware import SOURCES
from litepqc.toolchain import cache, tools

HERE = Path(__file__).parent
TIMEOUT = 120
SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all")


def build(compiler="gcc", flags=(), sources=None, requests=None, more=()):
    """The executable. `sources` stand in for the console's main function and its standard streams.

    `requests` stands in for firmware/requests, and `more` are sets beside the built-in ones.
    """
    console, requests = SOURCES / "console", requests or SOURCES / "requests"
    generated = headers(None, *more)
    units = [
        *sorted(source for source in console.glob("*.c") if source.name != "main.c"),
        *sorted(requests.glob("*.c")),
        *sorted((SOURCES / "lib").rglob("*.c")),
        HERE / "machine.c",
        *(sources or [console / "main.c", HERE / "streams.c"]),
    ]
    folders = [console, requests, *(SOURCES / name for name in ("include", "lib", "platform"))]

    def link(folder):
        (folder / "generated").mkdir()
        for name, text in generated.items():
            (folder / "generated" / name).write_text(text)
        options = ["-std=gnu11", "-O1", "-g", "-Wall", "-Wextra", "-Werror", *SANITIZERS, *flags]
        includes = [f"-I{path}" for path in (folder, *folders)]
        tools.run([compiler, *options, *includes, *units, *folder.glob("*/*.c"), "-o", "console"], folder)

    files = [*units, *sorted(file for folder in folders for file in folder.rglob("*") if file.is_file())]
    inputs = (tools.version(compiler), flags, generated, cache.contents([Path(__file__), *files]))
    return cache.cached("native-console", inputs, link) / "console"


class Process:
    """A link to a running console, as a context manager. A sanitizer's report fails the test."""

    def __init__(self, executable=None, entropy="os"):
        self._process = subprocess.Popen(
            [executable or build()],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"ENTROPY": entropy},
            bufsize=0,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            self._process.communicate(timeout=TIMEOUT)
        finally:
            self._process.kill()
        assert self._process.returncode == 0

    def write(self, data):
        self._process.stdin.write(data)

    def read(self, timeout):
        if not select.select([self._process.stdout], [], [], timeout)[0]:
            return b""
        data = self._process.stdout.read(65536)
        assert data, "the console has ended"
        return data


def transcript(typed, executable=None):
    """Everything that a new console sends from its first prompt on, given `typed` and then the end of input."""
    output = subprocess.run(
        [executable or build()], input=typed, stdout=subprocess.PIPE, timeout=TIMEOUT, check=True
    ).stdout
    return output[output.index(PROMPT) :]


@contextmanager
def terminal():
    """A pseudo-terminal, as the descriptor of the device's end and the name of the port."""
    device, port = os.openpty()
    tty.setraw(port)
    with open(device, "r+b", buffering=0) as device_end, open(port, "rb", buffering=0):
        yield device_end, os.ttyname(port)


@contextmanager
def board(more=()):
    """The name of a serial port with a console behind it."""
    with (
        terminal() as (device, port),
        subprocess.Popen([build(more=more)], stdin=device, stdout=device) as process,
    ):
        try:
            yield port
            assert process.poll() is None
        finally:
            process.kill()
