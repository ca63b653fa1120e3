"""The packets of a bitstream, and the CRC with which the FPGA checks them (UG470, "Configuration Packets").

xc7frames2bit resets the CRC at the two places where Vivado has the FPGA compare it. A bitstream that was damaged
on its way, or in the flash, would then start.
"""

import struct
from collections.abc import Iterator
from functools import cache

from litepqc.toolchain.errors import BuildError

_SYNC = bytes.fromhex("aa995566")
# The padding and the pattern by which the FPGA finds the width of its configuration bus.
_PREAMBLE = bytes.fromhex("ffffffff" * 8 + "000000bb 11220044" + "ffffffff" * 2) + _SYNC

_FRAME_DATA, _COMMAND = 2, 4  # Registers.
_RESET_CRC = 7  # A command.
_WRITE = 2
_WRITE_CRC = 0x3000_0001  # The header of a packet that writes one word to the CRC register.
_CASTAGNOLI = 0x82F6_3B78


def without_header(bitstream: bytes) -> bytes:
    """What the FPGA itself reads, and so what the flash must hold. A .bit file has names and a date before it."""
    return bitstream[bitstream.index(_PREAMBLE) :]


def with_crc(bitstream: bytes) -> bytes:
    """The bitstream with a check of the CRC in the place of each reset of it that follows the frames."""
    start = bitstream.index(_SYNC) + len(_SYNC)
    words = [word for (word,) in struct.iter_unpack(">I", bitstream[start:])]
    crc, after_frames, checks = 0, False, 0
    for register, at in _writes(words):
        if register == _COMMAND and words[at] == _RESET_CRC:
            if after_frames:
                words[at - 1 : at + 1] = _WRITE_CRC, crc
                checks += 1
            crc = 0  # A check that passes leaves zero too.
        else:
            crc = _extend(crc, register, words[at])
            after_frames |= register == _FRAME_DATA
    if not checks:
        raise BuildError("xc7frames2bit left no place for a CRC in the bitstream")
    return bitstream[:start] + struct.pack(f">{len(words)}I", *words)


def _writes(words: list[int]) -> Iterator[tuple[int, int]]:
    """The register and the index of every word that is written to one."""
    at = register = 0
    while at < len(words):
        header = words[at]
        if header >> 29 == 1:
            register, count = header >> 13 & 0x1F, header & 0x7FF
        else:  # A long packet, for the register of the one before.
            count = header & 0x7FF_FFFF
        if header >> 27 & 3 == _WRITE:
            yield from ((register, index) for index in range(at + 1, at + 1 + count))
        at += 1 + count


def _extend(crc: int, register: int, word: int) -> int:
    """CRC-32C over the word's 32 bits and then the register's 5, each from its lowest bit."""
    for bits, value in ((16, word & 0xFFFF), (16, word >> 16), (5, register)):
        crc ^= value
        crc = crc >> bits ^ _remainders(bits)[crc & (1 << bits) - 1]
    return crc


@cache
def _remainders(bits: int) -> list[int]:
    table = list(range(1 << bits))
    for _ in range(bits):
        table = [value >> 1 ^ _CASTAGNOLI * (value & 1) for value in table]
    return table
