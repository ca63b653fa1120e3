"""LiteSPI's model of the flash, cut down to the part that holds an image. Private to LitePQC."""

import struct
from typing import Any

from migen import Memory

from litepqc.soc.litex_private import logic
from litepqc.soc.system.boot import hardware, image
from litepqc.toolchain import companions

MEMORY_NAME = "flash"
SIZE = 1 << image.CAPACITY.bit_length()


def words(contents: bytes) -> list[int]:
    """The model's memory, which is erased behind `contents`."""
    return [word for (word,) in struct.iter_unpack(">I", contents.ljust(SIZE, b"\xff"))]


def model(contents: bytes) -> Any:
    with companions.using("litespi"):
        from litespi.phy.model import LiteSPIPHYModel

        chip = hardware.flash_chip()
        chip.total_size = SIZE
        phy = LiteSPIPHYModel(chip, init=words(contents))
    (memory,) = (special for special in logic(phy.phy).specials if isinstance(special, Memory))
    memory.name_override = MEMORY_NAME
    return phy
