"""Codings: the ways a polynomial is written as bytes.

Every coding packs one field per coefficient, least significant bit first. An exact coding stores the residue
itself. A lossy one scales it, and each of its two directions is a multiplication, an addition and a shift, so
neither gateware nor firmware divides.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from litepqc.model.rings import MLKEM, SABER, Poly, Ring


class Coding(IntEnum):
    """The number by which a command names a coding. What it means in a ring is its `layout`."""

    WORDS = 0
    PACKED = 1
    MESSAGE = 2
    SMALL3 = 3
    SMALL4 = 4
    SMALL5 = 5
    SMALL31 = 6
    ROUND3 = 7
    ROUND4 = 8
    ROUND5 = 9
    ROUND6 = 10
    ROUND10 = 11
    ROUND11 = 12

    @property
    def doc(self) -> str:
        number = self.name.lstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ")
        return {
            "WORDS": "The residue, in the least of 2, 4 or 8 bytes. Invalid if q or more.",
            "PACKED": "The residue, in as many bits as q - 1 has. Invalid if q or more.",
            "MESSAGE": "One bit: whether the residue is nearer to q/2 than to 0.",
            "SMALL": f"As `PACKED`, and also invalid outside -{number} to {number} modulo q.",
            "ROUND": f"The residue, rounded to {number} bits as the ring's scheme does it.",
        }[self.name.removesuffix(number)]


ENCODE_SHIFT = 25  # The least at which every rounding of every set is exact.
DECODE_SHIFT = 11  # The widest lossy field.


@dataclass(frozen=True)
class Scale:
    """x -> (x * factor + bias) >> shift, with the shift of its direction."""

    factor: int
    bias: int


@dataclass(frozen=True)
class Layout:
    """One coding in one ring.

    `limit` bounds the magnitude of a valid coefficient. `encoder` and `decoder` are None in an exact coding.
    """

    ring: Ring
    bits: int
    limit: int | None = None
    encoder: Scale | None = None
    decoder: Scale | None = None

    @property
    def size(self) -> int:
        """Bytes in one polynomial."""
        return self.ring.n * self.bits // 8

    def encode(self, a: Poly) -> bytes:
        if scale := self.encoder:
            a = [((x * scale.factor + scale.bias) >> ENCODE_SHIFT) % (1 << self.bits) for x in a]
        return pack(a, self.bits)

    def decode(self, data: bytes) -> Poly:
        fields = unpack(data, self.bits)
        if scale := self.decoder:
            return [(y * scale.factor + scale.bias) >> DECODE_SHIFT for y in fields]
        return [y % self.ring.q for y in fields]

    def is_valid(self, data: bytes) -> bool:
        """Whether every field is below q and within the limit."""
        q = self.ring.q
        return all(y < q and min(y, q - y) <= (self.limit or q) for y in unpack(data, self.bits))


def pack(fields: Sequence[int], bits: int) -> bytes:
    return sum(y << (i * bits) for i, y in enumerate(fields)).to_bytes(len(fields) * bits // 8, "little")


def unpack(data: bytes, bits: int) -> list[int]:
    value = int.from_bytes(data, "little")
    return [(value >> i) & ((1 << bits) - 1) for i in range(0, 8 * len(data) - bits + 1, bits)]


def _nearest(ring: Ring, bits: int) -> Scale:
    """x -> the integer nearest to x * 2^bits / q, with the least bias that is right for every residue."""
    q = ring.q
    factor = ((1 << (bits + ENCODE_SHIFT)) + q // 2) // q
    shortfalls = [((((x << bits) + q // 2) // q) << ENCODE_SHIFT) - x * factor for x in range(q)]
    if max(shortfalls) - min(shortfalls) >> ENCODE_SHIFT:
        raise ValueError(f"rounding ring {ring} to {bits} bits needs a shift above {ENCODE_SHIFT}")
    return Scale(factor, max(shortfalls))


def _saber(bits: int) -> Layout:
    """Saber's roundings. Its values modulo 2^10 are held as the top bits of residues modulo 2^13.

    The constants of the scheme ride in the biases: 4 for a vector, 4 * 8 for the ciphertext's last part, which
    decodes to the middle of its interval, and 260 * 8 for the message.
    """
    drop = SABER.bits - bits
    offset, middle = {10: (4, 0), 1: (260 * 8, 0)}.get(bits, (4 * 8, 1 << (drop - 1)))
    encoder = Scale(1 << (ENCODE_SHIFT - drop), offset << (ENCODE_SHIFT - drop))
    return Layout(SABER, bits, None, encoder, Scale(1 << (DECODE_SHIFT + drop), middle << DECODE_SHIFT))


@cache
def layout(ring: Ring, coding: Coding) -> Layout:
    if coding is Coding.WORDS:
        return Layout(ring, 8 * ring.word_bytes)
    if coding is Coding.PACKED:
        return Layout(ring, ring.bits)
    if coding.name.startswith("SMALL"):
        return Layout(ring, ring.bits, limit=int(coding.name.removeprefix("SMALL")))
    bits = 1 if coding is Coding.MESSAGE else int(coding.name.removeprefix("ROUND"))
    if ring == SABER:
        return _saber(bits)
    # A message bit is (q + 1)/2 in FIPS 203, and (q - 1)/2 in the R-LWE scheme.
    rounding = 0 if coding is Coding.MESSAGE and ring != MLKEM else 1 << (DECODE_SHIFT - 1)
    return Layout(ring, bits, None, _nearest(ring, bits), Scale(ring.q << (DECODE_SHIFT - bits), rounding))
