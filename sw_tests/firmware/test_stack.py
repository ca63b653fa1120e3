"""The stack of every public call, as `litepqc bench --calls` measures it, against the table in the guide."""

import re
import warnings
from functools import cache
from pathlib import Path

import pytest

from litepqc.host.measure.bench import calls
from litepqc.model.sets import SETS, SIGNATURE_SETS
from litepqc.soc import profiles
from litepqc.soc.software import firmware
from litepqc.toolchain import tools
from sw_tests.firmware.support import slow
from sw_tests.support.firmware.machines import PATIENCE

GUIDE = (Path(__file__).parents[2] / "docs/programming.md").read_text()
SECTION = GUIDE.partition("\n## Stack\n")[2].partition("\n## ")[0]
COLUMNS = [("default", "hw"), ("saber", "hw"), ("compact", "hw"), ("default", "cpu"), ("compact", "cpu")]


SIGNATURES = GUIDE.partition("\n| Signature functions |")[2].partition("\n\n")[0]
SIGNATURE_COLUMNS = ["hw", "cpu"]


def published(column, section=SECTION, columns=COLUMNS):
    """For each row of the table that has a figure in this column, its functions and that figure."""
    rows = [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("| `pqc_")]
    cells = {tuple(re.findall(r"`(\w+)`", row[0])): row[1 + columns.index(column)].strip() for row in rows}
    return {functions: int(cell.replace(",", "")) for functions, cell in cells.items() if cell}


@cache
def measured(name, path, sets=()):
    """The deepest stack of each function. Those that take no path count for `hw`."""
    profile = profiles.named(name)
    usual = profile.config.accelerated if path == "hw" else calls.first_of_each_scheme(SETS.values())
    deepest = {}
    for row in calls.measure(profile, {path: [SETS[s] for s in sets] or usual}, PATIENCE):
        if (row["path"] or "hw") == path:
            deepest[row["function"]] = max(row["stack_bytes"], deepest.get(row["function"], 0))
    return deepest


def require(right, problem):
    """The figures are those of one compiler."""
    (version,) = re.findall(r"GCC (\d+\.\d+)", SECTION)
    if right or tools.run([firmware.compiler(), "-dumpversion"]).startswith(version):
        assert right, f"{problem}; the figures of `litepqc bench --calls` belong in docs/programming.md"
    else:
        warnings.warn(f"with a compiler that is not GCC {version}, {problem}", stacklevel=1)


def test_every_public_function_is_measured_and_published():
    header = (firmware.SOURCES / "include/litepqc.h").read_text()
    declared = set(re.findall(r"^\w[\w *]*\b(pqc_\w+)\(", header, re.MULTILINE))
    assert set(re.findall(r"(?:CALL|QUERY)\((pqc_\w+),", calls.SOURCE.read_text())) == declared
    rows = [*published(("default", "hw")), *published("cpu", SIGNATURES, SIGNATURE_COLUMNS)]
    assert {function for functions in rows for function in functions} == declared


@pytest.mark.parametrize(
    ("name", "path", "sets"),
    [("default", "hw", ()), ("default", "cpu", ("mlkem512",)), *(slow(*c, ()) for c in COLUMNS[1:])],
)
def test_no_call_has_grown(name, path, sets):
    limits = {f: limit for functions, limit in published((name, path)).items() for f in functions}
    grown = {f: depth for f, depth in measured(name, path, sets).items() if depth > limits[f]}
    require(not grown, f"these take more than is published: {grown}")


@pytest.mark.full
@pytest.mark.parametrize("column", COLUMNS, ids="-".join)
def test_the_published_figures_are_the_measured_ones(column):
    deepest, table = measured(*column, ()), published(column)
    right = {functions: max(deepest.get(f, 0) for f in functions) for functions in table}
    require(table == right, f"the table should have {right}")


@pytest.mark.full
@pytest.mark.parametrize("path", SIGNATURE_COLUMNS)
def test_no_signature_function_takes_more_than_is_published(path):
    table = published(path, SIGNATURES, SIGNATURE_COLUMNS)
    rows = calls.measure(profiles.named("nist"), {path: []}, PATIENCE, {path: [SIGNATURE_SETS["mldsa44"]]})
    deepest = {row["function"]: row["stack_bytes"] for row in rows}
    grown = {f: deepest[f] for functions, limit in table.items() for f in functions if deepest[f] > limit}
    require(not grown, f"these take more than is published: {grown}")
