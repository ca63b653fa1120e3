"""The benchmark as text."""

from typing import Any

from litepqc.host.bench.timing import Row


def _table(title: str, names: int, heading: list[str], rows: list[list[str]]) -> str:
    """The first `names` columns are aligned left."""
    widths = [max(map(len, column)) for column in zip(heading, *rows, strict=True)]
    lines = [
        "  ".join(
            cell.ljust(width) if i < names else cell.rjust(width)
            for i, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in (heading, *rows)
    ]
    return "\n".join([title, *lines]) if rows else ""


def _cell(value: float | None, form: str = "{:,}") -> str:
    return "-" if value is None else form.format(value)


def _cycles(row: Row) -> list[str]:
    keys = ("min", "median", "max", "stack_bytes")
    cells = [_cell(row[path] and row[path][key]) for path in ("cpu", "hw") for key in keys]
    return [*cells, _cell(row["speedup"], "{:.1f}x")]


def text(report: dict[str, Any]) -> str:
    cycles = ["CPU min", "median", "max", "stack", "hw min", "median", "max", "stack", "speed-up"]
    sections = [
        f"LitePQC {report['version']} on {report['device']}, profile {report['profile']}, multiplier "
        f"{report['multiplier']}, GCC {report['compiler']}\nRuns of each operation: {report['runs']}. "
        f"One Keccak permutation on the CPU: {report['permutation_cycles']:,} cycles.",
        _table(
            "Cycles from call to return, and bytes of stack. Hashing is its share of the CPU path.",
            2,
            ["set", "operation", *cycles, "hashing"],
            [
                [row["set"], row["operation"], *_cycles(row), _cell(row["hash_share"], "{:.0%}")]
                for row in report["operations"]
            ],
        ),
        _table(
            "The polynomial product alone",
            1,
            ["ring", *cycles],
            [[row["ring"], *_cycles(row)] for row in report["products"]],
        ),
        _table(
            "Bytes of code and constants in a firmware with only this set and path",
            1,
            ["set", "CPU", "hw"],
            [[row["set"], _cell(row["cpu_bytes"]), _cell(row["hw_bytes"])] for row in report["code"]],
        ),
        _table(
            "Targets, against the worst run",
            2,
            ["target", "subject", "measured", "limit", "result"],
            [
                [
                    t["target"],
                    t["subject"],
                    f"{t['measured']:,}",
                    f"{t['limit']:,}",
                    "met" if t["met"] else "MISSED",
                ]
                for t in sorted(report["targets"], key=lambda t: t["target"])
            ],
        ),
    ]
    return "\n\n".join(filter(None, sections))
