"""Refusing a design that is too large for its FPGA, in seconds and without synthesis.

The count of multipliers is a lower bound and LUTs are not counted, so a design that passes may still not fit.
"""

from typing import Any

from migen import Constant
from migen.fhdl.visit import NodeVisitor

from litepqc.boards import block_ram
from litepqc.boards.board import Board
from litepqc.boards.catalogue import BOARDS
from litepqc.gateware.config import ConfigError
from litepqc.soc import litex_private

_NARROWEST_DSP_OPERAND = 9
_CPU_MULTIPLIERS = 4
"""VexRiscv `full`, which is Verilog, makes a product of four products of halves."""


class _Multipliers(NodeVisitor):
    def __init__(self) -> None:
        self.seen: set[int] = set()
        self.count = _CPU_MULTIPLIERS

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
    counter.visit(litex_private.logic(soc))
    blocks = block_ram.count(soc, board.family, in_pieces=True)

    part = board.variants[variant]
    if counter.count > part.multipliers:
        shortfall = f"{counter.count} multipliers, and the {board.name} {variant} has {part.multipliers}"
    elif blocks > part.block_rams:
        shortfall = f"{blocks:g} block RAMs of 36 Kb, and the {board.name} {variant} has {part.block_rams}"
    else:
        return
    larger = [
        (part.luts, f"try --board {other.name} --variant {name}")
        for other in BOARDS.values()
        for name, part in other.variants.items()
        if counter.count <= part.multipliers and blocks <= part.block_rams
    ]
    advice = min(larger)[1] if larger else "no supported board is large enough"
    raise ConfigError(f"this build needs at least {shortfall}; {advice}")


def ensure(soc: Any, board: Board, variant: str, may_split: bool = True) -> None:
    """Check the SoC now, and again just before its Verilog is written, when the BIOS's size is known.

    If it then fits only with its memories in pieces, they are split. Yosys needs no such help.
    """
    check(soc, board, variant)

    def fit() -> None:
        check(soc, board, variant)
        if may_split and block_ram.count(soc, board.family) > board.variants[variant].block_rams:
            block_ram.split(soc)

    litex_private.before_verilog(soc, fit)
