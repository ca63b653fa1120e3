"""No operation takes more cycles than baseline.json says. To write that file anew:

LITEPQC_REWRITE_BASELINE=1 .venv/bin/pytest --full sw_tests/system/test_baseline.py
"""

import json
import os
import warnings

from litepqc.host.measure.bench.timing import Timer
from litepqc.model.sets import SETS
from sw_tests.system.support import HERE, places, profile_for

BASELINE = HERE / "baseline.json"


def regressions(measured, recorded):
    return [
        f"{operation} takes {cycles} cycles, up from {recorded[operation]}"
        for operation, cycles in measured.items()
        if cycles > recorded[operation]
    ]


def test_one_cycle_more_is_a_regression():
    assert regressions({"a": 9, "b": 10, "c": 11}, dict.fromkeys("abc", 10)) == [
        "c takes 11 cycles, up from 10"
    ]


@places(SETS.values(), hw=" ".join(SETS), cpu="rlwe256 mlkem768", host=False)
def test_cycles(soc, name, where):
    console = soc(profile_for(name) if where == "hw" else "default")
    compiler = console.request("info").values["compiler"]
    replies = Timer(console, runs=1).round_trip(SETS[name], where, run=0)
    measured = {operation: r.cycles for operation, r in zip(SETS[name].operations, replies, strict=True)}
    baseline = json.loads(BASELINE.read_text())
    if os.environ.get("LITEPQC_REWRITE_BASELINE"):
        baseline |= {"compiler": compiler, f"{name} {where}": measured}
        lines = [f" {json.dumps(key)}: {json.dumps(value)}" for key, value in baseline.items()]
        BASELINE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    slower = regressions(measured, baseline[f"{name} {where}"])
    if slower and compiler != baseline["compiler"]:
        warnings.warn(f"{name} {where} with GCC {compiler}, not the baseline's: {slower}", stacklevel=1)
    else:
        assert not slower, __doc__
