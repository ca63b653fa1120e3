"""Where the registers and interrupts of LitePQC's own SoC are. Private to LitePQC.

LiteX would number the peripherals by name, so that adding one moved others. These have fixed places, which stay
empty in a SoC that lacks them, and everything else comes after. Signed images in the field depend on these
numbers: add to the tables, and never change an entry.
"""

from typing import Any

CSR_PAGES = {
    "ctrl": 0,
    "entropy": 1,
    "identifier_mem": 2,
    "overrun": 3,
    "pqc": 4,
    "uart": 5,
    "timer0": 6,
    "spiflash": 7,
    # Only the simulator has these.
    "sim": 8,
    "watch": 9,
}

INTERRUPTS = {"uart": 0, "pqc": 1, "timer0": 2}


def reserve(soc: Any) -> None:
    """Give our peripherals their places in a SoCCore that is not yet finalized."""
    _renumber(soc.csr, CSR_PAGES)
    _renumber(soc.irq, INTERRUPTS)


def _renumber(handler: Any, fixed: dict[str, int]) -> None:
    """SoCCore has already handed out some numbers, but nothing reads them until it is finalized."""
    others = [name for name in handler.locs if name not in fixed]
    handler.locs.clear()
    for name, number in fixed.items():
        handler.add(name, number)
    for name in others:
        handler.add(name)
