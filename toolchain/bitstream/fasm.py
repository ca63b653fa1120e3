"""FASM, the text in which nextpnr lists the features that it turns on in each tile of the FPGA."""

import re
from collections import defaultdict

from litepqc.toolchain.errors import BuildError

Fasm = defaultdict[str, dict[str, int]]
"""Each tile's features, such as "SLICEL_X0.ALUT.INIT", with their bits as a number. A plain feature is 1."""

_LINE = re.compile(r"(\w+)\.([\w.]+)(?:\[(?:\d+:)?(\d+)\])?(?: = \d+'b([01]+))?")


def parse(text: str) -> Fasm:
    fasm: Fasm = defaultdict(dict)
    for line in text.splitlines():
        if not line or line.startswith("#"):
            continue
        if not (match := _LINE.fullmatch(line)):
            raise BuildError(f"nextpnr wrote a line of FASM that is not understood: {line[:100]}")
        tile, feature, lowest, digits = match.groups()
        fasm[tile][feature] = fasm[tile].get(feature, 0) | int(digits or "1", 2) << int(lowest or 0)
    return fasm


def ones(value: int) -> list[int]:
    """The positions of the bits that are set."""
    return [index for index, digit in enumerate(reversed(f"{value:b}")) if digit == "1"]
