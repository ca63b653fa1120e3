"""The project's targets, and whether a benchmark meets them.

The worst run counts, except for sign-retry, where the mean does. Each target is of one of these kinds:

    goal      The most cycles for an accelerated call, from the call to its return.
    baseline  The most cycles on the CPU alone. A speed-up over a slow CPU path would mean little.
    peer      The cycles of another implementation, for comparison.
    stack     The most bytes of stack for an accelerated call.
    code      The most bytes of code for a set's accelerated path.
"""

from collections.abc import Iterator
from typing import Any

from litepqc.host.measure.bench.timing import Row
from litepqc.model.sets import find

# By profile and set, for key generation, encryption or encapsulation, and decryption or decapsulation.
_GOALS = {
    "default": {
        "rlwe256": (1_600, 2_000, 1_200),
        **dict.fromkeys(("rlwe512", "rlwe512r"), (2_900, 3_500, 1_950)),
        "mlkem512": (2_200, 2_400, 3_300),
        "mlkem768": (3_200, 3_500, 4_500),
        "mlkem1024": (4_500, 4_900, 6_200),
    },
    "fast": {
        "rlwe256": (1_200, 1_400, 900),
        **dict.fromkeys(("rlwe512", "rlwe512r"), (1_900, 2_200, 1_400)),
        "mlkem512": (1_500, 1_700, 2_300),
        "mlkem768": (2_100, 2_300, 3_000),
        "mlkem1024": (2_900, 3_100, 4_000),
    },
    "saber": {"saber": (13_000, 16_500, 20_500)},
    "nist": {
        "mlkem512": (3_162, 3_486, 4_779),
        "mlkem768": (4_668, 5_097, 6_593),
        "mlkem1024": (6_388, 7_069, 8_827),
    },
}
_CPU_BASELINES = {"mlkem768": (1_596_000, 1_815_000, 2_214_000)}
_PERMUTATION_CYCLES = 20_100

# The order of the figures in the three tables below.
_SIGNING_OPERATIONS = ("keygen", "sign-once", "sign-retry", "verify")
_SIGNING_GOALS = {
    "mldsa44": (8_500, 16_000, 9_000, 10_000),
    "mldsa65": (14_000, 24_000, 13_000, 15_000),
    "mldsa87": (23_000, 36_000, 20_000, 24_000),
}
# George Mason University's Dilithium core, for a build with at least so many butterflies.
_GMU_BUTTERFLIES = 8
_GMU = {
    "mldsa44": (4_875, 10_945, 5_820, 6_582),
    "mldsa65": (8_291, 16_178, 8_110, 9_724),
    "mldsa87": (14_037, 24_358, 11_060, 14_642),
}
# mldsa-native on the same CPU; see docs/performance.md.
_MLDSA_NATIVE = {
    "mldsa44": (3_130_000, 4_440_000, 1_570_000, 3_270_000),
    "mldsa65": (5_410_000, 6_950_000, 2_160_000, 5_440_000),
}

_STACK_BYTES = 1024
_CODE_BYTES = {"mlkem768": 8 * 1024}


Limit = tuple[str, str, int, int]
"""The target, its subject, what was measured, and the limit."""


def _signing_limits(row: Row, profile: str, butterflies: int) -> Iterator[Limit]:
    name, operation = row["set"], row["operation"]
    retry = operation == "sign-retry"
    tables = [
        # A retry is only compared: mldsa-native keeps the matrix between attempts, and our RAM has no room for it.
        ("peer" if retry else "baseline", "cpu", _MLDSA_NATIVE),
        ("goal", "hw", _SIGNING_GOALS if profile == "nist" else {}),
        ("peer", "hw", _GMU if butterflies >= _GMU_BUTTERFLIES else {}),
    ]
    for target, path, limits in tables:
        if row[path] and name in limits and operation in _SIGNING_OPERATIONS:
            subject = f"{name} {operation}" + " on the CPU" * (path == "cpu")
            measured = row[path]["mean" if retry else "max"]
            yield target, subject, measured, limits[name][_SIGNING_OPERATIONS.index(operation)]


def _limits(report: dict[str, Any], butterflies: int) -> Iterator[Limit]:
    yield "baseline", "Keccak permutation", report["permutation_cycles"], _PERMUTATION_CYCLES
    for row in report["operations"]:
        name, subject = row["set"], f"{row['set']} {row['operation']}"
        i = find(name).operations.index(row["operation"])
        if row["cpu"] and name in _CPU_BASELINES:
            yield "baseline", subject, row["cpu"]["max"], _CPU_BASELINES[name][i]
        if row["hw"] and (goals := _GOALS.get(report["profile"], {}).get(name)):
            yield "goal", subject, row["hw"]["max"], goals[i]
    for row in report["signatures"]:
        yield from _signing_limits(row, report["profile"], butterflies)
    if report["profile"] in ("default", "mlkem", "saber"):
        if stacks := [row["hw"]["stack_bytes"] for row in report["operations"] if row["hw"]]:
            yield "stack", "any accelerated call", max(stacks), _STACK_BYTES
        for row in report["code"]:
            if row["hw_bytes"] and row["set"] in _CODE_BYTES:
                yield "code", f"{row['set']} accelerated", row["hw_bytes"], _CODE_BYTES[row["set"]]


def judge(report: dict[str, Any], butterflies: int = 0) -> list[Row]:
    """A row for each target that applies to the report. `butterflies` is the multiplier's width, if known."""
    return [
        {"target": target, "subject": subject, "measured": measured, "limit": limit, "met": measured <= limit}
        for target, subject, measured, limit in _limits(report, butterflies)
    ]
