import io
import shutil
import sys
from pathlib import Path

import pytest

from litepqc.host import cli
from litepqc.host.device.client import Client
from sw_tests.support import native

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture(scope="session")
def executable():
    return native.build()


@pytest.fixture
def console(executable):
    """A client of a new console on the host."""
    with native.Process(executable) as process:
        yield Client(process, native.TIMEOUT)


@pytest.fixture(scope="module")
def port():
    with native.board() as name:
        yield name


def _snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def litepqc(port, tmp_path, monkeypatch, capfdbinary):
    """Runs a command line in a folder of the samples, checks its status, and returns its two streams.

    The console on the host stands in for a board. `stdin` is bytes for a pipe, or a Path to redirect from.
    """
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def run(line, status=0, stdin=b"", board=True):
        with stdin.open("rb") if isinstance(stdin, Path) else io.BufferedReader(io.BytesIO(stdin)) as source:
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(source))
            before = _snapshot()
            code = cli.main(line.split() + ["--port", port] * board)
        out, err = capfdbinary.readouterr()
        assert code == status, err
        assert not status or _snapshot() == before, "a command that failed changed a file"
        return out, err.decode()

    return run
