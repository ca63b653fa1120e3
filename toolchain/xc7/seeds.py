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


def in_order(entry: dict[str, Any]) -> list[int]:
    """The seeds that met an entry's target, the fastest first, then those never tried, then those that missed it."""
    return sorted(SEEDS, key=lambda seed: -entry["mhz"].get(str(seed), entry["target"]))


def best_first(profile: str, device: str, loader: bool = False) -> list[int]:
    """The seeds for a profile's SoC."""
    build = {"profile": profile, "part": "soc", "device": device, "loader": loader}
    return next((in_order(entry) for entry in recorded() if build.items() <= entry.items()), list(SEEDS))
