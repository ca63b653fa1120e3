"""One butterfly, which also multiplies and accumulates."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any

from litex.gen import LiteXModule
from migen import Constant, If, Mux, Signal

from litepqc.gateware.lib.arithmetic import modular
from litepqc.gateware.lib.arithmetic.multiplier import ModularMultiplier
from litepqc.gateware.lib.logic import choose, delay, register, wire


class Left(IntEnum):
    """The multiplier's first factor."""

    V = 0
    HALF_DIFFERENCE = 1
    U = 2
    PRODUCT = 3


class Right(IntEnum):
    """The multiplier's second factor. NEXT is the pair that followed, LAST the one that came before."""

    TWIDDLE = 0
    NEXT_V = 1
    LAST_U = 2
    NEXT_U = 3


class Addend(IntEnum):
    """What the product is added to."""

    U = 0
    ZERO = 1
    ODD = 2
    EVEN = 3
    SUM = 4


class Butterfly(LiteXModule):
    """Cooley-Tukey, Gentleman-Sande or a multiply-accumulate, a different one in each cycle if need be.

        forward:  sum = u + v * twiddle    difference = u - v * twiddle
        inverse:  sum = (u + v) / 2        difference = (v - u) / 2 * twiddle
        product:  sum = addend + left * right

    The inverse's halving leaves no scaling pass to do. With `u` and `v` in cycle 0, `sum` and `difference`
    come in cycle 3 + the multiplier's latency. `at(k)` gives the control signals of the operation that is k
    cycles old. `twiddle` and `odd` belong to cycle 1, `even` to cycle 0. `pairs` adds the paths that only the
    product of pairs needs.
    """

    def __init__(
        self, multiplier: type[ModularMultiplier], moduli: Sequence[int], ring: Signal, at: Any, pairs: bool
    ) -> None:
        self.multiplier = unit = multiplier(moduli, ring)
        width = unit.width
        self.u, self.v, self.twiddle = Signal(width), Signal(width), Signal(width)
        self.odd, self.even = Signal(width), Signal(width)
        self.sum, self.difference = Signal(width), Signal(width)

        # # #

        q = register(self, choose(ring, moduli), width)

        # Cycle 0.
        u, v = (register(self, x, enable=~at(0).hold_first) for x in (self.u, self.v))
        gap = register(self, self.u - self.v, width + 1)

        # Cycle 1: choose the operands.
        left = [v, modular.halve(self, gap, q), u, unit.product]
        right = [self.twiddle, self.v, register(self, u), self.u]
        addends = [u, Constant(0, width), self.odd, register(self, self.even), self.sum]
        if not pairs:
            left, right, addends = left[:-1], right[:-1], addends[:-1]
        self.sync += [unit.a.eq(choose(at(1).left, left)), unit.b.eq(choose(at(1).right, right))]
        addend = register(self, choose(at(1).addend, addends), width)

        # Cycle 2, beside the multiplier: (u + v)/2 = u - (u - v)/2.
        addend = modular.subtract(self, addend, wire(self, Mux(at(2).inverse, unit.a, 0)), q, width)
        addend = delay(self, addend, unit.latency)

        last = at(2 + unit.latency)
        base = wire(self, Mux(last.accumulate, self.sum, addend)) if pairs else addend
        total = modular.add(self, base, wire(self, Mux(last.inverse, 0, unit.product)), q, width)
        rest = modular.subtract(self, wire(self, Mux(last.inverse, 0, addend)), unit.product, q, width)
        self.sync += If(last.active, self.sum.eq(total), self.difference.eq(rest))
