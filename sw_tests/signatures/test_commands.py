"""`litepqc bench` and `litepqc profile` for the sets that sign."""

import json
import re

import pytest

from litepqc.host.cli import main
from sw_tests.signatures.support import slow


@pytest.mark.parametrize(
    ("flags", "counts"),
    [
        ("--path hw --set ML-DSA-44", {"randomness": 2}),
        slow("--path hw --profile nist --set all", {"randomness": 6 + 6}),
        slow("--path hw --butterflies 8 --set mldsa44,mldsa65,mldsa87", {"randomness": 6, "peer": 12}),
        slow("--path cpu --set mldsa44,mlkem768", {"baseline": 1 + 3 + 3}),
    ],
    ids=["mldsa44", "nist", "8 butterflies", "cpu"],
)
def test_the_targets_are_met(capsys, flags, counts):
    """The goals are times, which depend on the coprocessor's clock. system/test_released_cycles.py has the cycles."""
    assert main(["bench", "--json", "--runs", "1", *flags.split()]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["profile"] == "nist" and not any("dsa" in row["set"] for row in report["operations"])
    for target, count in counts.items():
        rows = [row for row in report["targets"] if row["target"] == target]
        assert len(rows) == count and [row for row in rows if not row["met"]] == []


MATRIX_CYCLES = 16 * 5 * 24  # ML-DSA-44's entries, their blocks, and Keccak's rounds.


@pytest.fixture
def keccak(capsys):
    """The cycles for which the sponges work, in a timeline of ML-DSA-44."""

    def cycles(*words):
        assert main(["profile", "ML-DSA-44", *words]) == 0
        output = capsys.readouterr().out
        assert "on the nist profile" in output and ("the mean is 4.36" in output) == ("sign" in words)
        return sum(int(n.replace(",", "")) for n in re.findall(r"(?m)^.*Keccak.* \|.*\| *([\d,]+)", output))

    return cycles


@pytest.mark.full
def test_a_timeline_grows_by_a_matrix_with_each_attempt(keccak):
    assert keccak("verify") > MATRIX_CYCLES
    assert MATRIX_CYCLES < keccak("sign") - keccak("sign", "--attempts", "1") < 3 * MATRIX_CYCLES


@pytest.mark.full
def test_with_eight_butterflies_only_the_first_attempt_samples_the_matrix(keccak):
    first, both = (keccak("sign", "--butterflies", "8", "--attempts", n) for n in "12")
    assert 0 < both - first < MATRIX_CYCLES < first


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("demo --profile nist", 1, "R-LWE, which the console of the profile nist lacks"),
        ("profile mldsa44 encaps", 2, "choose from keygen, sign, verify"),
        ("profile mlkem768 sign", 2, "choose from keygen, encaps, decaps"),
        ("profile mldsa44 verify --attempts 2", 2, "--attempts is for sign"),
        ("profile mldsa44 sign --profile default", 2, "try --profile nist"),
        ("bench --calls --set mldsa44 --profile default", 1, "this build has no mldsa44"),
    ],
)
def test_refusals(capsys, line, status, cause):
    assert main(line.split()) == status
    assert cause in capsys.readouterr().err
