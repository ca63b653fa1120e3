"""What the three commands share: the command line that chooses rows, and the form they are printed in."""

import argparse
import csv
import json
import sys
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from litepqc.host.engines.measurements import Row, provenance
from litepqc.host.errors import UsageError

FORMAT = 1
FILTER_HELP = "a name, its start up to a hyphen, or a pattern with * (default: all)"


def add_formats(parser: argparse.ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--json", action="store_true", help="print JSON")
    group.add_argument("--csv", action="store_true", help="print CSV")


def select(names: Iterable[str], filters: list[str], trace: Path | None = None) -> list[str]:
    names = list(names)
    hits = {f: [n for n in names if fnmatchcase(n, f) or fnmatchcase(n, f"{f}-*")] for f in filters or ["*"]}
    if missed := [f for f, found in hits.items() if not found]:
        raise UsageError(f"nothing matches {missed[0]!r}; choose from {', '.join(names)}")
    chosen = [name for name in names if any(name in found for found in hits.values())]
    if trace and len(chosen) > 1:
        raise UsageError(f"--trace records one run; name just one of {', '.join(chosen)}")
    return chosen


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "met" if value else "MISSED"
    if isinstance(value, float) and value != round(value):
        return f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"
    return "-" if value is None else value if isinstance(value, str) else f"{round(value):,}"


def table(rows: list[Row], titles: Mapping[str, str]) -> str:
    """Aligned text that is also Markdown. Columns that are empty throughout are left out."""
    columns = []
    for key, title in titles.items():
        if values := [row[key] for row in rows if row.get(key) is not None]:
            cells = [title, *(_cell(row.get(key)) for row in rows)]
            width, left = max(3, *map(len, cells)), isinstance(values[0], str)
            cells = [cell.ljust(width) if left else cell.rjust(width) for cell in cells]
            columns.append([cells[0], "-" * (width - 1) + "-:"[not left], *cells[1:]])
    return "\n".join(f"| {' | '.join(line)} |" for line in zip(*columns, strict=True))


def show(args: argparse.Namespace, rows: list[Row], text: str) -> None:
    if args.json:
        print(json.dumps({"format": FORMAT, "made_with": provenance(), "rows": rows}, indent=1))
    elif args.csv:
        lines = [row | provenance() for row in rows]
        writer = csv.DictWriter(
            sys.stdout, list(dict.fromkeys(k for line in lines for k in line)), lineterminator="\n"
        )
        writer.writeheader()
        writer.writerows(lines)
    else:
        print(text)
