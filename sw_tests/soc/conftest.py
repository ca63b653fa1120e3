import sys

import pytest

from litepqc.host import cli


@pytest.fixture
def command(tmp_path, monkeypatch, capfdbinary):
    """Runs `litepqc` with this input, and returns its status, its output and its messages."""

    def command(*arguments, typed=b""):
        (tmp_path / "typed").write_bytes(typed)
        with (tmp_path / "typed").open() as source:
            monkeypatch.setattr(sys, "stdin", source)
            status = cli.main(list(map(str, arguments)))
        output, messages = capfdbinary.readouterr()
        return status, output, messages.decode()

    return command
