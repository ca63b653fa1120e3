"""Refusing a design that is plainly too large for its FPGA, in seconds and without synthesis.

The counts are lower bounds, so a design that passes may still not fit.
"""

from typing import Any

from migen import Constant, Memory
from migen.fhdl.visit import NodeVisitor

from litepqc.boards.board import Board
from litepqc.boards.catalogue import BOARDS
from litepqc.gateware.config import ConfigError

_NARROWEST_DSP_OPERAND = 9
_SHALLOWEST_BLOCK_RAM = 256


class _Multipliers(NodeVisitor):
    def __init__(self) -> None:
        self.seen: set[int] = set()
        self.count = 0

    def visit_Operator(self, node: Any) -> None:
        if id(node) not in self.seen:
            self.seen.add(id(node))
            self.count += node.op == "*" and all(
                not isinstance(operand, Constant) and len(operand) >= _NARROWEST_DSP_OPERAND
                for operand in node.operands
            )
            super().visit_Operator(node)


def check(soc: Any, board: Board, variant: str) -> None:
    """Raise ConfigError if a finalized SoC needs more multipliers or block RAM than the part has."""
    counter = _Multipliers()
    counter.visit(soc._fragment)
    # LiteX shrinks the ROM to the BIOS later.
    rom = soc.rom.mem if hasattr(soc, "rom") else None
    memories = [m for m in soc._fragment.specials if isinstance(m, Memory) and m is not rom]
    ram_kib = sum(m.width * m.depth for m in memories if m.depth >= _SHALLOWEST_BLOCK_RAM) // 8192

    part = board.variants[variant]
    if counter.count > part.multipliers:
        shortfall = f"{counter.count} multipliers, and the {board.name} {variant} has {part.multipliers}"
    elif ram_kib > part.ram_kib:
        shortfall = f"{ram_kib} KiB of block RAM, and the {board.name} {variant} has {part.ram_kib}"
    else:
        return
    larger = [
        (part.luts, f"try --board {other.name} --variant {name}")
        for other in BOARDS.values()
        for name, part in other.variants.items()
        if counter.count <= part.multipliers and ram_kib <= part.ram_kib
    ]
    advice = min(larger)[1] if larger else "no supported board is large enough"
    raise ConfigError(f"this build needs at least {shortfall}; {advice}")
