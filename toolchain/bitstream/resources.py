"""The check that a design needs no more than the real part has.

The xc7a35t is the xc7a50t's die, sold with less of it promised. The database and nextpnr know only the die.
"""

from collections.abc import Iterator
from dataclasses import astuple

from litepqc.toolchain.bitstream.cells import Cells
from litepqc.toolchain.synthesis import Area

_NAMES = ("LUTs", "flip-flops", "DSPs", "block RAMs")


def occupied_luts(placed: Cells) -> int:
    """Unlike Yosys's count, this has the LUTs that nextpnr adds, and takes two that share a site as one.

    A free LUT that the router passes a wire through is routing, which the design does not need, so it is not counted.
    """
    places = (cell.place for cell in placed.cells.values())
    return len({(grid, site, part[0]) for grid, site, part in places if part.endswith("LUT")})


def faults(needed: Area, limits: Area) -> Iterator[str]:
    for name, count, limit in zip(_NAMES, astuple(needed), astuple(limits), strict=True):
        if count > limit:
            yield f"it needs {count:,g} {name}, and the part has {limit:,g}"


def describe(needed: Area, limits: Area) -> str:
    shares = zip(_NAMES, astuple(needed), astuple(limits), strict=True)
    return ", ".join(f"{count:,g} of {limit:,g} {name}" for name, count, limit in shares)
