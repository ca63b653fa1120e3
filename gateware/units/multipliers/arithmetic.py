"""Sums in the shapes that map well to carry chains, for the schoolbook, LPMA and MDF multipliers."""

from migen import Cat, Constant, Module, Replicate, Signal

from litepqc.gateware.lib.logic import Value, wire


def signed_digits(constant: int) -> list[tuple[int, int]]:
    """The fewest (sign, shift) whose sign * 2^shift add up to a positive constant, largest first."""
    binary = [(1, shift) for shift in range(constant.bit_length()) if constant >> shift & 1]
    triple = 3 * constant
    signs = [(triple >> i & 1) - (constant >> i & 1) for i in range(1, triple.bit_length())]
    return min(binary, [(sign, shift) for shift, sign in enumerate(signs) if sign], key=len)[::-1]


def times(module: Module, x: Value, constant: int, bits: int) -> Signal:
    """x * constant modulo 2^bits, by shifts and adds."""
    (_, top), *rest = signed_digits(constant)
    total = wire(module, x << top, bits)
    for sign, shift in rest:
        upper = wire(module, total[shift:] + x if sign > 0 else total[shift:] - x, bits - shift)
        total = wire(module, Cat(total[:shift], upper)) if shift else upper
    return total


def add_or_subtract(module: Module, x: Value, y: Value, subtract: Value, bits: int) -> Value:
    """x + y, or x - y if `subtract`, modulo 2^bits, in one LUT a bit.

    Adding is subtracting the complement with a borrow. Written as a subtraction, x is the operand that the
    carry chain takes directly, and the logic that makes y folds into the chain's own LUT.
    """
    add = wire(module, ~subtract, 1)
    x, y = wire(module, x, bits), wire(module, y, bits)
    return wire(module, Cat(Constant(0), x) - Cat(add, y ^ Replicate(add, bits)), bits + 1)[1:]


def split_modulus(q: int) -> tuple[int, int]:
    """The odd k and the m of q = k * 2^m + 1."""
    m = ((q - 1) & (1 - q)).bit_length() - 1
    return q >> m, m
