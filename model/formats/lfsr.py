"""The lightweight paper's random bits: an LFSR. It keeps no secret, and exists to reproduce that paper."""

from collections.abc import Iterator
from itertools import islice

from litepqc.model.formats.distributions import Distribution, Gaussian
from litepqc.model.rings import Poly

BITS = 40
"""The length of the register, and the precision of the Gaussian table that goes with it."""

TAPS = (0, 3, 4, 5)
"""x^40 + x^5 + x^4 + x^3 + 1: bit i + 40 of the sequence is the sum of bits i + tap."""

LEAP = BITS + 1
"""Bits in a word: a sign and a magnitude. Words that overlapped would give correlated samples."""

SEED_BYTES = 8
"""What a `sample` command takes. The first BITS bits of it start the sequence."""


def words(seed: bytes) -> Iterator[int]:
    bits = int.from_bytes(seed, "little") % (1 << BITS)
    while True:
        for i in range(LEAP):
            bits |= sum(bits >> (i + tap) & 1 for tap in TAPS) % 2 << (i + BITS)
        yield bits % (1 << LEAP)
        bits >>= LEAP


def sample(distribution: Distribution, seed: bytes) -> Poly:
    """A Gaussian or uniform polynomial, from one word per candidate."""
    ring = distribution.ring
    if isinstance(distribution, Gaussian):
        table = distribution.thresholds(BITS)
        return [
            (-1) ** (w & 1) * sum(w >> 1 > t for t in table) % ring.q for w in islice(words(seed), ring.n)
        ]
    kept = (x for x in map(distribution.value, words(seed)) if x is not None)
    return list(islice(kept, ring.n))
