"""The rings Z_q[x]/(x^n + 1)."""

from dataclasses import dataclass

Poly = list[int]
"""A polynomial as its n coefficients, lowest degree first, each in 0..q-1."""


@dataclass(frozen=True)
class Ring:
    """Z_q[x]/(x^n + 1), with n a power of two."""

    n: int
    q: int

    def __post_init__(self) -> None:
        if self.n < 2 or self.n & (self.n - 1):
            raise ValueError(f"ring {self}: n must be a power of two")
        if not 2 <= self.q < 1 << 58:
            raise ValueError(f"ring {self}: q must be at least 2 and at most 58 bits wide")

    def __str__(self) -> str:
        return f"{self.n}:{self.q}"

    @property
    def bits(self) -> int:
        """Width of a residue."""
        return (self.q - 1).bit_length()

    @property
    def word_bytes(self) -> int:
        """The least of 2, 4 and 8 bytes that holds a residue."""
        return next(size for size in (2, 4, 8) if self.bits <= 8 * size)

    def centred(self, x: int) -> int:
        """The integer nearest to 0 that has this residue."""
        return x - self.q if 2 * x > self.q else x

    def add(self, a: Poly, b: Poly) -> Poly:
        return [(x + y) % self.q for x, y in zip(a, b, strict=True)]

    def sub(self, a: Poly, b: Poly) -> Poly:
        return [(x - y) % self.q for x, y in zip(a, b, strict=True)]

    def mul(self, a: Poly, b: Poly) -> Poly:
        """The product, by Kronecker substitution, so that it shares nothing with the transforms it checks."""
        size = (2 * self.bits + self.n.bit_length() + 7) // 8
        x, y = (int.from_bytes(b"".join(c.to_bytes(size, "little") for c in p), "little") for p in (a, b))
        raw = (x * y).to_bytes(2 * self.n * size, "little")
        full = [int.from_bytes(raw[i : i + size], "little") for i in range(0, len(raw), size)]
        return self.sub(full[: self.n], full[self.n :])


RLWE256 = Ring(256, 7681)
RLWE512 = Ring(512, 12289)
MLKEM = Ring(256, 3329)
MLDSA = Ring(256, 8380417)
SABER = Ring(256, 8192)
