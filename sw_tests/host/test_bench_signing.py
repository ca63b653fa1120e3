"""How the benchmark times signatures, on a console whose costs the test sets."""

import pytest

from litepqc.host.commands import bench
from litepqc.host.errors import Failure
from litepqc.host.measure.bench import plain, signing, targets
from litepqc.host.measure.bench.timing import Timer
from litepqc.host.measure.reports import benchmark
from litepqc.model.schemes.mldsa import MLDSA_SETS
from litepqc.model.sets import SETS
from sw_tests.support import native

SMALLEST = MLDSA_SETS[0]
COSTS = {"keygen": 700, "sign": 2000, "verify": 900}
RETRY = 1000


@pytest.fixture(scope="module")
def executable():
    return native.build(more=MLDSA_SETS)


class Priced:
    """Runs everything on the CPU, at the costs above. It flips a bit in the value `spoilt`."""

    def __init__(self, console, spoilt=None):
        self.console, self.spoilt = console, spoilt
        console.request("stats", on=1)

    def request(self, command, path=None, **arguments):
        reply = self.console.request(command, **arguments)
        if self.spoilt in reply.values:
            reply.values[self.spoilt] = (
                f"{int(reply.values[self.spoilt][0], 16) ^ 1:x}" + reply.values[self.spoilt][1:]
            )
        values = reply.values | {"permutations": "0"}
        cycles = COSTS.get(command, 1) + RETRY * (int(values.get("attempts", 1)) - 1)
        return type(reply)(values, cycles)


@pytest.mark.parametrize("path", ["hw", "cpu"])
def test_the_mean_follows_from_one_attempt_and_the_further_ones(console, path):
    rows = signing.rows(Timer(Priced(console), runs=1), SMALLEST, [path], 1)
    assert {row["operation"]: row[path]["mean"] for row in rows} == {
        "keygen": 700,
        "sign-once": 2000,
        "sign-retry": 1000,
        "sign-mean": 5360,
        "verify": 900,
    }


@pytest.mark.parametrize("value", ["pk", "sk", "sig", "attempts"])
def test_every_timed_output_is_checked(console, value):
    with pytest.raises(Failure, match="wrong result"):
        signing.rows(Timer(Priced(console, value), runs=1), SMALLEST, ["cpu"], 1)


def test_signatures_have_rows_of_their_own(console):
    report = bench.measure(Priced(console), [SMALLEST, SETS["mlkem512"]], "cpu", runs=1)
    assert {row["set"] for row in report["operations"]} == {"mlkem512"}
    assert [row["ring"] for row in report["products"]] == ["256:3329"]
    assert [row["operation"] for row in report["signatures"]] == list(signing.OPERATIONS)
    assert "5,360" in benchmark.text(report | {"device": "a board", "code": [], "targets": []})


def test_a_plain_signature_takes_its_first_attempt_and_the_further_ones(console):
    rows = signing.rows(Timer(Priced(console), runs=1), SMALLEST, ["hw"], 1)
    cycles = {"pqc_sign_keygen": 790, "pqc_sign_keygen_derand": 700, "pqc_verify": 900}
    runs = [
        {f: {"cycles": c, "stack_bytes": 1} for f, c in (cycles | signatures).items()}
        for signatures in (
            {"pqc_sign": 2100, "pqc_sign_derand": 2000},
            {"pqc_sign": 2300, "pqc_sign_derand": 2290},
        )
    ]
    plain.add_to_rows(SMALLEST, rows, runs, clock_hz=50_000_000)
    timed = {row["operation"]: row["plain"] for row in rows if row["plain"]}
    assert {operation: (f["microseconds"], f["randomness"]) for operation, f in timed.items()} == {
        "keygen": (15.8, 90),
        "sign-once": (44, 100),
        "sign-mean": (111.2, None),
        "verify": (18, None),
    }


@pytest.mark.parametrize(
    ("butterflies", "verdicts"), [(4, {"goal": [True]}), (8, {"goal": [False], "peer": [False, True]})]
)
def test_the_worst_run_is_judged_but_for_the_averages(butterflies, verdicts):
    hw, timed = {"mean": 8_000, "max": 16_200}, {"mean": 46_000, "max": 50_000, "randomness": None}
    rows = [
        {"set": "mldsa65", "operation": f"sign-{o}", "cpu": None, "hw": hw, "plain": timed}
        for o in ("once", "retry", "mean")
    ]
    report = {"profile": "nist", "permutation_cycles": 1, "operations": [], "signatures": rows}
    judged = {}
    for row in targets.judge(report | {"clock_hz": 100_000_000}, butterflies):
        judged.setdefault(row["target"], []).append(row["met"])
    assert judged == {"baseline": [True]} | verdicts


def test_all_brings_the_signature_sets_only_of_a_build_that_has_them():
    every, kems = bench._sets("all"), [SETS["mlkem512"], SETS["mlkem768"]]
    assert every == bench._spelt_out(every, kems) == list(SETS.values())
    assert bench._spelt_out(every, [*kems, SMALLEST]) == [*kems, SMALLEST]
