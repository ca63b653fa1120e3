"""`litepqc reproduce`: each published design's cycles and time beside ours."""

import argparse
from pathlib import Path

from litepqc.host.device import waveform
from litepqc.host.measure.engines import cycles, timing
from litepqc.host.measure.engines.designs import DESIGNS, Design
from litepqc.host.measure.engines.measurements import Row
from litepqc.host.measure.reports import results, tables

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
_TIME_TITLES: dict[str, tables.Heading] = {
    "design": "Design",
    "operation": "Operation",
    "mhz": ("MHz", "{:.1f}"),
    "us": "µs",
    "lut_us": "LUT·µs",
    "published_device": "Paper's device",
    "published_mhz": ("Paper's MHz", "{:.1f}"),
    "published_us": "Paper's µs",
    "published_lut_us": "Paper's LUT·µs",
    "paper_wins": "Paper wins in",
    "least_mhz": ("Least MHz", "{:.1f}"),
    "clock_met": "Result",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("filters", nargs="*", metavar="DESIGN", help=results.FILTER_HELP)
    parser.add_argument(
        "--route", action="store_true", help="measure the clocks afresh, which takes minutes a design"
    )
    waveform.add_argument(parser, "one design")
    results.add_formats(parser)


def rows(design: Design, routed: Row | None, trace: Path | None = None) -> list[Row]:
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
            **timing.compare(design, operation, figures[operation], routed),
        }
        for operation in design.operations
    ]


def _time_section(found: list[Row], afresh: bool) -> str:
    source = (
        "measured in this run" if afresh else "as recorded with this version; --route measures them afresh"
    )
    lines = [f"Time. Our clocks are from open tools, not Vivado, on the {timing.DEVICE}-1, {source}."]
    if any(row["routed"] == "one stage" for row in found):
        lines.append(
            "MDF does not fit that part, so its clock is that of one stage, and its time a lower bound."
        )
    if any(row["mhz"] is None for row in found):
        lines.append("A design that has not been routed has no clock.")
    # LPMA's cycles of computing are a part of its product's, and no operation of their own.
    timed = [row for row in found if row["operation"] != "computing"]
    return "\n".join([*lines, "", tables.table(timed, _TIME_TITLES)])


def run(args: argparse.Namespace) -> None:
    found = []
    for name in results.select(DESIGNS, args.filters, args.trace):
        routed = timing.route(DESIGNS[name]) if args.route else timing.recorded().get(name)
        found += rows(DESIGNS[name], routed, args.trace)
    sections = ["Cycles, core only. Every result was checked.", tables.table(found, _TITLES)]
    results.show(args, found, "\n\n".join([*sections, _time_section(found, args.route)]))
