"""The stack of every public call, as `litepqc bench --calls` measures it, against the baseline in stack.json.

That file puts similar functions in groups. For each profile and path, it has the most bytes that any function of
the group takes with any set. Functions that take no path count for `hw`. The manual sends users to that file.
"""

import json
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

BASELINE = json.loads(Path(__file__).with_name("stack.json").read_text())
BUILDS = [("default", "hw"), ("saber", "hw"), ("compact", "hw"), ("default", "cpu"), ("compact", "cpu")]


def recorded(name, path):
    """For each group that has a figure for this profile and path, its functions and that figure."""
    build = f"{name} {path}"
    return {tuple(g["functions"]): g["bytes"][build] for g in BASELINE["groups"] if build in g["bytes"]}


@cache
def measured(name, path, sets=()):
    """The deepest stack of each function."""
    profile = profiles.named(name)
    usual = profile.config.accelerated if path == "hw" else calls.first_of_each_scheme(SETS.values())
    deepest = {}
    for row in calls.measure(profile, {path: [SETS[s] for s in sets] or usual}, PATIENCE):
        if (row["path"] or "hw") == path:
            deepest[row["function"]] = max(row["stack_bytes"], deepest.get(row["function"], 0))
    return deepest


def require(right, problem):
    """The figures are those of one compiler."""
    version = BASELINE["compiler"]
    if right or tools.run([firmware.compiler(), "-dumpversion"]).startswith(version):
        assert right, f"{problem}; the figures of `litepqc bench --calls` belong in stack.json"
    else:
        warnings.warn(f"with a compiler that is not GCC {version}, {problem}", stacklevel=1)


def test_every_public_function_is_measured_and_recorded():
    header = (firmware.SOURCES / "include/litepqc.h").read_text()
    declared = set(re.findall(r"^\w[\w *]*\b(pqc_\w+)\(", header, re.MULTILINE))
    assert set(re.findall(r"(?:CALL|QUERY)\((pqc_\w+),", calls.SOURCE.read_text())) == declared
    groups = [*recorded("default", "hw"), *recorded("nist", "cpu")]
    assert {function for functions in groups for function in functions} == declared


def test_only_the_self_test_takes_a_kibibyte():
    """docs/programming.md promises that."""
    deep = [group["functions"] for group in BASELINE["groups"] if max(group["bytes"].values()) >= 1024]
    assert deep == [["pqc_selftest"]]


@pytest.mark.parametrize(
    ("name", "path", "sets"),
    [("default", "hw", ()), ("default", "cpu", ("mlkem512",)), *(slow(*b, ()) for b in BUILDS[1:])],
)
def test_no_call_has_grown(name, path, sets):
    limits = {f: limit for functions, limit in recorded(name, path).items() for f in functions}
    grown = {f: depth for f, depth in measured(name, path, sets).items() if depth > limits[f]}
    require(not grown, f"these take more than is recorded: {grown}")


@pytest.mark.full
@pytest.mark.parametrize("build", BUILDS, ids="-".join)
def test_the_recorded_figures_are_the_measured_ones(build):
    deepest, baseline = measured(*build, ()), recorded(*build)
    right = {functions: max(deepest.get(f, 0) for f in functions) for functions in baseline}
    require(baseline == right, f"the baseline should have {right}")


@pytest.mark.full
@pytest.mark.parametrize("path", ["hw", "cpu"])
def test_no_signature_function_takes_more_than_is_recorded(path):
    baseline = recorded("nist", path)
    rows = calls.measure(profiles.named("nist"), {path: []}, PATIENCE, {path: [SIGNATURE_SETS["mldsa44"]]})
    deepest = {row["function"]: row["stack_bytes"] for row in rows}
    grown = {f: deepest[f] for functions, limit in baseline.items() for f in functions if deepest[f] > limit}
    require(not grown, f"these take more than is recorded: {grown}")
