"""Counting a SoC's block RAM as the vendor's tool will, and saving some if the part has too little.

For a 7-series part Vivado rounds a memory's depth up to a power of two (AMD's answer record 61995), so
112 KiB costs as much as 128, unless it is built of pieces whose depths are powers of two.
"""

import re
from math import ceil
from typing import Any

from migen import Memory

from litepqc.soc import litex_private
from litepqc.soc.system import sources
from litepqc.soc.system.boot.hardware import ROM_NAME

# The widths and depths that half a block, of 18 Kb, can take. The ECP5's blocks have the same.
_SHAPES = ((1, 16384), (2, 8192), (4, 4096), (9, 2048), (18, 1024), (36, 512))
_SHALLOWEST = 256  # Anything less goes to LUT RAM, unless it asks for a block.
_SMALLEST_PIECE = 512
_ROMS = ["rom", ROM_NAME]
# A memory in Verilog that migen did not write, such as the CPU's caches.
_ASKS_FOR_A_BLOCK = re.compile(r'ram_style = "block" \*\) reg \[(\d+):0\] (\w+) \[0:(\d+)\]')
_COPIES = {"RegFilePlugin_regFile": 2}
"""Memories that are built more than once. VexRiscv reads two registers at a time, and a block that is written
through one port has only one left for reading."""


def blocks(width: int, depth: int, rounded: bool) -> float:
    """The blocks of 36 Kb that one memory takes, with its depth as it is or rounded up to a power of two."""
    if rounded:
        depth = 1 << (depth - 1).bit_length()
    return min(ceil(width / wide) * ceil(depth / deep) for wide, deep in _SHAPES) / 2


def count(soc: Any, family: str, in_pieces: bool = False) -> float:
    """The blocks of 36 Kb that a finalized SoC takes, or would after `split`.

    A ROM counts once it has its contents, since only then does LiteX shrink it.
    """
    rounded = family == "7series"
    to_split = _bus_memories(soc) if in_pieces else []
    empty_roms = [memory for memory in _memories(soc, _ROMS) if not memory.init]
    in_migen = sum(
        blocks(memory.width, memory.depth, rounded and memory not in to_split)
        for memory in litex_private.logic(soc).specials
        if isinstance(memory, Memory) and memory not in empty_roms and _takes_blocks(memory)
    )
    in_verilog = sum(
        _COPIES.get(name, 1) * blocks(int(top_bit) + 1, int(last_word) + 1, rounded)
        for source in sources.of(soc)
        for top_bit, name, last_word in _ASKS_FOR_A_BLOCK.findall(source.read_text(errors="replace"))
    )
    return in_migen + in_verilog


def split(soc: Any) -> None:
    """Rebuild the SoC's RAM and ROM of pieces whose depths are powers of two. They must have their contents.

    That puts a multiplexer behind each, so it is for a SoC that does not fit otherwise.
    """
    for memory in _bus_memories(soc):
        memory.depth = ceil(memory.depth / _SMALLEST_PIECE) * _SMALLEST_PIECE
        litex_private.split_memory(soc, memory)


def _bus_memories(soc: Any) -> list[Any]:
    return _memories(soc, [*_ROMS, "sram", "main_ram"])


def _memories(soc: Any, names: list[str]) -> list[Any]:
    return [getattr(soc, name).mem for name in names if hasattr(soc, name)]


def _takes_blocks(memory: Any) -> bool:
    return (
        memory.depth >= _SHALLOWEST
        and not any(port.async_read for port in memory.ports)
        and ("ram_style", "distributed") not in getattr(memory, "attr", ())
    )
