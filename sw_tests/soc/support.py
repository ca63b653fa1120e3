"""Helpers for the tests of the SoC."""

import json
import os
import select
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]
PROBE = Path(__file__).with_name("probe.c")
PATIENCE = 300


def receive(simulator, count):
    """The next `count` bytes, which must be all that has come."""
    data = b""
    while len(data) < count:
        chunk = simulator.read(PATIENCE)
        assert chunk, f"silence after {data[-200:]!r}"
        data += chunk
    assert len(data) == count, data[-200:]
    return data


def receive_until(simulator, ending):
    data = b""
    while not data.endswith(ending):
        chunk = simulator.read(PATIENCE)
        assert chunk, f"silence after {data[-200:]!r}"
        data += chunk
    return data


def litepqc(*arguments, **options):
    command = [sys.executable, "-m", "litepqc.host", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def synth(part, profile, *options):
    """The command's row. Migen names signals otherwise in a process that has made a design before, and that
    Verilog would not be the one that the docs measure and the cache holds."""
    result = litepqc("synth", part, "--profile", profile, "--json", *options)
    assert result.returncode == 0, result.stderr
    (row,) = json.loads(result.stdout)["rows"]
    return row


@contextmanager
def litex_term(*arguments):
    """Yields a function that types at litex_term, and waits until the screen shows something."""
    keyboard, terminal = os.openpty()
    command = [sys.executable, "-m", "litex.tools.litex_term", *arguments]
    screen = bytearray()

    def converse(typed, expected):
        os.write(keyboard, typed)
        while expected not in screen:
            assert select.select([keyboard], [], [], PATIENCE)[0], screen
            screen.extend(os.read(keyboard, 4096))
        del screen[: screen.index(expected) + len(expected)]

    with subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        try:
            yield converse
        finally:
            process.kill()
            os.close(keyboard)


def _status(pid):
    """The fields of /proc/PID/stat after the name: state, parent, and so on."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return ["Z", "0"]


def alive(pid):
    return _status(pid)[0] != "Z"


def asleep(pid):
    return _status(pid)[0] == "S"


def descendants(pid):
    """Every process below `pid`, with its name."""
    found = {}
    for child in Path("/proc").glob("[0-9]*"):
        if _status(child.name)[1] == str(pid):
            try:
                found[int(child.name)] = (child / "comm").read_text().strip()
            except OSError:
                continue
            found |= descendants(child.name)
    return found
