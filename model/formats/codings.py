"""Codings: the ways a polynomial is written as bytes.

Every coding packs one field per coefficient, least significant bit first. An exact coding stores the residue
itself. A lossy one scales it, and each of its two directions is a multiplication, an addition and a shift, so
neither gateware nor firmware divides.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from litepqc.model.rings import Poly, Ring


def pack(fields: Sequence[int], bits: int) -> bytes:
    return sum(y << (i * bits) for i, y in enumerate(fields)).to_bytes(len(fields) * bits // 8, "little")


def unpack(data: bytes, bits: int) -> list[int]:
    value = int.from_bytes(data, "little")
    return [(value >> i) & ((1 << bits) - 1) for i in range(0, 8 * len(data) - bits + 1, bits)]


@dataclass(frozen=True)
class Scale:
    """x -> (x * factor + bias) >> shift."""

    factor: int
    bias: int
    shift: int

    def __call__(self, x: int) -> int:
        return (x * self.factor + self.bias) >> self.shift

    def with_shift(self, shift: int) -> "Scale":
        """The same function with a larger shift, so that several can share one circuit or loop."""
        extra = shift - self.shift
        return Scale(self.factor << extra, self.bias << extra, shift)


def staircase(q: int, steps: Iterable[int], slope: Fraction) -> Scale:
    """The scale with the least shift that takes each residue to the number of `steps` that it has reached.

    A straight line that is right on both sides of each step is right everywhere, so only those are tried.
    """
    runs = pairwise([0, *(x for x in steps if x < q), q])
    wanted = [(x, y) for y, (first, end) in enumerate(runs) for x in (first, end - 1)]
    for shift in range(2 * q.bit_length() + 2):
        exact = int(slope * (1 << shift))
        for factor in (exact, exact + 1):
            least_biases = [(y << shift) - x * factor for x, y in wanted]
            if max(least_biases) - min(least_biases) < 1 << shift:
                return Scale(factor, max(least_biases), shift)
    raise ValueError(f"no line of slope {slope} has these steps")


def common_shift(scales: Iterable[Scale | None]) -> int:
    """The least shift that all of these can be given."""
    return max((scale.shift for scale in scales if scale), default=0)


@dataclass(frozen=True)
class Coding:
    """Each residue of `ring` in a field of `bits` bits. As it stands it is exact.

    name:   What C calls it, after PQC_CODING_. It differs between the codings of one ring.
    limit:  The largest magnitude of a valid coefficient, if there is one.
    """

    name: str
    ring: Ring
    bits: int
    limit: int | None = None

    @property
    def encoder(self) -> Scale | None:
        """From a residue to its field, of which the low `bits` count. None in an exact coding."""
        return None

    @property
    def decoder(self) -> Scale | None:
        """From a field to its residue. None in an exact coding."""
        return None

    @property
    def doc(self) -> str:
        bound = f", or outside -{self.limit} to {self.limit} modulo q" if self.limit else ""
        return f"The residue. Invalid if q or more{bound}."

    @property
    def size(self) -> int:
        """Bytes in one polynomial."""
        return self.ring.n * self.bits // 8

    def encode(self, *polys: Poly) -> bytes:
        values = [x for a in polys for x in a]
        if scale := self.encoder:
            values = [scale(x) for x in values]
        return pack([x % (1 << self.bits) for x in values], self.bits)

    def decode(self, data: bytes) -> Poly:
        scale = self.decoder
        return [scale(y) if scale else y % self.ring.q for y in unpack(data, self.bits)]

    def decode_vector(self, data: bytes, length: int) -> list[Poly]:
        """The first `length` polynomials in `data`."""
        return [self.decode(data[i * self.size :][: self.size]) for i in range(length)]

    def is_valid(self, data: bytes) -> bool:
        """Whether every field is below q and within the limit."""
        q = self.ring.q
        return all(y < q and min(y, q - y) <= (self.limit or q) for y in unpack(data, self.bits))


def words(ring: Ring) -> Coding:
    """Residues in the least of 2, 4 or 8 bytes. Every ring of a build has this coding."""
    return Coding("WORDS", ring, 8 * ring.word_bytes)


def packed(ring: Ring) -> Coding:
    """Residues in as many bits as q - 1 has."""
    return Coding("PACKED", ring, ring.bits)


def small(ring: Ring, limit: int) -> Coding:
    """As `packed`, for coefficients from -limit to limit."""
    return Coding(f"SMALL{limit}", ring, ring.bits, limit)


@dataclass(frozen=True)
class Nearest(Coding):
    """x -> the integer nearest to x * 2^bits / q, and back likewise: FIPS 203's Compress and Decompress.

    decodes_down:  Round down on the way back instead, which makes a message bit (q - 1)/2.
    """

    decodes_down: bool = False

    @property
    def doc(self) -> str:
        return "The residue times 2^bits / q, rounded to the nearest."

    @cached_property
    def encoder(self) -> Scale:
        q, bits = self.ring.q, self.bits
        steps = [-((q // 2 - y * q) >> bits) for y in range(1, (1 << bits) + 1)]
        return staircase(q, steps, Fraction(1 << bits, q))

    @property
    def decoder(self) -> Scale:
        return Scale(self.ring.q, 0 if self.decodes_down else 1 << (self.bits - 1), self.bits)


@dataclass(frozen=True)
class Truncated(Coding):
    """The top bits of x + offset. Unless q is a power of two, that sum must fit the width of q.

    centred:  Decode to the middle of the residues that share a field, and not to the first of them.
    """

    offset: int = 0
    centred: bool = False

    @property
    def doc(self) -> str:
        return f"The top bits of the residue plus {self.offset}."

    @property
    def encoder(self) -> Scale:
        return Scale(1, self.offset, self.ring.bits - self.bits)

    @property
    def decoder(self) -> Scale:
        step = 1 << (self.ring.bits - self.bits)
        return Scale(step, step // 2 if self.centred else 0, 0)


@dataclass(frozen=True)
class Offset(Coding):
    """How far a coefficient lies below `offset`: FIPS 204's BitPack. It has no encoder or decoder.

    most:     The largest valid field.
    modular:  Whether a residue with its top bit set stands for that less q. If not, the field holds the low bits
              of the difference, which for ML-DSA's t is the low part of Power2Round.
    """

    offset: int = 0
    most: int = 0
    modular: bool = True

    @property
    def doc(self) -> str:
        bound = f" Invalid if above {self.most}." if self.most + 1 < 1 << self.bits else ""
        return f"{self.offset} less the {'coefficient' if self.modular else 'residue'}.{bound}"

    def encode(self, *polys: Poly) -> bytes:
        wrap, top = self.ring.q if self.modular else 0, self.ring.bits - 1
        return pack(
            [(self.offset - x + wrap * (x >> top)) % (1 << self.bits) for a in polys for x in a], self.bits
        )

    def decode(self, data: bytes) -> Poly:
        return [(self.offset - y) % self.ring.q for y in unpack(data, self.bits)]

    def is_valid(self, data: bytes) -> bool:
        return all(y <= self.most for y in unpack(data, self.bits))
