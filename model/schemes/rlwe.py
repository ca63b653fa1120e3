"""R-LWE encryption: the reference for the firmware, which does not check its inputs, and its failure rate."""

from collections.abc import Callable
from decimal import MAX_EMAX, MAX_PREC, Decimal, localcontext
from functools import cache
from itertools import pairwise

from litepqc.model.formats import lfsr
from litepqc.model.formats.codings import Coding, layout
from litepqc.model.formats.distributions import GAUSSIAN_PRECISION, Distribution, sample, thresholds
from litepqc.model.hashes import Hash
from litepqc.model.rings import Poly
from litepqc.model.sets import SEED_BYTES, RlweSet


def _sample(s: RlweSet, d: Distribution, stream: Callable[[int], bytes], insecure_lfsr: bool) -> Poly:
    return lfsr.sample(s.ring, d, stream(lfsr.SEED_BYTES)) if insecure_lfsr else sample(s.ring, d, stream)


def _uniform(s: RlweSet, rho: bytes, insecure_lfsr: bool) -> Poly:
    return _sample(s, Distribution.UNIFORM16, Hash.SHAKE128.stream(rho), insecure_lfsr)


def _noise(s: RlweSet, seed: bytes, nonce: int, insecure_lfsr: bool) -> Poly:
    return _sample(s, s.noise, Hash.SHAKE256.stream(seed + bytes([nonce])), insecure_lfsr)


def keygen(s: RlweSet, seed: bytes, insecure_lfsr: bool = False) -> tuple[bytes, bytes]:
    """The public and the secret key."""
    ring, packed = s.ring, layout(s.ring, Coding.PACKED)
    digest = Hash.SHA3_512.digest(seed + bytes([s.id]), 2 * SEED_BYTES)
    rho, noise = digest[:SEED_BYTES], digest[SEED_BYTES:]
    r1, r2 = (_noise(s, noise, nonce, insecure_lfsr) for nonce in (0, 1))
    p = ring.sub(r1, ring.mul(_uniform(s, rho, insecure_lfsr), r2))
    return packed.encode(p) + rho, packed.encode(r2)


def encrypt(s: RlweSet, pk: bytes, msg: bytes, coins: bytes, insecure_lfsr: bool = False) -> bytes:
    ring, packed = s.ring, layout(s.ring, Coding.PACKED)
    p, a = packed.decode(pk[: packed.size]), _uniform(s, pk[packed.size :], insecure_lfsr)
    e1, e2, e3 = (_noise(s, coins, nonce, insecure_lfsr) for nonce in (2, 3, 4))
    c1 = ring.add(ring.mul(a, e1), e2)
    c2 = ring.add(ring.add(ring.mul(p, e1), e3), layout(ring, Coding.MESSAGE).decode(msg))
    return packed.encode(c1) + packed.encode(c2)


def decrypt(s: RlweSet, sk: bytes, ct: bytes) -> bytes:
    ring, packed = s.ring, layout(s.ring, Coding.PACKED)
    c1, c2 = packed.decode(ct[: packed.size]), packed.decode(ct[packed.size :])
    return layout(ring, Coding.MESSAGE).encode(ring.add(ring.mul(c1, packed.decode(sk)), c2))


_DIGITS = 80
"""A law is the probability of each residue, as an integer with this many decimal places."""


def _convolve(a: list[int], b: list[int]) -> list[int]:
    """The law of a sum, from one product of long decimals, which `decimal` does far faster than `int`."""
    width, q = 2 * _DIGITS + 1, len(a)
    with localcontext(prec=MAX_PREC, Emax=MAX_EMAX):
        x, y = (Decimal("".join(f"{p:0{width}}" for p in law)) for law in (a, b))
        digits = str(x * y).zfill((2 * q - 1) * width)
    terms = [int(digits[i : i + width]) for i in range(0, len(digits), width)] + [0]
    return [(terms[i] + terms[q + i]) // 10**_DIGITS for i in range(q)]


@cache
def failure_rate(s: RlweSet) -> float:
    """How often a random message decrypts wrongly, at most: n times the chance for one bit.

    A bit's error, a coefficient of r1 e1 + r2 e2 + e3, is a sum of 2n products of samples and one more sample.
    """
    n, q, one = s.ring.n, s.ring.q, 10**_DIGITS
    edges = [-1, *thresholds(s.noise), (1 << GAUSSIAN_PRECISION) - 1]
    shares = [(high - low) * one >> (GAUSSIAN_PRECISION + 1) for low, high in pairwise(edges)]
    samples = [(sign * magnitude, share) for magnitude, share in enumerate(shares) for sign in (1, -1)]
    single, law = [0] * q, [0] * q
    for x, p in samples:
        single[x % q] += p
        for y, r in samples:
            law[x * y % q] += p * r // one
    for _ in range(n.bit_length()):
        law = _convolve(law, law)
    law = _convolve(law, single)
    wrong = sum(
        p for e, p in enumerate(law) for bit in (0, 1) if (q < 4 * ((e + bit * (q // 2)) % q) < 3 * q) != bit
    )
    return n * wrong / (2 * one)
