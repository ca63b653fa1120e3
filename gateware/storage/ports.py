"""The ports through which units reach the polynomial slots."""

from dataclasses import dataclass

from migen import Signal

READ_LATENCY = 2


def write_delay(banks: int) -> int:
    """Cycles that a write waits in the slot memory. Among several banks, the way there takes one of its own."""
    return int(banks > 1)


@dataclass(frozen=True)
class Geometry:
    """The shape of the slot memory. A slot is `rows` rows of `row` coefficients of `width` bits, in order."""

    slots: int
    rows: int
    row: int
    width: int

    @property
    def slot_bits(self) -> int:
        return max(1, (self.slots - 1).bit_length())

    @property
    def row_bits(self) -> int:
        return max(1, (self.rows - 1).bit_length())


class Port:
    """Reads or writes one row in each cycle in which `valid` and `ready` are both high.

    `ready` does not depend on `valid`. A row that is read is on `data` for one cycle, READ_LATENCY cycles
    later. A row that is written can be read 1 + `write_delay` cycles later. A write port's `data` must be zero
    by the end of a wipe, and the last port's from its start: the sweep writes it.
    """

    def __init__(self, geometry: Geometry) -> None:
        self.valid = Signal()
        self.ready = Signal()
        self.slot = Signal(geometry.slot_bits)
        self.row = Signal(geometry.row_bits)
        self.data = Signal(geometry.row * geometry.width)
