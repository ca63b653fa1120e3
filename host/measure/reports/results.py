"""What `reproduce`, `sweep` and `synth` share: the command line that chooses rows, and the form they are printed in."""

import argparse
import csv
import json
import sys
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path

from litepqc.host.errors import UsageError
from litepqc.host.measure.engines.measurements import Row, provenance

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
