"""How often R-LWE encryption decrypts wrongly, from the exact law of its noise."""

from decimal import MAX_EMAX, MAX_PREC, Decimal, localcontext
from functools import cache
from itertools import pairwise

from litepqc.model.formats.distributions import GAUSSIAN_PRECISION, Gaussian

RESOLUTION = 2.0**-200
"""A smaller rate than this is lost in the rounding, and may come out as 0."""

_DIGITS = 80
_ONE = 10**_DIGITS

_Law = list[int]
"""The probabilities of -k to k, each as an integer with _DIGITS decimal places."""


def _law(outcomes: list[tuple[int, int]]) -> _Law:
    reach = max(abs(x) for x, _ in outcomes)
    law = [0] * (2 * reach + 1)
    for x, probability in outcomes:
        law[reach + x] += probability
    return law


def _sum(a: _Law, b: _Law) -> _Law:
    """The law of a sum, from one product of long decimals, which `decimal` does far faster than `int`."""
    width = 2 * _DIGITS + 1
    with localcontext(prec=MAX_PREC, Emax=MAX_EMAX):
        x, y = (Decimal("".join(f"{p:0{width}}" for p in law)) for law in (a, b))
        digits = str(x * y).zfill((len(a) + len(b) - 1) * width)
    law = [int(digits[i : i + width - _DIGITS]) for i in range(0, len(digits), width)]
    tail = next(i for i, probability in enumerate(law) if probability)
    return law[tail : len(law) - tail]


@cache
def failure_rate(noise: Gaussian) -> float:
    """How often a random message decrypts wrongly, at most: n times the chance for one bit.

    A bit's error, a coefficient of r1 e1 + r2 e2 + e3, is a sum of 2n products of samples and one more sample.
    """
    n, q = noise.ring.n, noise.ring.q
    edges = [-1, *noise.thresholds(), (1 << GAUSSIAN_PRECISION) - 1]
    shares = [(high - low) * _ONE >> (GAUSSIAN_PRECISION + 1) for low, high in pairwise(edges)]
    samples = [(sign * magnitude, share) for magnitude, share in enumerate(shares) for sign in (1, -1)]

    law = _law([(x * y, p * r // _ONE) for x, p in samples for y, r in samples])
    for _ in range(n.bit_length()):  # Each doubles the number of products.
        law = _sum(law, law)
    law = _sum(law, _law(samples))

    def decodes_wrongly(bit: int, error: int) -> bool:
        return (q < 4 * ((bit * (q // 2) + error) % q) < 3 * q) != bit

    errors = enumerate(law, start=-(len(law) // 2))
    wrong = sum(p for error, p in errors for bit in (0, 1) if decodes_wrongly(bit, error))
    return min(1.0, n * wrong / (2 * _ONE))
