"""A vector of sparse polynomials as a list of places: FIPS 204's HintBitPack and HintBitUnpack.

The list has room for `most` places, a byte each, and is followed by the count so far after each polynomial.
"""

from itertools import accumulate, pairwise

from litepqc.model.rings import Poly

N = 256


def encode(polys: list[Poly], most: int) -> bytes:
    """Any coefficient that is not 0 is a hint. There must be at most `most`."""
    places = [bytes(i for i, x in enumerate(a) if x) for a in polys]
    return b"".join(places).ljust(most, b"\0") + bytes(accumulate(map(len, places)))


def decode(data: bytes, most: int) -> list[Poly] | None:
    """Polynomials of 0 and 1, or None unless `data` is their one encoding."""
    polys = []
    for start, end in pairwise([0, *data[most:]]):
        if not start <= end <= most or any(a >= b for a, b in pairwise(data[start:end])):
            return None
        polys.append([int(i in data[start:end]) for i in range(N)])
    return None if any(data[data[-1] : most]) else polys
