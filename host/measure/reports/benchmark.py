"""The benchmark as text."""

from collections.abc import Mapping
from typing import Any

from litepqc.host.measure.bench.timing import Row
from litepqc.host.measure.reports.tables import Heading, table

_FIGURES: dict[str, Heading] = {
    "cpu_min": "CPU min",
    "cpu_median": "median",
    "cpu_max": "max",
    "cpu_stack_bytes": "stack",
    "hw_min": "hw min",
    "hw_median": "median",
    "hw_max": "max",
    "hw_stack_bytes": "stack",
    "speedup": ("speed-up", "{:.1f}x"),
    "hash_share": ("hashing", "{:.0%}"),
}

_MEANS = {
    key.replace("median", "mean"): "mean" if heading == "median" else heading
    for key, heading in _FIGURES.items()
}


def _section(title: str, rows: list[Row], headings: Mapping[str, Heading]) -> str:
    return f"{title}\n{table(rows, headings, markdown=False)}" if rows else ""


def _flat(row: Row) -> Row:
    """The row with each path's figures as keys of their own."""
    return row | {
        f"{path}_{key}": value for path in ("cpu", "hw") for key, value in (row[path] or {}).items()
    }


def calls(report: dict[str, Any]) -> str:
    return _section(
        f"Every public call on profile {report['profile']}: cycles from call to return, and bytes of stack",
        report["calls"],
        {"function": "function", "set": "set", "path": "path", "cycles": "cycles", "stack_bytes": "stack"},
    )


def text(report: dict[str, Any]) -> str:
    sections = [
        f"LitePQC {report['version']} on {report['device']}, profile {report['profile']}, multiplier "
        f"{report['multiplier']}, GCC {report['compiler']}\nRuns of each operation: {report['runs']}. "
        f"One Keccak permutation on the CPU: {report['permutation_cycles']:,} cycles.",
        _section(
            "Cycles from call to return, given the seed or coins, and bytes of stack. Hashing is its share "
            "of the CPU path. --calls has the plain calls.",
            [_flat(row) for row in report["operations"]],
            {"set": "set", "operation": "operation", **_FIGURES},
        ),
        _section(
            "The same for signatures of 32 bytes. sign-once takes one attempt, and each rejected attempt adds "
            "sign-retry on average. sign-mean is what a signature takes on average.",
            [_flat(row) for row in report["signatures"]],
            {"set": "set", "operation": "operation", **_MEANS},
        ),
        _section(
            "The polynomial product alone",
            [_flat(row) for row in report["products"]],
            {"ring": "ring", **_FIGURES},
        ),
        _section(
            "Bytes of code and constants in a firmware with only this set and path",
            report["code"],
            {"set": "set", "cpu_bytes": "CPU", "hw_bytes": "hw"},
        ),
        _section(
            "Targets, against the worst run" + ", or the mean of sign-retry" * bool(report["signatures"]),
            sorted(report["targets"], key=lambda row: row["target"]),
            {
                "target": "target",
                "subject": "subject",
                "measured": "measured",
                "limit": "limit",
                "met": "result",
            },
        ),
    ]
    return "\n\n".join(filter(None, sections))
