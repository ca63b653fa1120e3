"""The help of every command."""

import re

import pytest

from litepqc.host import cli

LINES = [
    *cli.COMMANDS,
    *(f"build --board {board}" for board in ("sim", "kc705", "ulx3s")),
    *(f"token {action}" for action in ("info", "list", "init", "pin", "keygen", "import", "delete", "bench")),
]


def flags_in_help(line, capsys):
    """The text of each flag, on one line."""
    with pytest.raises(SystemExit, match="0"):
        cli.main([*line.split(), "--help"])
    entries = re.findall(r"(?m)^  (--[\w-]+)(.*(?:\n {3,}.*)*)", capsys.readouterr().out)
    return {flag: " ".join(text.split()) for flag, text in entries}


@pytest.mark.parametrize("line", LINES)
def test_a_default_is_given_once_and_only_if_it_is_a_value(capsys, line):
    for flag, text in flags_in_help(line, capsys).items():
        assert len(re.findall(r"\(default[:)]", text)) <= 1, flag
        assert not re.search(r"default: (None|False|True)", text), flag


def test_build_still_gives_the_defaults_that_are_values(capsys):
    flags = flags_in_help("build --board arty", capsys)
    assert flags["--variant"].endswith("(default: a7-35)")
    assert flags["--log-level"].endswith("(default: warning)")
