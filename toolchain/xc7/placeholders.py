"""Fixed contents for the memories that hold software, with which a SoC is synthesised and routed.

So a route, and the seed that is known to be good for it, serves any firmware and any boot key, and no key gets into
the cache. The words are pseudo-random: Yosys can then simplify nothing, and each bit can be found again in the result.
"""

import hashlib
import re
from typing import NamedTuple

from litepqc.toolchain.errors import BuildError
from litepqc.toolchain.synthesis import Design

# How LiteX declares the main RAM, the loader's ROM and the BIOS's ROM when they have contents.
_DECLARATION = re.compile(
    r"reg \[(?P<top_bit>\d+):0\] (?P<name>MainRam|main_ram|boot_rom|rom)\[0:(?P<last_word>\d+)\];"
    r'(?=\s+initial begin\s+\$readmemh\("(?P<file>[^"]+)")'
)

# LiteX shrinks a ROM to its contents. These depths, in words, are the same for every loader and key.
_SHALLOWEST, _DEPTH_STEP = 4096, 512


class Memory(NamedTuple):
    """`real` and `placeholder` both have a word for every address."""

    file: str
    width: int
    real: list[int]
    placeholder: list[int]


def memories(design: Design) -> list[Memory]:
    """Those that `substitute` fills."""
    verilog = (text for name, text in design.items() if name.endswith(".v"))
    return [_memory(found, design) for text in verilog for found in _DECLARATION.finditer(text)]


def substitute(design: Design) -> Design:
    """The design with placeholders for its software."""

    def deepened(found: re.Match[str]) -> str:
        return f"reg [{found['top_bit']}:0] {found['name']}[0:{_depth(found) - 1}];"

    verilog = {name: _DECLARATION.sub(deepened, text) for name, text in design.items() if name.endswith(".v")}
    images = {
        memory.file: "".join(f"{word:0{memory.width // 4}x}\n" for word in memory.placeholder)
        for memory in memories(design)
    }
    return {**design, **verilog, **images}


def _depth(declared: re.Match[str]) -> int:
    steps = int(declared["last_word"]) // _DEPTH_STEP + 1
    return max(_SHALLOWEST, steps * _DEPTH_STEP)


def _memory(declared: re.Match[str], design: Design) -> Memory:
    file, width, depth = declared["file"], int(declared["top_bit"]) + 1, _depth(declared)
    real = [int(word, 16) for word in design[file].split()]
    if len(real) > depth:
        raise BuildError(f"{file} has {len(real):,} words, and its memory only {depth:,}")
    size = width // 8
    stream = hashlib.shake_128(declared["name"].encode()).digest(size * depth)
    placeholder = [int.from_bytes(stream[start : start + size]) for start in range(0, len(stream), size)]
    return Memory(file, width, real + [0] * (depth - len(real)), placeholder)
