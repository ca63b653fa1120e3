"""Planting faults in a bitstream's frames."""

import re

from sw_tests.bitstream.decoder import database
from sw_tests.bitstream.decoder.dsps import TIED_PINS
from sw_tests.bitstream.decoder.netlist import HIGH


def flipped(frames, features):
    """A copy of the frames in which the bits that these features set, each of a tile, are inverted."""
    frames = dict(frames)
    for tile, name in features:
        segment, feature = database.feature(tile, name)
        for frame, place in feature.ones:
            address = segment.frames[frame]
            frames[address] = frames.get(address, 0) ^ 1 << segment.origin + place
    return frames


def dsp_repairs(features):
    """The features that nextpnr leaves out: each pin's constant, and for a 0 the one that turns its inverter off."""
    for tile, names in features.items():
        for name in names:
            tie = re.fullmatch(r"(DSP_\d)_([A-Z]+)(\d)\.DSP_(GND|VCC)_.", name)
            if tie and (tie[2], int(tie[3])) in TIED_PINS:
                yield tile, name
                if tie[4] == "GND":
                    yield tile, f"DSP48.{tie[1]}.ZIS_{tie[2]}_INVERTED[{tie[3]}]"


def lut_bit_behind_the_multiplier(netlist):
    """One bit of a LUT that takes the coprocessor's product, in a design whose other DSPs are the CPU's wider ones.

    It is the entry for all inputs low, of the LUT with the fewest, so that any run of the multiplier reads it.
    """
    dsps = {name: part for name, part in netlist.instances.items() if part.module == "DSP48E1"}
    narrowest = min(
        dsps, key=lambda name: len(set(re.findall(r"\w+", dsps[name].inputs["A"] + dsps[name].inputs["B"])))
    )
    product = _with_copies(netlist, {f"{narrowest}_P[{i}]" for i in range(8)})
    readers = [
        (len(set(pins)), name)
        for name, pins in netlist.lut_pins.items()
        if name.endswith("O6") and name not in product and product.intersection(pins)
    ]
    _, lut = min(readers)
    tile_name, site, letter = re.fullmatch(r"(\w+)_(SLICE._X.)_(.)O6", lut).groups()
    entry = sum(1 << i for i, pin in enumerate(netlist.lut_pins[lut]) if pin == HIGH)
    return database.tile_named(tile_name), f"{site}.{letter}LUT.INIT[{entry}]"


def _with_copies(netlist, nets):
    """These nets, and those that repeat them through flip-flops and plain wires."""
    sources = netlist.wires | {name: register.data for name, register in netlist.registers.items()}
    while copies := {name for name, source in sources.items() if source in nets} - nets:
        nets = nets | copies
    return nets
