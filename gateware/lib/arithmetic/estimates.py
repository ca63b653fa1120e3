"""Ways to estimate a quotient x / q, worked out in plain Python with their errors bounded exactly.

Each gives floor(x / q) or one more, for every x from 0 to `largest`. What is left of x is then from -q to q - 1,
and one conditional addition finishes the reduction.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count, islice
from math import floor

from litepqc.gateware.lib.arithmetic.pipeline import tiles

MOST_TERMS = 6
"""A number with more signed powers of two than this is not sparse: its adders would take too many cycles."""


def signed_powers(number: Fraction | int) -> Iterator[tuple[int, int]]:
    """(sign, exponent) of the powers of two that add up to `number`, each the nearest to what is still missing."""
    missing = Fraction(number)
    while missing:
        exponent = missing.numerator.bit_length() - missing.denominator.bit_length() + 1
        while abs(missing) <= Fraction(3, 4) * Fraction(2) ** exponent:
            exponent -= 1
        sign = 1 if missing > 0 else -1
        yield sign, exponent
        missing -= sign * Fraction(2) ** exponent


@dataclass(frozen=True)
class ByShifts:
    """The quotient is (bias + the sum of sign * (x >> shift) over `terms`) >> guard. The largest term is first."""

    q: int
    largest: int
    terms: tuple[tuple[int, int], ...]
    guard: int
    bias: int

    @property
    def luts(self) -> int:
        """About what the estimate and its product with q take: a LUT for each bit of each adder."""
        estimate = sum(self.largest.bit_length() - shift for _, shift in self.terms[1:])
        return estimate + sum(self.q.bit_length() + 1 - exponent for _, exponent in signed_powers(self.q))


def by_shifts(q: int, largest: int) -> ByShifts | None:
    """The smallest estimate by shifts and adds, or None if q or its reciprocal is not sparse."""
    if len(list(signed_powers(q))) > MOST_TERMS:
        return None
    powers, found = list(islice(signed_powers(Fraction(1, q)), MOST_TERMS)), []
    for length in range(1, len(powers) + 1):
        for guard in range(5):
            terms = tuple((sign, -exponent - guard) for sign, exponent in powers[:length])
            if terms[-1][1] >= largest.bit_length():
                continue
            # Errors are in units of the sum's last bit. The powers are not quite 1/q, which shows most at the
            # largest x; and each shift drops less than a unit, which a negative term turns into a gain.
            drift = largest * (sum(Fraction(sign, 1 << s) for sign, s in terms) - Fraction(1 << guard, q))
            below = max(Fraction(), -drift) + sum(sign > 0 for sign, _ in terms)
            above = max(Fraction(), drift) + sum(sign < 0 for sign, _ in terms)
            bias = floor(below)  # The sum is whole, so to fall short by less than a unit does no harm.
            if above + bias <= 1 << guard:
                found.append(ByShifts(q, largest, terms, guard, bias))
    return min(found, key=lambda estimate: estimate.luts, default=None)


@dataclass(frozen=True)
class ByProduct:
    """Barrett's estimate for several moduli: (x >> dropped) * reciprocal(q) / 2^fraction, rounded up.

    largest:  The largest x for each modulus.
    """

    largest: dict[int, int]
    dropped: int
    fraction: int

    def reciprocal(self, q: int) -> int:
        return (1 << self.dropped + self.fraction) // q

    def shortfall(self, q: int) -> Fraction:
        """How far below x / q the estimate can be before it is rounded: both factors are rounded down."""
        reciprocal = Fraction(self.reciprocal(q), 1 << self.dropped + self.fraction)
        return Fraction(1 << self.dropped, q) + self.largest[q] * (Fraction(1, q) - reciprocal)

    @property
    def dsps(self) -> int:
        """The DSP blocks that the estimate and its product with q take."""
        width = max(self.largest).bit_length() + 1
        kept = max(self.largest.values()).bit_length() - self.dropped
        narrow, wide = sorted((kept, self.reciprocal(min(self.largest)).bit_length()))
        chains = tiles(wide, narrow, self.fraction + width) + tiles(width, width, width)
        return sum(len(chain) for chain in chains)


def by_product(moduli: Sequence[int], largest: Sequence[int]) -> ByProduct:
    """The estimate in the fewest DSP blocks that falls short by less than one for each modulus."""

    def shortest(dropped: int) -> ByProduct:
        estimates = (ByProduct(dict(zip(moduli, largest, strict=True)), dropped, bits) for bits in count(1))
        return next(e for e in estimates if all(e.shortfall(q) < 1 for q in moduli))

    most = min(moduli).bit_length() - 1
    return min((shortest(most - k) for k in range(3)), key=lambda e: (e.dsps, e.fraction))
