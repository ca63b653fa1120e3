"""Area and clock, against the Arty's budget and the baseline in area.json.

After a deliberate change, copy the figures of `litepqc synth soc --json --profile NAME` into that file.
"""

import json
from pathlib import Path

import pytest

from litepqc.host.commands import synth
from litepqc.soc.profiles import named

pytestmark = [pytest.mark.full, pytest.mark.timeout(7200)]

BASELINE = json.loads(Path(__file__).with_name("area.json").read_text())
BUDGET = {"lut": 18_700, "dsp": 80, "bram": 48}
NOISE = 1.03  # Mapping to LUTs varies by this much with the mere order of the netlist.


@pytest.mark.parametrize("name", BASELINE)
def test_the_soc_fits_the_arty_and_has_not_grown(name):
    area = synth.measure(named(name), ["soc"])["soc"]
    assert all(0 < area[key] <= limit for key, limit in BUDGET.items()), area
    assert all(area[key] <= NOISE * BASELINE[name][key] for key in ("lut", "ff")), area
    assert area["dsp"] <= BASELINE[name]["dsp"] and area["bram"] <= BASELINE[name]["bram"]


@pytest.mark.parametrize("name", ["default", "saber"])
def test_the_coprocessor_meets_its_clock(name):
    assert synth.measure(named(name), ["coprocessor"], synth.Clock())["coprocessor"]["mhz"] >= 60
