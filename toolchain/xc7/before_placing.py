"""A script that nextpnr runs before it places, to keep the CPU's block RAMs and DSPs together.

Left to itself it mixes them with the main RAM's, up to half the chip apart, and the CPU's longest paths end at them.
"""

from typing import Any

_CPU = "VexRiscv."
_BLOCKS = ("RAMB18E1_RAMB18E1", "DSP48E1_DSP48E1")

# A tile of block RAM with logic on both sides, and DSPs and more block RAM close by, in nextpnr's grid.
_CENTRES = {"xc7a50t": (75, 109), "xc7a100t": (108, 109)}


def gather(context: Any, fixed: Any) -> None:
    x, y = _CENTRES[context.getChipName()]

    def distance(site: str) -> int:
        place = context.getBelLocation(site)
        return int(abs(place.x - x) + abs(place.y - y))

    for kind in _BLOCKS:
        names = sorted(name for name, cell in context.cells if cell.type == kind and _CPU in name)
        sites = (site for site in context.getBels() if context.getBelType(site) == kind) if names else ()
        for name, site in zip(names, sorted(sites, key=distance), strict=False):
            context.bindBel(site, context.cells[name], fixed)


if nextpnr := globals().get("ctx"):
    gather(nextpnr, globals()["STRENGTH_USER"])
