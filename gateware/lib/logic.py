"""Small helpers for writing migen."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import and_, or_
from typing import Any

from migen import Array, Cat, Constant, If, Module, Signal, value_bits_sign


def any_of(terms: Iterable[Any]) -> Any:
    return reduce(or_, terms, Constant(0))


def all_of(terms: Iterable[Any]) -> Any:
    return reduce(and_, terms, Constant(1))


def split(value: Any, width: int) -> list[Any]:
    """`value` in pieces of `width` bits, lowest first."""
    return [value[i : i + width] for i in range(0, len(value), width)]


def choose(index: Any, values: Sequence[Any]) -> Any:
    """values[index], which is the last one for an index past the end."""
    if len(values) == 1 or (all(isinstance(v, int) for v in values) and len(set(values)) == 1):
        return Constant(values[0]) if isinstance(values[0], int) else values[0]
    return Array(Constant(v) if isinstance(v, int) else v for v in values)[index]


def wire(module: Module, value: Any, width: int | None = None) -> Signal:
    """`value` as a signal. Verilog sizes an expression by its context, so arithmetic is pinned down with this."""
    signal = Signal(width or value_bits_sign(value)[0])
    module.comb += signal.eq(value)
    return signal


def register(module: Module, value: Any, width: int | None = None, enable: Any = None) -> Signal:
    """`value` one cycle later."""
    signal = Signal(width or value_bits_sign(value)[0])
    module.sync += signal.eq(value) if enable is None else If(enable, signal.eq(value))
    return signal


def delay(module: Module, value: Any, cycles: int, enable: Any = None) -> Any:
    for _ in range(cycles):
        value = register(module, value, enable=enable)
    return value


def shift_right(module: Module, value: Signal, amount: Any, step: int, width: int) -> Any:
    """`width` bits of `value` from bit `amount * step` on, in layers of four-way multiplexers: a LUT6 each."""
    for low in reversed(range(0, len(amount), 2)):
        digit, stride = amount[low : low + 2], step << low
        keep = width + stride - step
        starts = [start for start in range(0, stride << len(digit), stride) if start < len(value)]
        value = wire(module, choose(digit, [Cat(value[start : start + keep]) for start in starts]), keep)
    return value
