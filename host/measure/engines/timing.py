"""The published designs in time: our routed clocks, and microseconds beside each paper's.

Routing takes minutes a design, so routed.json records the results. After a deliberate change, renew it with
`python -m litepqc.host.measure.engines.timing [DESIGN ...]`.
"""

import json
import sys
from pathlib import Path

from litepqc.host.measure.engines import area, cycles
from litepqc.host.measure.engines.designs import DESIGNS, Design
from litepqc.host.measure.engines.measurements import Row
from litepqc.toolchain import xc7

DEVICE = "xc7a35t"
RECORD = Path(__file__).with_name("routed.json")


def recorded() -> dict[str, Row]:
    """By design: `mhz`, the `seed` and the `target` that gave it, and `lut`. One never routed is not here."""
    record: dict[str, Row] = json.loads(RECORD.read_text())
    return record


def least_mhz(design: Design) -> float | None:
    """The clock that the design's limits ask for, outright or through the time of a product."""
    if "us" in design.limits:
        return round(cycles.measure(design)["product"] / design.limits["us"], 1)
    return design.limits.get("mhz")


def route(design: Design) -> Row | None:
    """A fresh entry for the record, or None if the design does not fit.

    It is routed for its recorded target, which may be edited first, or else for its paper's clock. The seeds are
    tried in turn until one meets that, and the best is kept.
    """
    entry = recorded().get(design.name, {"target": round(design.published["mhz"]), "seed": 1})
    seeds = sorted(xc7.seeds.SEEDS, key=lambda seed: seed != entry["seed"])
    try:
        best = xc7.close_timing(area.registered(design), design.name, DEVICE, entry["target"], seeds)
    except xc7.DoesNotFit:
        print(f"{design.name} does not fit the {DEVICE}, so it has no clock rate", file=sys.stderr)
        return None
    lut = area.resources(design)["lut"]
    return {"mhz": best.timing["mhz"], "seed": best.seed, "target": entry["target"], "lut": lut}


def _in_time(count: float, mhz: float, lut: float | None) -> Row:
    return {"mhz": round(mhz, 1), "us": round(count / mhz, 3), "lut_us": lut and round(lut * count / mhz)}


def compare(design: Design, operation: str, count: int, routed: Row | None) -> Row:
    """Time, and area times time, for an operation that takes us `count` cycles, with the paper's beside them."""
    theirs = _in_time(design.published[operation], design.paper_mhz(operation), design.published.get("lut"))
    row = {"published_device": design.device, **{f"published_{key}": value for key, value in theirs.items()}}
    if routed is None:
        return row | dict.fromkeys(
            ("device", "routed", "seed", *theirs, "least_mhz", "clock_met", "paper_wins")
        )

    ours, limit = _in_time(count, routed["mhz"], routed["lut"]), least_mhz(design)
    measures = {"us": "time", "lut_us": "area-time"}
    lost = [name for key, name in measures.items() if theirs[key] and theirs[key] < ours[key]]
    return row | {
        "device": DEVICE,
        "routed": "one stage" if design.config.multiplier == "mdf" else "whole",
        "seed": routed["seed"],
        **ours,
        "least_mhz": limit,
        "clock_met": routed["mhz"] >= limit if limit else None,
        "paper_wins": ", ".join(lost) or "neither",
    }


def renew(names: list[str]) -> None:
    for name in names:
        entry = route(DESIGNS[name])
        record = recorded() | {name: entry}
        lines = [f' "{known}": {json.dumps(record[known])}' for known in DESIGNS if record.get(known)]
        RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n")
        print(name, entry, flush=True)


if __name__ == "__main__":
    if unknown := [name for name in sys.argv[1:] if name not in DESIGNS]:
        sys.exit(f"there is no design {unknown[0]!r}; choose from {', '.join(DESIGNS)}")
    renew(sys.argv[1:] or list(DESIGNS))
