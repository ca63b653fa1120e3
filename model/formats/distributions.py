"""Distributions: the ways a polynomial is drawn from a stream of bytes."""

from collections.abc import Callable
from decimal import Decimal, localcontext
from enum import IntEnum
from functools import cache

from litepqc.model.formats.codings import unpack
from litepqc.model.rings import Poly, Ring


class Distribution(IntEnum):
    """The number by which a command names a distribution."""

    UNIFORM16 = 0
    UNIFORM = 1
    BINOMIAL2 = 2
    BINOMIAL3 = 3
    BINOMIAL4 = 4
    BINOMIAL5 = 5
    GAUSSIAN_S1131 = 6
    GAUSSIAN_S1218 = 7
    GAUSSIAN_SIGMA25 = 8

    @property
    def doc(self) -> str:
        if self.eta:
            return f"The ones in {self.eta} bits, less those in the next {self.eta}."
        return {
            Distribution.UNIFORM16: "16-bit words cut to the width of q. Drops values of q or more.",
            Distribution.UNIFORM: "Fields as wide as q. Drops values of q or more.",
            Distribution.GAUSSIAN_S1131: "From 64-bit words, with sigma = 11.31 / sqrt(2 pi).",
            Distribution.GAUSSIAN_S1218: "From 64-bit words, with sigma = 12.18 / sqrt(2 pi).",
            Distribution.GAUSSIAN_SIGMA25: "From 64-bit words, with sigma = 2.5.",
        }[self]

    @property
    def is_uniform(self) -> bool:
        return self.name.startswith("UNIFORM")

    @property
    def is_gaussian(self) -> bool:
        return self.name.startswith("GAUSSIAN")

    @property
    def eta(self) -> int:
        """The largest magnitude of a centred binomial distribution; 0 for the others."""
        return int(self.name[-1]) if self.name.startswith("BINOMIAL") else 0

    def drops(self, ring: Ring) -> bool:
        """Whether some candidates are rejected."""
        return self.is_uniform and ring.q != 1 << ring.bits

    def field_bits(self, ring: Ring) -> int:
        """Bits of the stream that one candidate takes."""
        if self.is_uniform:
            return 16 if self is Distribution.UNIFORM16 else ring.bits
        return GAUSSIAN_PRECISION + 1 if self.is_gaussian else 2 * self.eta


GAUSSIAN_PRECISION = 63
GAUSSIAN_TAIL = 31

_PI = Decimal("3.14159265358979323846264338327950288419716939937510582097494459")


@cache
def thresholds(distribution: Distribution, precision: int = GAUSSIAN_PRECISION) -> tuple[int, ...]:
    """A Gaussian's cumulative table: the magnitude of a sample is the number of entries below its word."""
    with localcontext(prec=60):
        twice_variance = {
            Distribution.GAUSSIAN_S1131: Decimal("11.31") ** 2 / _PI,
            Distribution.GAUSSIAN_S1218: Decimal("12.18") ** 2 / _PI,
            Distribution.GAUSSIAN_SIGMA25: 2 * Decimal("2.5") ** 2,
        }[distribution]
        weights = [(2 if k else 1) * (-k * k / twice_variance).exp() for k in range(GAUSSIAN_TAIL + 1)]
        shares = [sum(weights[: k + 1]) / sum(weights) for k in range(GAUSSIAN_TAIL)]
        return tuple(min(int(share * (1 << precision)), (1 << precision) - 1) for share in shares)


def sample(ring: Ring, distribution: Distribution, stream: Callable[[int], bytes]) -> Poly:
    """Draw a polynomial. `stream(k)` returns the next k bytes."""
    bits = distribution.field_bits(ring)
    result: Poly = []
    while len(result) < ring.n:
        for field in unpack(stream(bits), bits):
            if distribution.is_gaussian:
                magnitude = sum(field >> 1 > t for t in thresholds(distribution))
                result.append((-magnitude if field & 1 else magnitude) % ring.q)
            elif eta := distribution.eta:
                result.append(((field % (1 << eta)).bit_count() - (field >> eta).bit_count()) % ring.q)
            elif (value := field % (1 << ring.bits)) < ring.q:
                result.append(value)
    return result[: ring.n]
