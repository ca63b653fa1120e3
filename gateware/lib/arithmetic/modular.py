"""Combinational sums and differences of residues. `q` is a signal, so one circuit serves several rings."""

from migen import Module, Mux, Signal

from litepqc.gateware.lib.logic import Value, wire


def reduce_once(module: Module, x: Value, q: Value, width: int) -> Signal:
    """x mod q, for x below 2q."""
    less = wire(module, x - q, max(len(x), width) + 1)
    return wire(module, Mux(less[-1], x, less), width)


def make_positive(module: Module, x: Signal, q: Value) -> Signal:
    """x mod q, for x from -q to q - 1 in two's complement. The result is one bit narrower."""
    return wire(module, x + Mux(x[-1], q, 0), len(x) - 1)


def add(module: Module, a: Value, b: Value, q: Value, width: int) -> Signal:
    return reduce_once(module, wire(module, a + b, width + 1), q, width)


def subtract(module: Module, a: Value, b: Value, q: Value, width: int) -> Signal:
    return make_positive(module, wire(module, a - b, width + 1), q)


def halve(module: Module, x: Signal, q: Signal) -> Value:
    """x / 2 mod an odd q, for x from 1 - q to q - 1 in two's complement. The result is one bit narrower."""
    correction = wire(module, Mux(x[0], q, Mux(x[-1], q << 1, 0)), len(x))
    return wire(module, x + correction, len(x))[1:]
