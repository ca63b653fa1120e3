"""A SoC's Verilog with numbers for its signals' names.

Migen names signals after the Python functions and variables that led to them, so two commands may name one SoC
differently. Yosys and nextpnr work in the order of the names, so each would get a route and a clock of its own.
"""

import re
from typing import NamedTuple

from litepqc.toolchain.synthesis import Design

# An attribute counts as one word, and a port's name or a number's digits as none.
_WORD = re.compile(r"\(\* .*? \*\)|(?<![\w.'$\"])[A-Za-z_]\w*")
_LOGIC = re.compile(r"(?m)^(?:assign|always) ")

# LiteX sorts two things by name: the declarations, and the default values at the start of a combinational block.
_DECLARATION = re.compile(r"(?m)^(?:\(\*.*\*\)\s+)?(?:reg|wire)\b[^=;\n]*?(?P<name>\w+)(?: = [^;\n]*)?;\n")
_DEFAULTS = re.compile(r"(?<=always @\(\*\) begin\n)(?:\s+\w+ <?= -?\d+'s?[dh]\w+;\n)+")


class Numbered(NamedTuple):
    design: Design
    names: dict[str, str]
    """The signal that each number stands for."""

    def with_names(self, text: str) -> str:
        return re.sub(r"\bn\d{6}\b", lambda number: self.names.get(number[0], number[0]), text)


def number(design: Design, top: str) -> Numbered:
    """Number the signals of LiteX's top module in the order of their first use. Ports and memories keep their names."""
    verilog = design[f"{top}.v"]
    start = _LOGIC.search(verilog)
    if not start or f"{top}.xdc" not in design:  # Any other design has its names from `to_verilog`.
        return Numbered(design, {})
    head, logic = verilog[: start.start()], verilog[start.start() :]
    declared = {found["name"]: found[0] for found in _DECLARATION.finditer(head)}
    used = dict.fromkeys(_WORD.findall(_DEFAULTS.sub("", logic) + logic))
    numbers = {name: f"n{index:06}" for index, name in enumerate(name for name in used if name in declared)}

    def numbered(text: str) -> str:
        return _WORD.sub(lambda word: numbers.get(word[0], word[0]), text)

    def in_order(defaults: re.Match[str]) -> str:
        return "".join(sorted(defaults[0].splitlines(keepends=True), key=lambda line: line.split()[0]))

    declarations = "".join(numbered(declared[name]) for name in numbers)
    verilog = _DECLARATION.sub("", head) + declarations + _DEFAULTS.sub(in_order, numbered(logic))
    return Numbered({**design, f"{top}.v": verilog}, {number: name for name, number in numbers.items()})
