"""From a .bit file to the features of every tile."""

import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path

from litepqc.toolchain.bitstream import xray
from sw_tests.bitstream.decoder import database
from sw_tests.bitstream.decoder.errors import DecodeError


def read_frames(bit_file):
    """The frames by address, each as one number, and without their error-correcting codes."""
    with tempfile.TemporaryDirectory() as folder:
        listing = Path(folder, "frames")
        xray.run("bitread", database.DEVICE, "-z", "-o", listing, bit_file)
        paragraphs = [text.split() for text in listing.read_text().split(".frame")[1:]]
    return {int(address, 16): int("".join(reversed(words)), 16) for address, *words in paragraphs}


def read_features(frames):
    """The names of each tile's features. Raises DecodeError if a bit is set that belongs to none of them."""
    features, explained = defaultdict(set), defaultdict(int)
    for tile in database.tiles().values():
        for segment in tile.segments:
            for feature in _present(segment, _set_bits(segment, frames)):
                features[tile].add(feature.name)
                for frame, place in feature.ones:
                    explained[segment.frames[frame]] |= 1 << segment.origin + place
    for address, frame in frames.items():
        for place in _ones(frame & ~explained[address]):
            raise DecodeError(f"bit {place} of frame {address:#010x} is set, and belongs to no feature")
    return features


def _ones(number):
    while number:
        place = number.bit_length() - 1
        yield place
        number ^= 1 << place


def _set_bits(segment, frames):
    first, mask = segment.places.start, (1 << len(segment.places)) - 1
    return {
        (frame, first - segment.origin + place)
        for frame, address in enumerate(segment.frames)
        for place in _ones(frames.get(address, 0) >> first & mask)
    }


@cache
def _by_first_one(kind, bus):
    """An index that spares trying every feature in every tile. Those that set no bit are under None."""
    index = defaultdict(list)
    for feature in database.features(kind, bus).values():
        index[min(feature.ones, default=None)].append(feature)
    return index


def _present(segment, bits):
    index = _by_first_one(segment.kind, segment.bus)
    candidates = (feature for bit in (None, *bits) for feature in index.get(bit, ()))
    return [feature for feature in candidates if feature.ones <= bits and feature.zeros.isdisjoint(bits)]
