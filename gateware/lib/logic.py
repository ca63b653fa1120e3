"""Small helpers for writing migen."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import and_, or_
from typing import Any, TypeAlias

from migen import Array, Cat, Constant, If, Module, Signal, value_bits_sign

from litepqc.gateware.lib.names import callers_name

Value: TypeAlias = Any
"""A migen expression: a signal, a slice, an operator on those, or a plain integer. migen itself has no types."""

Statement: TypeAlias = Any
"""What `comb` and `sync` take: an assignment, an `If` or `Case`, or a list of them."""


def any_of(terms: Iterable[Value]) -> Value:
    return reduce(or_, terms, Constant(0))


def all_of(terms: Iterable[Value]) -> Value:
    return reduce(and_, terms, Constant(1))


def split(value: Value, width: int) -> list[Value]:
    """`value` in pieces of `width` bits, lowest first."""
    return [value[i : i + width] for i in range(0, len(value), width)]


def choose(index: Value, values: Sequence[Value]) -> Value:
    """values[index], which is the last one for an index past the end."""
    if len(values) == 1 or (all(isinstance(v, int) for v in values) and len(set(values)) == 1):
        return Constant(values[0]) if isinstance(values[0], int) else values[0]
    return Array(Constant(v) if isinstance(v, int) else v for v in values)[index]


def wire(module: Module, value: Value, width: int | None = None) -> Signal:
    """`value` as a signal. Verilog sizes an expression by its context, so arithmetic is pinned down with this."""
    signal = Signal(width or value_bits_sign(value)[0], name=callers_name())
    module.comb += signal.eq(value)
    return signal


def register(module: Module, value: Value, width: int | None = None, enable: Value = None) -> Signal:
    """`value` one cycle later."""
    signal = Signal(width or value_bits_sign(value)[0], name=callers_name())
    module.sync += signal.eq(value) if enable is None else If(enable, signal.eq(value))
    return signal


def delay(module: Module, value: Value, cycles: int, enable: Value = None) -> Value:
    for _ in range(cycles):
        value = register(module, value, enable=enable)
    return value


def shift_right(module: Module, value: Signal, amount: Value, step: int, width: int) -> Value:
    """`width` bits of `value` from bit `amount * step` on, in layers of four-way multiplexers: a LUT6 each."""
    for low in reversed(range(0, len(amount), 2)):
        digit, stride = amount[low : low + 2], step << low
        keep = width + stride - step
        starts = [start for start in range(0, stride << len(digit), stride) if start < len(value)]
        value = wire(module, choose(digit, [Cat(value[start : start + keep]) for start in starts]), keep)
    return value
