"""The four FIPS 202 functions, and the constants of their permutation."""

import hashlib
from collections.abc import Callable
from enum import IntEnum


class Hash(IntEnum):
    """The number by which a command names a hash function."""

    SHA3_256 = 0
    SHA3_512 = 1
    SHAKE128 = 2
    SHAKE256 = 3

    @property
    def rate(self) -> int:
        """Bytes in a block."""
        return (136, 72, 168, 136)[self]

    @property
    def is_extendable(self) -> bool:
        return self.name.startswith("SHAKE")

    @property
    def padding(self) -> int:
        """The domain bits and the first bit of padding, as the byte that follows the message."""
        return 0x1F if self.is_extendable else 0x06

    def digest(self, data: bytes, size: int) -> bytes:
        name = self.name.lower().replace("shake", "shake_")
        state = getattr(hashlib, name)(data)
        return bytes(state.digest(size) if self.is_extendable else state.digest()[:size])

    def stream(self, data: bytes) -> Callable[[int], bytes]:
        """A function that returns the next so many bytes of output."""
        output, position = b"", 0

        def read(size: int) -> bytes:
            nonlocal output, position
            position += size
            if position > len(output):
                output = self.digest(data, 2 * position)
            return output[position - size : position]

        return read


ROUNDS = 24


def round_constants() -> list[int]:
    """FIPS 202, algorithms 5 and 6."""
    constants, lfsr = [], 1
    for _ in range(ROUNDS):
        constant = 0
        for j in range(7):
            constant |= (lfsr & 1) << ((1 << j) - 1)
            lfsr = (lfsr << 1) ^ (0x171 if lfsr & 0x80 else 0)
        constants.append(constant)
    return constants


def rotations() -> list[int]:
    """FIPS 202, algorithm 2: how far lane x + 5y turns."""
    offsets, x, y = [0] * 25, 1, 0
    for t in range(24):
        offsets[x + 5 * y] = (t + 1) * (t + 2) // 2 % 64
        x, y = y, (2 * x + 3 * y) % 5
    return offsets
