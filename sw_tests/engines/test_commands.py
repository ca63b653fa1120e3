"""`litepqc reproduce`, `sweep` and `synth --engines`, and through them every engine's cycles and area."""

import csv
import json
import re
from dataclasses import replace

import pytest

from litepqc.host.cli import main
from litepqc.host.errors import Failure
from litepqc.host.measure.engines import area, cycles
from litepqc.host.measure.engines.designs import DESIGNS
from litepqc.host.measure.workbench import Workbench

QUICK = ["ntt-256-b4", "schoolbook-plain", "schoolbook-packed", "compact-packed", "lpma-2"]
EVERY = [pytest.param(name, marks=[pytest.mark.full] * (name not in QUICK)) for name in DESIGNS]


@pytest.fixture
def rows(capsys):
    def run(*arguments):
        assert main([*arguments, "--json"]) == 0
        report = json.loads(capsys.readouterr().out)
        assert {"commit", "verilator", "litepqc"} <= set(report["made_with"])
        return report["rows"]

    return run


@pytest.mark.parametrize("name", EVERY)
def test_cycles_are_within_their_limits(name, rows):
    found = rows("reproduce", name)
    assert [row["operation"] for row in found] == DESIGNS[name].operations
    assert all(0.8 * row["published"] < row["cycles"] <= row["limit"] for row in found)


@pytest.mark.full
@pytest.mark.timeout(7200)
@pytest.mark.parametrize("name", [name for name, d in DESIGNS.items() if "dsp" in d.limits])
def test_area_is_within_its_limits(name, rows):
    [row] = rows("synth", "--engines", name)
    assert row["met"], row


@pytest.mark.full
@pytest.mark.parametrize("name", ["ntt-256-b4", "schoolbook-packed", "lpma-64", "mdf-8"])
def test_each_engine_closes_timing_on_the_ecp5(name):
    assert area.clock(DESIGNS[name]) >= area.TARGET_MHZ


@pytest.mark.full
def test_the_sweep_sets_an_engine_beside_the_cpu(rows):
    engine, cpu = rows("sweep", "ntt-b1", "cpu")
    assert (engine["engine"], cpu["engine"], cpu["core"]) == ("ntt-b1", "cpu", None)
    assert engine["core"] < engine["polymul"] < cpu["polymul"] < cpu["encrypt"]
    assert engine["dsp"] > 0


def test_a_missed_limit_is_shown(capsys, monkeypatch):
    design = DESIGNS["lpma-2"]
    monkeypatch.setitem(DESIGNS, "lpma-2", replace(design, limits=design.limits | {"product": 32768}))
    assert main(["reproduce", "lpma-2"]) == 0
    assert re.search(r"product .*MISSED.*\n.*computing .* met", capsys.readouterr().out)


def test_a_wrong_product_is_not_timed(monkeypatch):
    monkeypatch.setattr(Workbench, "read", lambda bench, slot: [0] * bench.ring.n)
    with pytest.raises(Failure, match="wrong result"):
        cycles.multiplier(DESIGNS["lpma-2"].config)


def test_csv_carries_the_versions(capsys):
    assert main(["reproduce", "--csv", "schoolbook-p*"]) == 0
    found = list(csv.DictReader(capsys.readouterr().out.splitlines()))
    assert [row["design"] for row in found] == ["schoolbook-plain", "schoolbook-packed"]
    assert all(row["verilator"].startswith("Verilator") and "commit" in row for row in found)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("reproduce lpma-3", "nothing matches 'lpma-3'; choose from ntt-256-b2"),
        ("sweep lpma", "nothing matches 'lpma'"),
        ("synth --engines --profile saber", "leave out the coprocessor options"),
        ("synth --plot x.svg", "add --engines"),
    ],
)
def test_bad_usage_is_explained(arguments, message, capsys):
    assert main(arguments.split()) == 2
    assert message in capsys.readouterr().err


def test_a_vivado_project_has_every_file_that_it_names(tmp_path):
    assert main(["synth", "--engines", "ntt-256-b2", "--vivado", str(tmp_path)]) == 0
    folder = tmp_path / "ntt-256-b2"
    named = re.findall(r"^read_\w+ .*?(\S+)$", (folder / "synth.tcl").read_text(), re.MULTILINE)
    named += re.findall(r'readmemh\("(.*?)"', (folder / "top.v").read_text())
    assert {file.name for file in folder.iterdir()} == {*named, "synth.tcl"}
    assert "-period 4.133 [get_ports sys_clk]" in (folder / "clock.xdc").read_text()
