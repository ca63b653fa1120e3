"""Distributions: the ways a polynomial is drawn from a stream of bytes."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal, localcontext
from functools import cache
from typing import ClassVar

from litepqc.model.formats.codings import unpack
from litepqc.model.rings import Poly, Ring

Stream = Callable[[int], bytes]
"""Returns the next so many bytes."""

GAUSSIAN_PRECISION = 63
GAUSSIAN_TAIL = 31

_PI = Decimal("3.14159265358979323846264338327950288419716939937510582097494459")


@dataclass(frozen=True)
class Distribution(ABC):
    """Cuts a stream into fields, and makes a coefficient in `ring` of each field that it does not drop.

    name:  What C calls it, after PQC_DIST_. It differs between the distributions of one ring.
    """

    name: str
    ring: Ring

    rejection_sampling: ClassVar[bool] = False
    """Whether the time may depend on which fields are dropped, which must then be no secret."""

    @property
    @abstractmethod
    def doc(self) -> str: ...

    @property
    @abstractmethod
    def field_bits(self) -> int:
        """Bits of the stream that one candidate takes."""

    @abstractmethod
    def value(self, field: int) -> int | None:
        """The coefficient, perhaps negative, or None to drop this field."""

    @property
    def drops(self) -> bool:
        """Whether some fields are dropped."""
        return False

    def sample(self, stream: Stream) -> Poly:
        result: Poly = []
        while len(result) < self.ring.n:
            values = map(self.value, unpack(stream(self.field_bits), self.field_bits))
            result += [value % self.ring.q for value in values if value is not None]
        return result[: self.ring.n]


@dataclass(frozen=True)
class Uniform(Distribution):
    """Fields that are `stride` bits apart, cut to the width of q."""

    stride: int

    rejection_sampling = True

    @property
    def doc(self) -> str:
        return f"Fields of {self.stride} bits, cut to the width of q. Drops values of q or more."

    @property
    def field_bits(self) -> int:
        return self.stride

    @property
    def drops(self) -> bool:
        return self.ring.q != 1 << self.ring.bits

    def value(self, field: int) -> int | None:
        candidate = field % (1 << self.ring.bits)
        return candidate if candidate < self.ring.q else None


@dataclass(frozen=True)
class Binomial(Distribution):
    """The centred binomial distribution on -eta to eta."""

    eta: int

    @property
    def doc(self) -> str:
        return f"The ones in {self.eta} bits, less those in the next {self.eta}."

    @property
    def field_bits(self) -> int:
        return 2 * self.eta

    def value(self, field: int) -> int:
        return (field % (1 << self.eta)).bit_count() - (field >> self.eta).bit_count()


def binomial(ring: Ring, eta: int) -> Binomial:
    return Binomial(f"BINOMIAL{eta}", ring, eta)


@dataclass(frozen=True)
class Bounded(Distribution):
    """Uniform on -eta to eta, from half bytes: FIPS 204's RejBoundedPoly."""

    eta: int

    rejection_sampling = True

    @property
    def doc(self) -> str:
        return f"{self.eta} less a field of 4 bits modulo {2 * self.eta + 1}. Drops fields of {self.kept} or more."

    @property
    def field_bits(self) -> int:
        return 4

    @property
    def drops(self) -> bool:
        return True

    @property
    def kept(self) -> int:
        """Fields below this are kept."""
        return 16 - 16 % (2 * self.eta + 1)

    def value(self, field: int) -> int | None:
        return self.eta - field % (2 * self.eta + 1) if field < self.kept else None


@dataclass(frozen=True)
class Challenge(Distribution):
    """`tau` coefficients of 1 or -1, and zeros: FIPS 204's SampleInBall. Its fields are places, not values."""

    tau: int

    rejection_sampling = True

    @property
    def doc(self) -> str:
        return f"{self.tau} coefficients of 1 or -1: 64 bits of signs, then a byte for each try at a place."

    @property
    def field_bits(self) -> int:
        return 8

    @property
    def drops(self) -> bool:
        return True

    def value(self, field: int) -> int:
        return field

    def sample(self, stream: Stream) -> Poly:
        result = [0] * self.ring.n
        for i, sign in zip(range(self.ring.n - self.tau, self.ring.n), unpack(stream(8), 1), strict=False):
            while (j := stream(1)[0]) > i:
                pass
            result[i] = result[j]
            result[j] = self.ring.q - 1 if sign else 1
        return result


@dataclass(frozen=True)
class Gaussian(Distribution):
    """A discrete Gaussian, cut at GAUSSIAN_TAIL. Bit 0 of a field is the sign, and the rest picks the magnitude.

    width:     Sigma.
    width_is_s:  Whether `width` is instead the papers' s = sigma * sqrt(2 pi).
    """

    width: Decimal
    width_is_s: bool = False

    @property
    def doc(self) -> str:
        return f"From 64-bit words, with sigma = {self.width}{' / sqrt(2 pi)' if self.width_is_s else ''}."

    @property
    def field_bits(self) -> int:
        return GAUSSIAN_PRECISION + 1

    def thresholds(self, precision: int = GAUSSIAN_PRECISION) -> tuple[int, ...]:
        """The cumulative table: the magnitude of a sample is the number of entries below its word."""
        return _thresholds(self.width, self.width_is_s, precision)

    def value(self, field: int) -> int:
        magnitude = sum(field >> 1 > threshold for threshold in self.thresholds())
        return -magnitude if field & 1 else magnitude


@cache
def _thresholds(width: Decimal, width_is_s: bool, precision: int) -> tuple[int, ...]:
    with localcontext(prec=60):
        twice_variance = width**2 / _PI if width_is_s else 2 * width**2
        weights = [(2 if k else 1) * (-k * k / twice_variance).exp() for k in range(GAUSSIAN_TAIL + 1)]
        shares = [sum(weights[: k + 1]) / sum(weights) for k in range(GAUSSIAN_TAIL)]
        return tuple(min(int(share * (1 << precision)), (1 << precision) - 1) for share in shares)
