"""Roundings: the ways a residue is split into a high and a low part."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from litepqc.model.formats.codings import Scale, staircase
from litepqc.model.rings import Ring


@dataclass(frozen=True)
class Rounding:
    """x = high * step + low modulo q, with low within step/2 of 0: FIPS 204's Decompose.

    name:  What C calls it. It differs between the roundings of one ring.
    step:  The standard's 2 * gamma_2. It is even, and divides q - 1.
    """

    name: str
    ring: Ring
    step: int

    @property
    def doc(self) -> str:
        return f"To the nearest of {self.steps} multiples of {self.step}."

    @property
    def steps(self) -> int:
        """How many high parts there are."""
        return (self.ring.q - 1) // self.step

    @cached_property
    def scale(self) -> Scale:
        """From a residue to its high part, except that it gives `steps` where that wraps to 0."""
        q = self.ring.q
        return staircase(q, range(self.step // 2 + 1, q, self.step), Fraction(1, self.step))

    def high(self, x: int) -> int:
        return (x + self.step // 2 - 1) // self.step % self.steps

    def low(self, x: int) -> int:
        """From 1 - step/2 to step/2, or where the high part wraps, from -step/2 to -1."""
        return self.ring.centred((x - self.high(x) * self.step) % self.ring.q)

    def use_hint(self, x: int, hint: int) -> int:
        """The high part, or with a hint its neighbour on the side of the low part. A low part of 0 is below."""
        if not hint:
            return self.high(x)
        return (self.high(x) + (1 if self.low(x) > 0 else -1)) % self.steps
