"""The check that the FASM wires every pin to the driver that it has in nextpnr's netlist.

Each input is followed back through the switches that the FASM turns on and the metal that the database describes.
An input with no route often reads as 1, so it is not enough that something drives it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from litepqc.toolchain.bitstream import database, slices
from litepqc.toolchain.bitstream.cells import HIGH, LOW, Cell, Cells, Net
from litepqc.toolchain.bitstream.database import Die, Wire
from litepqc.toolchain.bitstream.fasm import Fasm

_CONSTANT_WIRES = {
    **dict.fromkeys((LOW, "GND_WIRE", "DSP_GND_L", "DSP_GND_R"), LOW),
    **dict.fromkeys((HIGH, "VCC_WIRE", "DSP_VCC_L", "DSP_VCC_R"), HIGH),
}
# The pins of a pad's buffers that face the fabric, with the site's names for them.
_BUFFER_PINS = {("INBUF_EN", "OUT"): "I", ("OUTBUF", "IN"): "O", ("OUTBUF", "TRI"): "T"}


def faults(fasm: Fasm, placed: Cells, die: Die) -> Iterator[str]:
    fabric = _Fabric(fasm, placed, die)
    for cell in placed.cells.values():
        for pin, net in cell.inputs.items():
            if wire := _wire_at(cell, pin, die):
                found = fabric.nets_on(wire)
                if found != {net}:
                    problem = "has a wrong driver" if found else "is not driven"
                    yield f"the pin {pin} of the {cell.kind} {cell.name} in {wire[0]} {problem}"


def _wire_at(cell: Cell, pin: str, die: Die) -> Wire | None:
    """The wire at a cell's pin, unless that is the package's own pin."""
    grid, site, part = cell.place
    tile = die.tile_at[grid]
    if site == "RAMB18_X0Y0":  # The database names this half's pins as a FIFO's, but its wires as a RAM's.
        return tile, f"BRAM_FIFO18_{pin}"
    if site.startswith("IOB"):
        pin = _BUFFER_PINS.get((part.partition(".")[2], pin), "")
    elif site.startswith("SLICE"):
        pin = slices.wire_at(part, pin)
    return (tile, _in_site(die.kind(tile), site, pin)) if pin else None


def _in_site(kind: str, site: str, name: str) -> str:
    """The tile's name for a site's pin, or a name of our own for a wire inside the site."""
    return name if name in (LOW, HIGH) else database.sites(kind)[site].get(name, f"{site}.{name}")


@cache
def _bitless(kind: str, when: str) -> dict[str, list[str]]:
    sources = defaultdict(list)
    for switch, conducts in database.bitless_switches(kind).items():
        if conducts == when:
            wire, source = switch.split(".")
            sources[wire].append(source)
    return sources


class _Fabric:
    """The FPGA's wires, as the FASM connects them."""

    def __init__(self, fasm: Fasm, placed: Cells, die: Die) -> None:
        self._die = die
        self._known: dict[Wire, set[Net]] = {}
        self._outputs = {
            _wire_at(cell, pin, die): net
            for cell in placed.cells.values()
            for pin, net in cell.outputs.items()
        }
        self._sources: defaultdict[Wire, list[str]] = defaultdict(list)
        for tile, features in fasm.items():
            if tile in die.tiles:
                for wire, source in self._switches(tile, features):
                    self._sources[tile, wire].append(source)

    def _switches(self, tile: str, features: dict[str, int]) -> Iterator[tuple[str, str]]:
        kind = self._die.kind(tile)
        for feature in features:
            if passing := re.fullmatch(r"ILOGIC_Y(\d)\.ZINV_D", feature):  # An input passes its register by.
                index = "0" if kind.endswith("_SING") else passing[1]
                yield f"IOI_ILOGIC{index}_O", f"{kind[0]}IOI_ILOGIC{index}_D"
            elif feature.count(".") == 1:  # A setting can look like a switch, but names no wire.
                wire, source = feature.split(".")
                yield wire, source
        if kind.startswith("CLB"):
            for site in database.sites(kind):
                for wire, source in self._slice(tile, site, features):
                    yield _in_site(kind, site, wire), _in_site(kind, site, source)

    def _slice(self, tile: str, site: str, features: dict[str, int]) -> Iterator[tuple[str, str]]:
        prefix = slices.prefix(tile, site)
        own = {
            name.removeprefix(prefix): value for name, value in features.items() if name.startswith(prefix)
        }
        empty = "".join(x for x in slices.LETTERS if (tile, f"{site}.{x}O6") not in self._outputs)
        return slices.connections(own, empty)

    def nets_on(self, wire: Wire) -> set[Net]:
        """The nets whose drivers reach this wire."""
        if wire not in self._known:
            node = self._die.node(wire)
            nets: set[Net] = set()
            self._known |= dict.fromkeys(node, nets)  # Before it is filled, so that a loop ends.
            nets.update(self._driving(node))
        return self._known[wire]

    def _driving(self, node: list[Wire]) -> Iterator[Net]:
        sources, defaults = [], []
        for tile, name in node:
            if (net := _CONSTANT_WIRES.get(name, self._outputs.get((tile, name)))) is not None:
                yield net
                return
            kind = self._die.kind(tile)
            switched = [*self._sources.get((tile, name), ()), *_bitless(kind, "always").get(name, ())]
            sources += [(tile, source) for source in switched]
            defaults += [(tile, source) for source in _bitless(kind, "default").get(name, ())]
        for source in sources or defaults:
            yield from self.nets_on(source)
