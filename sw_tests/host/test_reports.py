"""Tables and charts."""

import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from litepqc.host import cli
from litepqc.host.measure.profile.recording import Recording, Row
from litepqc.host.measure.reports import charts, tables, timeline

ROWS = [
    {"name": "a", "cycles": 12345, "ratio": 0.98765, "gain": 2, "met": True, "none": None},
    {"name": "long", "cycles": None, "ratio": 1234.5678, "gain": 10.26, "met": False},
]
HEADINGS = {
    "name": "Name",
    "cycles": "N",
    "ratio": "R",
    "gain": ("G", "{:.1f}x"),
    "met": "M",
    "none": "Empty",
}


def test_a_table_in_markdown_and_plain():
    assert tables.table(ROWS, HEADINGS).splitlines() == [
        "| Name |      N |      R |     G |      M |",
        "| ---- | -----: | -----: | ----: | -----: |",
        "| a    | 12,345 | 0.9877 |  2.0x |    met |",
        "| long |      - |  1,235 | 10.3x | MISSED |",
    ]
    assert tables.table(ROWS, HEADINGS, markdown=False).splitlines() == [
        "Name       N       R      G       M",
        "a     12,345  0.9877   2.0x     met",
        "long       -   1,235  10.3x  MISSED",
    ]


def test_each_bar_ends_at_its_median_in_its_own_row():
    rows = [
        {"set": "rlwe256", "operation": "decrypt", "cpu": None, "hw": {"median": 1_000}},
        {"set": "saber", "operation": "keygen", "cpu": {"median": 100_000}, "hw": None},
    ]
    target = {"target": "goal", "subject": "rlwe256 decrypt", "limit": 10_000}
    axes = charts.cycles_by_operation({"operations": rows, "targets": [target]})
    assert axes.get_xscale() == "log"
    assert [label.get_text() for label in axes.get_yticklabels()] == ["rlwe256 decrypt", "saber keygen"]
    bars = {round(bar.get_center()[1]): bar.get_x() + bar.get_width() for bar in axes.patches}
    assert bars == {0: 1_000, 1: 100_000}
    assert axes.collections[0].get_offsets().tolist() == [[10_000, 0]]


def test_our_point_is_filled_and_the_papers_is_hollow():
    row = {"design": "lpma-2", "lut": 200, "cycles": 900, "published_lut": 1400, "published_cycles": 1000}
    axes = charts.cycles_against_area([row])
    points = {line.get_markerfacecolor() == "white": line.get_xydata().tolist() for line in axes.lines[1:]}
    assert points == {False: [[200, 900]], True: [[1400, 1000]]}
    assert "lpma-2" in ElementTree.fromstring(charts.svg(axes)).itertext()


def test_the_timeline_keeps_its_title_as_text():
    recording = Recording(100, [Row("bus", 50, 0, [(True, False), (False, False)])])
    picture = ElementTree.fromstring(timeline.svg("a <b> & c", recording))
    assert picture.find("{*}text").text.startswith("a <b> & c: 100 cycles")
    assert [shape.get("d") for shape in picture.iterfind("{*}path")] == ["M90 44h360v17h-360z"] * 2


def test_bench_writes_its_plot(litepqc):
    litepqc("bench --set rlwe256 --runs 1 --plot p.svg")
    assert "rlwe256 keygen" in ElementTree.fromstring(Path("p.svg").read_bytes()).itertext()


@pytest.mark.parametrize("line", ["bench --port absent", "synth --engines lpma-2"])
def test_without_matplotlib_nothing_is_measured(tmp_path, monkeypatch, capsys, line):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert cli.main([*line.split(), "--plot", str(tmp_path / "p.svg")]) == 1
    (said,) = capsys.readouterr().err.splitlines()
    assert 'pip install ".[plot]"' in said
