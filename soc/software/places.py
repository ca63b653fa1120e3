"""From an address in a firmware to its function and line. Private to LitePQC."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from litepqc.soc.software import firmware
from litepqc.toolchain import tools


@dataclass(frozen=True)
class Place:
    function: str
    file: Path
    line: int

    def __str__(self) -> str:
        return f"{self.function} ({self.file.name}:{self.line})"

    @property
    def is_the_users(self) -> bool:
        """The C library's sources are not on this machine."""
        return self.file.is_file() and not self.file.is_relative_to(firmware.SOURCES)


def _look_up(built: Path, addresses: Sequence[int]) -> list[Place | None]:
    command: tools.Command = [
        firmware.tool("addr2line"),
        "-Cfe",
        built / "firmware.elf",
        *map(hex, addresses),
    ]
    lines = tools.run(command).splitlines()
    positions = [re.match(r"(.+):([1-9]\d*)( \(discriminator \d+\))?$", line) for line in lines[1::2]]
    return [
        Place(function, Path(position[1]), int(position[2])) if position else None
        for function, position in zip(lines[::2], positions, strict=False)
    ]


def locate(built: Path, address: int) -> str | None:
    """The function and the line at an address, if it is in the firmware."""
    place = _look_up(built, [address])[0]
    return str(place) if place else None


def busiest(built: Path, addresses: Sequence[int]) -> str | None:
    """The line that has most of these addresses. A line of the user's comes before any in a library."""
    counts = Counter(addresses)
    lines: Counter[Place] = Counter()
    for place, count in zip(_look_up(built, list(counts)) if counts else [], counts.values(), strict=False):
        if place:
            lines[place] += count
    return str(max(lines, key=lambda place: (place.is_the_users, lines[place]))) if lines else None
