"""The seeds that a build tries, and in what order.

clocks.json records the clock that each seed has given. It is also the baseline of sw_tests/soc/test_clocks.py.
"""

import json
from pathlib import Path
from typing import Any

SEEDS = (1, 2, 3)
RECORD = Path(__file__).with_name("clocks.json")


def recorded() -> list[dict[str, Any]]:
    record: list[dict[str, Any]] = json.loads(RECORD.read_text())
    return record


def best_first(profile: str, device: str, loader: bool = False) -> list[int]:
    """For a profile's SoC: the seeds that met its target, then those never tried, then those that missed it."""
    build = {"profile": profile, "part": "soc", "device": device, "loader": loader}
    for entry in recorded():
        if build.items() <= entry.items():
            return sorted(SEEDS, key=lambda seed: -entry["mhz"].get(str(seed), entry["target"]))
    return list(SEEDS)
