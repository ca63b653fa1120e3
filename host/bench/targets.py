"""The project's targets, and whether a benchmark meets them. The worst run counts."""

from collections.abc import Iterator
from typing import Any

from litepqc.host.bench.timing import Row
from litepqc.model.sets import find

# Call to return, for a set's three operations.
_RLWE512 = {"first": (8_000, 8_000, 4_600), "tuned": (5_000, 5_500, 3_000)}
_ACCELERATED = {
    ("default", "rlwe256"): {"first": (4_500, 4_500, 2_600), "tuned": (3_000, 3_200, 1_700)},
    ("default", "rlwe512"): _RLWE512,
    ("default", "rlwe512r"): _RLWE512,
    ("default", "mlkem512"): {"first": (8_000, 10_000, 13_000), "tuned": (3_768, 5_079, 6_668)},
    ("default", "mlkem768"): {"first": (11_500, 14_000, 17_500), "tuned": (6_316, 7_925, 10_049)},
    ("default", "mlkem1024"): {"first": (17_000, 20_000, 25_000), "tuned": (9_380, 11_321, 13_908)},
    ("saber", "saber"): {"first": (18_000, 22_000, 28_000), "tuned": (13_000, 16_500, 20_500)},
}
# Ceilings for the CPU path, without which a speed-up means little.
_CPU = {"mlkem768": (1_596_000, 1_815_000, 2_214_000)}
_PERMUTATION = 20_100

_STACK_BYTES = 1024
_CODE_BYTES = {"mlkem768": 8 * 1024}


def _limits(report: dict[str, Any]) -> Iterator[tuple[str, str, int, int]]:
    yield "baseline", "Keccak permutation", report["permutation_cycles"], _PERMUTATION
    for row in report["operations"]:
        name, subject = row["set"], f"{row['set']} {row['operation']}"
        i = find(name).operations.index(row["operation"])
        if row["cpu"] and name in _CPU:
            yield "baseline", subject, row["cpu"]["max"], _CPU[name][i]
        if row["hw"]:
            for level, limits in _ACCELERATED.get((report["profile"], name), {}).items():
                yield level, subject, row["hw"]["max"], limits[i]
    if report["profile"] in ("default", "mlkem", "saber"):
        if stacks := [row["hw"]["stack_bytes"] for row in report["operations"] if row["hw"]]:
            yield "stack", "any accelerated call", max(stacks), _STACK_BYTES
        for row in report["code"]:
            if row["hw_bytes"] and row["set"] in _CODE_BYTES:
                yield "code", f"{row['set']} accelerated", row["hw_bytes"], _CODE_BYTES[row["set"]]


def judge(report: dict[str, Any]) -> list[Row]:
    return [
        {"target": target, "subject": subject, "measured": measured, "limit": limit, "met": measured <= limit}
        for target, subject, measured, limit in _limits(report)
    ]
