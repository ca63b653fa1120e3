"""`litepqc reproduce`: each published design's cycles beside ours."""

import argparse
from pathlib import Path

from litepqc.host.device import waveform
from litepqc.host.engines import cycles
from litepqc.host.engines.designs import DESIGNS, Design
from litepqc.host.engines.measurements import Row
from litepqc.host.reports import results, tables

_TITLES = {
    "design": "Design",
    "ring": "Ring",
    "operation": "Operation",
    "published": "Paper",
    "cycles": "Ours",
    "ratio": "Ratio",
    "utilisation": "Utilisation",
    "limit": "Limit",
    "met": "Result",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("filters", nargs="*", metavar="DESIGN", help=results.FILTER_HELP)
    waveform.add_argument(parser, "one design")
    results.add_formats(parser)


def rows(design: Design, trace: Path | None = None) -> list[Row]:
    figures, config, ring = cycles.measure(design, trace), design.config, design.config.rings[0]
    # Three transforms of n/2 multiplications a level, and the pointwise product.
    multiplications = 3 * ring.n // 2 * (ring.n.bit_length() - 1) + ring.n
    utilisation = round(multiplications / config.butterflies / figures.get("product", 1), 3)
    return [
        {
            "design": design.name,
            "ring": str(ring),
            "operation": operation,
            "published": design.published[operation],
            "cycles": figures[operation],
            "ratio": round(figures[operation] / design.published[operation], 3),
            "utilisation": utilisation if config.multiplier == "ntt" else None,
            "limit": design.limits[operation],
            "met": figures[operation] <= design.limits[operation],
        }
        for operation in design.operations
    ]


def run(args: argparse.Namespace) -> None:
    names = results.select(DESIGNS, args.filters, args.trace)
    found = [row for name in names for row in rows(DESIGNS[name], args.trace)]
    results.show(
        args, found, f"Cycles, core only. Every result was checked.\n\n{tables.table(found, _TITLES)}"
    )
