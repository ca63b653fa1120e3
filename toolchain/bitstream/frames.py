"""Assembling FASM into the FPGA's configuration frames. Debian does not have Project X-Ray's fasm2frames."""

from collections import defaultdict
from collections.abc import Iterator

from litepqc.toolchain.bitstream import database
from litepqc.toolchain.bitstream.database import Die
from litepqc.toolchain.bitstream.fasm import Fasm, ones

WORDS = 101
"""A frame's length, in words of 32 bits."""


class Frames:
    """The bits that a design's features set or clear. `faults` names the features that could not be entered."""

    def __init__(self, fasm: Fasm, die: Die) -> None:
        self.faults: list[str] = []
        self._levels: defaultdict[int, dict[int, bool]] = defaultdict(dict)
        for tile, features in fasm.items():
            if tile in die.tiles:
                self.faults += self._enter(tile, features, die)
            else:
                self.faults.append(f"the tile {tile} is unknown")

    def _enter(self, tile: str, features: dict[str, int], die: Die) -> Iterator[str]:
        places = die.tiles[tile]["bits"]
        # A tile at the end of a column is half of an ordinary one, whose features it borrows.
        alias = places.get("CLB_IO_CLK", {}).get("alias", {"type": die.kind(tile), "start_offset": 0})
        known = database.features(alias["type"])
        starts = {
            bus: (int(place["baseaddr"], 16), 32 * (place["offset"] - alias["start_offset"]))
            for bus, place in places.items()
        }
        for name, value in features.items():
            if any(name in database.bitless_switches(kind) for kind in (die.kind(tile), alias["type"])):
                continue
            for index in ones(value):
                feature = known.get((name, index))
                if not feature or feature.bus not in starts:
                    yield f"the feature {tile}.{name} is unknown"
                    break
                if not self._set(feature.bits, *starts[feature.bus]):
                    yield f"the feature {tile}.{name} contradicts another, or lies outside its frame"
                    break

    def _set(self, bits: list[database.Bit], first_frame: int, first_position: int) -> bool:
        for frame, position, level in bits:
            position += first_position
            earlier = self._levels[first_frame + frame].setdefault(position, level)
            if earlier != level or not 0 <= position < 32 * WORDS:
                return False
        return True

    def text(self) -> str:
        """In the form that xc7frames2bit reads: a line for each frame, with its address and its words."""
        lines = []
        for address, levels in sorted(self._levels.items()):
            words = [0] * WORDS
            for position, level in levels.items():
                words[position // 32] |= level << position % 32
            lines.append(f"{address:#010x} {','.join(f'{word:#010x}' for word in words)}\n")
        return "".join(lines)
