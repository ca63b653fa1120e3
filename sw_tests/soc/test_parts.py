"""`make test-full-NAME`, for every name, runs each test of `make test-full` once."""

import re
import subprocess
import sys

import pytest

from sw_tests.soc.support import ROOT
from sw_tests.support.parts import PARTS, claim


def collected(*arguments):
    command = [sys.executable, "-m", "pytest", "--collect-only", "-q", *arguments]
    output = subprocess.check_output(command, cwd=ROOT, text=True, timeout=600)
    return [line for line in output.splitlines() if re.match(r"sw_tests/\S+::", line)]


@pytest.fixture(scope="module")
def everything():
    return collected("--full")


def test_every_pattern_claims_a_test(everything):
    """Otherwise a long test that was renamed has slipped into another part."""
    assert set(map(claim, everything)) == {(part, p) for part, patterns in PARTS.items() for p in patterns}


def test_the_option_shares_out_a_file_without_loss_or_overlap(everything):
    file = "sw_tests/gateware/test_programs.py"
    whole = [test for test in everything if test.startswith(file)]
    parts = {claim(test)[0] for test in whole}
    assert len(parts) > 1
    assert sorted(test for part in parts for test in collected(f"--part={part}", file)) == sorted(whole)


def test_the_manual_lists_every_part():
    section = (
        (ROOT / "docs/development.md").read_text().partition("## The full tests")[2].partition("\n## ")[0]
    )
    first_column = "".join(re.findall(r"(?m)^\|[^|]*", section))
    assert sorted(re.findall(r"`(.*?)`", first_column)) == sorted(PARTS)
