"""Following a wire back through the pips, to the pin that drives it."""

import re
from collections import defaultdict
from functools import cache

from sw_tests.bitstream.decoder import database
from sw_tests.bitstream.decoder.errors import DecodeError

# A whole block RAM shares its wires with its two halves, as which it is decoded.
_SECOND_NAME = "BRAM_FIFO36_"


class Routing:
    """features:   The names of each tile's features.
    is_output:  Whether a wire's name is that of an output pin, where a search ends.
    """

    def __init__(self, features, is_output):
        self._features, self._is_output = features, is_output
        self._drivers = {}
        self._closed = defaultdict(list)
        for tile, names in features.items():
            for target, source in filter(None, (database.pip(tile.kind, name) for name in names)):
                self._closed[tile, target].append(source)

    def driver(self, tile, wire):
        """The tile and the wire of the output pin that reaches this wire, or None if it floats."""
        if (tile, wire) not in self._drivers:
            node = _node(tile, wire)
            self._drivers |= dict.fromkeys(node)  # What a loop of pips would find.
            self._drivers |= dict.fromkeys(node, self._node_driver(node))
        return self._drivers[tile, wire]

    def _node_driver(self, node):
        for tile, wire in node:
            if self._is_output(wire):
                return tile, wire
        sources = [(tile, source) for tile, wire in node for source in self._sources(tile, wire)]
        if len(sources) > 1:
            names = sorted(f"{tile.name}.{wire}" for tile, wire in sources)
            raise DecodeError(f"{' and '.join(names)} drive the same wire")
        return self.driver(*sources[0]) if sources else None

    def _sources(self, tile, wire):
        always, default = (database.pips_without_bits(tile.kind, sort) for sort in ("always", "default"))
        sources = self._closed.get((tile, wire)) or always.get(wire) or default.get(wire, ())
        return [
            source
            for source in sources
            if not source.startswith(_SECOND_NAME)
            and _enables(tile.kind, wire, source) <= self._features[tile]
        ]


@cache
def _enables(kind, target, source):
    """The features that power the buffer behind a pip, as Vivado's bitstreams have them."""
    if cascade := re.match("BRAM_CASCOUT_ADDR(ARD|BWR)", target):
        return {f"CASCOUT_{cascade[1]}_ACTIVE"}
    if spine := re.match(r"CLK_BUFG_REBUF_R_CK_(GCLK\d+)", target):
        return {f"{spine[1]}_ENABLE_ABOVE", f"{spine[1]}_ENABLE_BELOW"}
    if "CLK" in kind:
        names = {f"ENABLE_BUFFER.{source}", f"{source}_ACTIVE", f"{source}_USED"}
        return names & database.features(kind.removesuffix("_BOT_UTURN"), "CLB_IO_CLK").keys()
    return set()


def _node(tile, wire):
    """All the wires that are one piece of metal with this one. Each tile that it crosses has a name for it."""
    grid, continuations = database.tiles(), database.continuations()
    node, frontier = {(tile, wire)}, [(tile, wire)]
    while frontier:
        tile, wire = frontier.pop()
        for dx, dy, kind, other_wire in continuations.get((tile.kind, wire), ()):
            other = grid.get((tile.x + dx, tile.y + dy))
            if other and other.kind == kind and (other, other_wire) not in node:
                node.add((other, other_wire))
                frontier.append((other, other_wire))
    return node
