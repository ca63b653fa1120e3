"""A script that nextpnr runs before it places, to keep the CPU's blocks together with the main RAM around them.

Left to itself it scatters them over the whole chip, and a SoC's longest paths end at them.
"""

from typing import Any

_NEAREST_FIRST = ("VexRiscv.", "MainRam.", "boot_rom.")  # Parts of the cells' names.
_BLOCKS = ("RAMB18E1_RAMB18E1", "DSP48E1_DSP48E1")

# A tile of block RAM with logic on both sides, and DSPs and more block RAM close by, in nextpnr's grid.
_CENTRES = {"xc7a50t": (75, 109), "xc7a100t": (108, 109)}


def gather(context: Any, fixed: Any) -> None:
    x, y = _CENTRES[context.getChipName()]

    def distance(site: str) -> int:
        """A step to the next row takes about twice as long as one to the next column."""
        place = context.getBelLocation(site)
        return int(abs(place.x - x) + 2 * abs(place.y - y))

    for kind in _BLOCKS:
        of_kind = sorted(
            (name for name, cell in context.cells if cell.type == kind), key=lambda n: (len(n), n)
        )
        names = [name for part in _NEAREST_FIRST for name in of_kind if part in name]
        sites = (site for site in context.getBels() if context.getBelType(site) == kind) if names else ()
        for name, site in zip(names, sorted(sites, key=distance), strict=False):
            context.bindBel(site, context.cells[name], fixed)


if nextpnr := globals().get("ctx"):
    gather(nextpnr, globals()["STRENGTH_USER"])
