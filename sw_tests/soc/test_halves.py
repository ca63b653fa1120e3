"""A wide RAMB36 as two RAMB18s. test_routing.py routes one."""

import json

import pytest

from litepqc.toolchain.xc7.halves import without_wide_ramb36

ADDRESS = list(range(100, 110))


def rewritten(mode="TDP", width=36):
    widths = {"READ_WIDTH_A": 0, "READ_WIDTH_B": width, "WRITE_WIDTH_A": width, "WRITE_WIDTH_B": 0}
    cell = {
        "type": "RAMB36E1",
        "parameters": {"RAM_MODE": mode, **{name: f"{bits:032b}" for name, bits in widths.items()}},
        "connections": {
            "ADDRARDADDR": [*"00000", *ADDRESS, "1"],
            "DIADI": list(range(200, 232)),
            "DOPBDOP": [300, 301, 302, 303],
            "WEA": [400, 401, 402, 403],
            "ENBWREN": [500],
        },
    }
    text = without_wide_ramb36(json.dumps({"modules": {"top": {"cells": {"ram": cell}}}}))
    return json.loads(text)["modules"]["top"]["cells"]


def test_the_halves_share_the_address_and_part_the_bytes():
    low, high = rewritten().values()
    assert low["type"] == high["type"] == "RAMB18E1"
    assert int(low["parameters"]["READ_WIDTH_B"], 2) == 18
    shared = {"ADDRARDADDR": [*"0000", *ADDRESS], "ENBWREN": [500]}
    assert low["connections"] == shared | {
        "DIADI": list(range(200, 216)),
        "DOPBDOP": [300, 301],
        "WEA": [400, 401],
    }
    assert high["connections"] == shared | {
        "DIADI": list(range(216, 232)),
        "DOPBDOP": [302, 303],
        "WEA": [402, 403],
    }


@pytest.mark.parametrize(("mode", "width"), [("TDP", 9), ("SDP", 36)])
def test_other_shapes_stay_whole(mode, width):
    assert [cell["type"] for cell in rewritten(mode, width).values()] == ["RAMB36E1"]
