"""`litepqc profile`."""

import re
from xml.etree import ElementTree

import pytest

from litepqc.host.cli import main


def test_timeline_counts_the_work_that_the_scheme_needs(tmp_path, capsys):
    picture = tmp_path / "timeline.svg"
    assert main(["profile", "ML-KEM-512", "keygen", "--svg", str(picture)]) == 0
    output = capsys.readouterr().out
    rows = {name: int(n.replace(",", "")) for name, n in re.findall(r"(?m)^(\w+) +\|.*\| *([\d,]+)", output)}
    assert rows["bus"] >= (64 + 800 + 1632) // 4
    transform, product = 7 * 16, 32  # There are four of each, and each has the pipeline's depth to go.
    assert 0 <= rows["multiplier"] - 4 * (transform + product) < 8 * 24
    assert "adder" not in rows
    assert f"busiest unit is the {max(rows, key=rows.get)}" in output
    assert len(ElementTree.parse(picture).getroot()) > 50


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["rlwe256", "encaps"], "choose from keygen, encrypt, decrypt"),
        (["saber", "keygen"], "--profile saber"),
    ],
)
def test_refusals(arguments, cause, capsys):
    assert main(["profile", *arguments]) == 2
    assert cause in capsys.readouterr().err
