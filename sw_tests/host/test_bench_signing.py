"""How the benchmark times signatures, on a console whose costs the test sets."""

import pytest

from litepqc.host.commands import bench
from litepqc.host.errors import Failure
from litepqc.host.measure.bench import signing, targets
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
        "sign-mean": 5250,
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
    assert "5,250" in benchmark.text(report | {"device": "a board", "code": [], "targets": []})


@pytest.mark.parametrize(
    ("butterflies", "verdicts"),
    [(4, {"goal": [False, True]}), (8, {"goal": [False, True], "peer": [False, False]})],
)
def test_the_worst_run_is_judged_but_for_the_average_attempt(butterflies, verdicts):
    hw = {"mean": 9_000, "max": 16_001}
    rows = [
        {"set": "mldsa44", "operation": f"sign-{o}", "cpu": None, "hw": hw} for o in ("once", "retry", "mean")
    ]
    report = {"profile": "nist", "permutation_cycles": 1, "operations": [], "signatures": rows}
    judged = {}
    for row in targets.judge(report, butterflies):
        judged.setdefault(row["target"], []).append(row["met"])
    assert judged == {"baseline": [True]} | verdicts


def test_all_brings_the_signature_sets_only_of_a_build_that_has_them():
    every, kems = bench._sets("all"), [SETS["mlkem512"], SETS["mlkem768"]]
    assert every == bench._spelt_out(every, kems) == list(SETS.values())
    assert bench._spelt_out(every, [*kems, SMALLEST]) == [*kems, SMALLEST]
