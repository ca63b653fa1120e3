"""A copy of nextpnr's database of a chip with true delays in it, so that it places and routes for those.

The file is an image of the structures in nextpnr's himbaechel/chipdb.h, which are made of 32-bit words. A pointer is
an offset from its own place, and an array is a pointer and a length. So an array grows by a copy at the file's end.
"""

import re
import struct
from collections.abc import Sequence
from typing import NamedTuple

from litepqc.toolchain.errors import BuildError
from litepqc.toolchain.xc7 import blocks, slices

_MAGIC, _FORMAT = 0x00CA7CA7, 6


class _Array(NamedTuple):
    """Where a structure has an array, and the size of each element. Both are in words, as are all places here."""

    field: int
    size: int


_TILE_TYPES, _SPEED_GRADES, _NAMES_FIELD = _Array(7, 10), _Array(17, 8), 19  # Of the chip.
_NAMES = _Array(1, 1)
_BELS, _WIRES, _SWITCHES = _Array(1, 9), _Array(3, 12), _Array(5, 6)  # Of a type of tile.
_BEL_TYPE, _WIRE_PINS, _SWITCH_CLASS = 1, _Array(10, 2), 4
_SWITCH_CLASSES, _CELLS = _Array(1, 13), _Array(5, 3)  # Of a speed grade.
_CELL_PINS = _Array(1, 6)
_CLOCKED_ARCS, _IS_CLOCK = _Array(4, 14), 1  # Of a cell's pin.


class _Image:
    def __init__(self, data: bytes) -> None:
        self.data = bytearray(data + bytes(-len(data) % 4))

    def word(self, place: int) -> int:
        return int(struct.unpack_from("<i", self.data, 4 * place)[0])

    def write(self, place: int, *words: int) -> None:
        struct.pack_into(f"<{len(words)}i", self.data, 4 * place, *words)

    def append(self, words: Sequence[int]) -> int:
        self.data += struct.pack(f"<{len(words)}i", *words)
        return len(self.data) // 4 - len(words)

    def follow(self, pointer: int) -> int:
        return pointer + self.word(pointer) // 4

    def text(self, pointer: int) -> str:
        start = 4 * pointer + self.word(pointer)
        return self.data[start : self.data.index(0, start)].decode()

    def elements(self, structure: int, array: _Array) -> range:
        first = self.follow(structure + array.field)
        return range(first, first + self.word(structure + array.field + 1) * array.size, array.size)

    def point(self, structure: int, array: _Array, first: int, length: int) -> None:
        self.write(structure + array.field, 4 * (first - structure - array.field), length)


class _Clocked(NamedTuple):
    setup: float = 0
    clock_to_out: float = 0


def with_true_delays(original: bytes) -> bytes:
    chip = _Chip(_Image(original))
    chip.time_switches()
    chip.time_flip_flops()
    chip.time_dsps()
    return bytes(chip.image.data)


def _corners(nanoseconds: float) -> list[int]:
    """The least and the most picoseconds, in the fast corner and the slow one."""
    return [round(1000 * nanoseconds)] * 4


class _Chip:
    def __init__(self, image: _Image) -> None:
        self.image, root = image, image.follow(0)
        if (image.word(root), image.word(root + 1)) != (_MAGIC, _FORMAT):
            raise BuildError(
                f"nextpnr's database of the chip is not of format {_FORMAT}, the only one we know"
            )
        (self._grade,) = image.elements(root, _SPEED_GRADES)
        # The lowest numbers are for names that are compiled into nextpnr.
        table = image.follow(root + _NAMES_FIELD)
        names = dict(enumerate(map(image.text, image.elements(table, _NAMES)), image.word(table)))
        self._wires = {
            tile: [names.get(image.word(wire), "") for wire in image.elements(tile, _WIRES)]
            for tile in image.elements(root, _TILE_TYPES)
        }

    def time_switches(self) -> None:
        image, old = self.image, self.image.elements(self._grade, _SWITCH_CLASSES)
        words = [image.word(place) for place in range(old.start, old.stop)]
        classes: dict[float, int] = {}
        for tile, wires in self._wires.items():
            if not any(wire.startswith("SLICE") for wire in wires):
                continue
            for switch in image.elements(tile, _SWITCHES):
                delay = slices.switch_delay(wires[image.word(switch)], wires[image.word(switch + 1)])
                if delay is not None:
                    image.write(switch + _SWITCH_CLASS, classes.setdefault(delay, len(old) + len(classes)))
        for delay in classes:
            words += _corners(delay) + [0] * (_SWITCH_CLASSES.size - 4)
        image.point(self._grade, _SWITCH_CLASSES, image.append(words), len(old) + len(classes))

    def time_flip_flops(self) -> None:
        cell_type, pin_on = self._cell_on("SLICE_X0Y0.A5FF_Q")
        inputs = {"D": "A5FFMUX_OUT", "CE": "CEUSEDMUX_OUT", "SR": "SRUSEDMUX_OUT"}
        timed = {pin_on[inputs[name]]: _Clocked(setup) for name, setup in slices.SETUP.items()}
        timed[pin_on["A5FF_Q"]] = _Clocked(clock_to_out=slices.CLOCK_TO_Q)
        self._time_cell(cell_type, pin_on["CLKINV_OUT"], timed)

    def time_dsps(self) -> None:
        """nextpnr has one model for all DSPs. The quickest that a DSP can be lets it see the logic on either side."""
        cell_type, pin_on = self._cell_on("DSP48_X0Y0.P0")
        timed = {
            pin: _Clocked(*blocks.REGISTERED_DSP[bus[1]])
            for wire, pin in pin_on.items()
            if (bus := re.fullmatch(r"([ABCDP])\d+", wire))
        }
        self._time_cell(cell_type, pin_on["CLKINV_OUT"], timed)

    def _cell_on(self, output: str) -> tuple[int, dict[str, int]]:
        """nextpnr's numbers for the type of the cell that drives a wire, and for its pin on each wire of its site."""
        image = self.image
        tile = next(tile for tile, wires in self._wires.items() if output in wires)
        pins_on = {
            name: {image.word(pin): image.word(pin + 1) for pin in image.elements(wire, _WIRE_PINS)}
            for name, wire in zip(self._wires[tile], image.elements(tile, _WIRES), strict=True)
        }
        cells = image.elements(tile, _BELS)
        (cell,) = pins_on[output]
        pins = {name.partition(".")[2]: pins[cell] for name, pins in pins_on.items() if cell in pins}
        return image.word(cells[cell] + _BEL_TYPE), pins

    def _time_cell(self, cell_type: int, clock: int, timed: dict[int, _Clocked]) -> None:
        """Add or replace a type of cell. nextpnr searches by halves, so cells and pins are sorted by number."""
        image, numbers = self.image, sorted([clock, *timed])
        pins = image.append([0] * _CELL_PINS.size * len(numbers))
        for index, number in enumerate(numbers):
            pin = pins + index * _CELL_PINS.size
            image.write(pin, number, _IS_CLOCK * (number == clock))
            if number != clock:
                rising, hold = 0, _corners(0)
                setup, clock_to_out = map(_corners, timed[number])
                image.point(
                    pin, _CLOCKED_ARCS, image.append([clock, rising, *setup, *hold, *clock_to_out]), 1
                )

        cells = {image.word(c): image.elements(c, _CELL_PINS) for c in image.elements(self._grade, _CELLS)}
        cells[cell_type] = range(pins, pins + _CELL_PINS.size * len(numbers), _CELL_PINS.size)
        first = image.append([0] * _CELLS.size * len(cells))
        for index, (number, its_pins) in enumerate(sorted(cells.items())):
            image.write(first + index * _CELLS.size, number)
            image.point(first + index * _CELLS.size, _CELL_PINS, its_pins.start, len(its_pins))
        image.point(self._grade, _CELLS, first, len(cells))
