"""Putting the real contents of the RAM and the ROM in the place of the placeholders with which they were routed.

However Yosys spreads a memory over blocks, each bit of a block's word holds one bit of the memory's word at a run
of addresses. Such a column of placeholder bits is long enough to be unique, so it is simply looked for.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from litepqc.toolchain.bitstream.fasm import Fasm
from litepqc.toolchain.xc7.placeholders import Memory

_RUN = 512  # The depth of a block at its widest.
_ROW_BITS = 256
_ROWS = {"INIT": 64, "INITP": 8}  # A block's data bits and its parity bits.
_WIDTHS = (1, 2, 4, 8, 16, 32)


def replace(fasm: Fasm, memories: Sequence[Memory]) -> list[str]:
    """Change the FASM. Returns a fault for each run of bits that did not have exactly one place."""
    real, names = {}, {}
    for memory in memories:
        for (name, placeholder), (_, bits) in zip(
            _runs(memory.placeholder, memory.width), _runs(memory.real, memory.width), strict=True
        ):
            real[placeholder], names[placeholder] = bits, f"{name} in {memory.file}"

    places: Counter[str] = Counter()
    for features in fasm.values():
        for half in ("RAMB18_Y0", "RAMB18_Y1"):
            for array, count in _ROWS.items():
                rows = [f"{half}.{array}_{row:02X}" for row in range(count)]
                if rows[0] in features:
                    places.update(_replace_in_block(features, rows, real))
    return [
        f"{name} has {places[run]} places in block RAM" for run, name in names.items() if places[run] != 1
    ]


def _runs(words: Sequence[int], width: int) -> Iterator[tuple[str, str]]:
    """What each run of a column is called, and its bits as digits."""
    digits = _digits(words, width)
    for bit in range(width):
        column = digits[bit::width]
        for first in range(0, len(words), _RUN):
            yield f"bit {bit} of the words from {first}", column[first : first + _RUN]


def _digits(words: Sequence[int], width: int) -> str:
    """From the lowest bit of the first word."""
    return "".join(f"{word:0{width}b}"[::-1] for word in words)


def _replace_in_block(features: dict[str, int], rows: list[str], real: dict[str, str]) -> list[str]:
    """Returns the placeholders that these rows held."""
    old = _digits([features.get(row, 0) for row in rows], _ROW_BITS)
    new, found = list(old), []
    for width in _WIDTHS:
        for first in range(0, len(old), _RUN * width):
            for bit in range(width):
                run = slice(first + bit, first + _RUN * width, width)
                if old[run] in real:
                    new[run] = real[old[run]]
                    found.append(old[run])
    for index, row in enumerate(rows):
        features[row] = int("".join(new[index * _ROW_BITS : (index + 1) * _ROW_BITS])[::-1], 2)
    return found
