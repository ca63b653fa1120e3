"""Clock rates on the Artix-7, against the baseline in clocks.json.

After a deliberate change, copy into that file the `mhz` of
`litepqc synth PART --profile NAME --clock --clock-only --device DEVICE --seed SEED --json`.
"""

import pytest

from litepqc.toolchain.xc7 import seeds
from sw_tests.soc.support import synth

pytestmark = [pytest.mark.full, pytest.mark.timeout(4 * 3600)]

BASELINE = seeds.recorded()
SPREAD = 0.9  # Any change to a netlist is like another seed, and seeds differ by about a tenth.
SEEDS = (1, 2, 3)


@pytest.mark.parametrize("entry", BASELINE, ids=lambda entry: f"{entry['profile']}-{entry['part']}")
def test_the_clock_has_not_fallen_and_meets_its_target(entry):
    """`mhz` has a figure for each seed recorded. `target` is to be met by `each_seed`, or else by one."""
    floor = max(SPREAD * max(entry["mhz"].values()), entry["target"])
    best, reached = max(entry["mhz"], key=entry["mhz"].get), {}
    for seed in sorted(SEEDS, key=lambda seed: str(seed) != best):
        options = ("--clock", "--clock-only", "--device", entry["device"], "--seed", seed)
        row = synth(entry["part"], entry["profile"], *options)
        reached[seed] = row["mhz"]
        if entry["each_seed"]:
            assert row["mhz"] >= entry["target"], (seed, row["paths"][0])
        elif row["mhz"] >= floor:
            break
    assert max(reached.values()) >= floor, reached
