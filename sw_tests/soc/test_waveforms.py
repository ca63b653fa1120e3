"""`--trace`, on every command that simulates."""

import json
import struct
import subprocess
import sys

import pytest

from litepqc.host.cli import main

PICOSECONDS = 10_000  # Of a cycle.


def traced(path, line, requests=""):
    """The command's output, and the cycles in its waveform, which has to be complete."""
    command = [sys.executable, "-m", "litepqc.host", *line.split(), "--trace", path]
    done = subprocess.run(command, input=requests, capture_output=True, text=True, timeout=1500)
    assert done.returncode == 0, done.stderr
    data, blocks = path.read_bytes(), []
    while data:
        kind, size = struct.unpack_from(">BQ", data)
        blocks.append((kind, data[9 : 1 + size]))
        data = data[1 + size :]
    assert blocks[-1][0] in (4, 6, 7)  # The hierarchy, which is written on closing.
    start, end = struct.unpack_from(">QQ", blocks[0][1])
    return done.stdout, (end - start) // PICOSECONDS


@pytest.mark.parametrize("design", ["lpma-2", pytest.param("compact-packed", marks=pytest.mark.full)])
def test_a_design_is_recorded_though_its_cycles_are_cached(tmp_path, capsys, design):
    assert main(["reproduce", design, "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)["rows"]
    output, cycles = traced(tmp_path / "run.fst", f"reproduce {design} --json")
    assert json.loads(output)["rows"] == rows
    assert cycles > max(row["cycles"] for row in rows)


@pytest.mark.full
@pytest.mark.parametrize("line", ["console", "profile rlwe256 decrypt", "sweep ntt-b4 --no-area"])
def test_the_soc_is_recorded_for_its_owner_alone(tmp_path, line):
    _, cycles = traced(tmp_path / "run.fst", line, "keygen\n")
    assert cycles > 10_000  # The boot alone takes longer.
    assert (tmp_path / "run.fst").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "line",
    ["demo", "keygen --key k --pub p", "profile rlwe256 keygen", "reproduce lpma-2", "build --board sim"],
)
def test_a_key_is_not_written_over(tmp_path, capsys, line):
    key = tmp_path / "key.pem"
    key.write_text("a key")
    with pytest.raises(SystemExit, match="2"):
        main([*line.split(), "--trace", str(key)])
    assert "name ends in .fst" in capsys.readouterr().err
    assert key.read_text() == "a key"


@pytest.mark.parametrize("line", ["reproduce lpma", "sweep"])
def test_one_waveform_holds_one_run(tmp_path, capsys, line):
    assert main([*line.split(), "--trace", str(tmp_path / "run.fst")]) == 2
    assert "name just one of" in capsys.readouterr().err
