"""One butterfly, which also multiplies and adds."""

from collections.abc import Callable

from litex.gen import LiteXModule
from migen import Cat, Mux, Signal

from litepqc.gateware.lib.arithmetic import modular
from litepqc.gateware.lib.arithmetic.multiplier import ModularMultiplier
from litepqc.gateware.lib.arithmetic.pipeline import kept, later, stage
from litepqc.gateware.lib.logic import Value, wire

FACTOR_CYCLE = 1
MULTIPLY_CYCLE = 2

_LONGEST_STEERED = 48  # After a longer adder than this, no time is left for a control signal's way to it.


class Butterfly(LiteXModule):
    """Cooley-Tukey or Gentleman-Sande, either in any cycle.

        forward:  sum = addend + v * factor      difference = u - v * factor
        inverse:  sum = addend + (v - u) / 2     difference = (v - u) / 2 * factor

    In a transform the addend is u, which makes the inverse's sum (u + v) / 2. That halving leaves no scaling pass
    to do. A pointwise product is the forward sum, with a factor and an addend of its own.

    No stage has more than one adder. L is the multiplier's latency.

        cycle   forward                          inverse
        0       doubled = v + v                  doubled = v - u
        1       half = v                         half = doubled / 2 mod q
        2       the multiplier starts on half * factor
        2 + L   addend - q + product             addend - q + half
                u - product                      0 + product
        3 + L   q is added to each, if it is negative

    A butterfly that `is_long` first spends a cycle on choosing the operands of `doubled`.

    Parameters:
        multiplier:  Its modular multiplier. If that is `deep`, the butterfly has more registers too, in as many cycles.
        q:           The modulus in use.
        inverse:     inverse(k) says whether the operation that is in its cycle k is an inverse one.

    Attributes:
        u, v, addend:     In cycle 0.
        factor:           In cycle FACTOR_CYCLE.
        sum, difference:  In cycle `latency`, which is 4 + L, or 5 + L if it `is_long`.
    """

    def __init__(self, multiplier: ModularMultiplier, q: Value, inverse: Callable[[int], Value]) -> None:
        self.multiplier = multiplier
        width = multiplier.width
        self.u, self.v, self.addend, self.factor = (Signal(width) for _ in range(4))
        # The multiplier's `extra` is timed from MULTIPLY_CYCLE, which leaves no room for another cycle.
        self.is_long = multiplier.deep and multiplier.extra is None and width > _LONGEST_STEERED

        # # #

        # A deep butterfly keeps its factor beside the multiplexer that chose it, and lets the operands that
        # have to wait anyway rest for a cycle before anything is done to them.
        place, rest = (kept, 1) if multiplier.deep else (lambda register: register, 0)

        minus_u = wire(self, ~self.u, width + 2)  # One less than -u; the carry makes up for it.
        operands, factor = [self.v, Mux(inverse(0), minus_u, self.v), inverse(0)], self.factor
        if self.is_long:
            *operands, factor = (kept(stage(self, value)) for value in (*operands, factor))
        v, other, carry = operands
        doubled = stage(self, self._add(v, other, carry, width + 2))
        half = kept(stage(self, modular.halve(self, doubled, q), width))  # Beside its adder, not in the DSP.
        self.comb += [multiplier.a.eq(half), multiplier.b.eq(place(stage(self, factor)))]

        # These wait beside the multiplier. With q taken off, a sum is corrected just as a difference is.
        finish = self.is_long + MULTIPLY_CYCLE + multiplier.latency
        lowered = later(self, wire(self, later(self, self.addend, rest) - q, width + 1), finish - rest)
        minuend = later(
            self, wire(self, Mux(inverse(rest), 0, later(self, self.u, rest)), width), finish - rest
        )
        late_half = later(self, half, multiplier.latency)

        product, forward = multiplier.product, wire(self, ~inverse(finish), 1)
        minus_product = wire(self, ~product, width + 1)
        raw_sum = stage(self, lowered + wire(self, Mux(forward, product, late_half)), width + 1)
        raw_difference = stage(
            self, self._add(minuend, Mux(forward, minus_product, product), forward, width + 1)
        )

        self.sum = stage(self, modular.make_positive(self, raw_sum, q))
        self.difference = stage(self, modular.make_positive(self, raw_difference, q))
        self.latency = finish + 2

    def _add(self, a: Value, b: Value, carry: Value, width: int) -> Value:
        """a + b + carry. The carry goes in as a bit below both, so that synthesis sees one adder, not two."""
        return wire(self, Cat(carry, a) + Cat(carry, wire(self, b, width)), width + 1)[1:]
