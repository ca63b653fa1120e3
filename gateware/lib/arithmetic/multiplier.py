"""Pipelined modular multipliers, with a reducer generated for the moduli of the build."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import count
from typing import Any

from litex.gen import LiteXModule
from migen import Signal

from litepqc.gateware.lib.arithmetic import modular
from litepqc.gateware.lib.logic import choose, delay, register


class ModularMultiplier(LiteXModule):
    """`product` is a * b mod moduli[select], `latency` cycles later. `a` and `b` should be registers."""

    latency: int

    def __init__(self, moduli: Sequence[int], select: Any) -> None:
        self.width = (max(moduli) - 1).bit_length()
        self.a = Signal(self.width)
        self.b = Signal(self.width)
        self.product = Signal(self.width)


class Barrett(ModularMultiplier):
    """Any moduli, on three multiplications: the product, its estimated quotient, and that times q.

    The estimate drops `low` bits of the product and uses a reciprocal of `high` fractional bits. They are chosen
    so that it falls short by less than one for every modulus, which leaves one conditional subtraction. Up to
    14 bits, each multiplication fits an 18 by 18 block.
    """

    latency = 5

    def __init__(self, moduli: Sequence[int], select: Any) -> None:
        super().__init__(moduli, select)

        # # #

        width = self.width
        low = max(0, min(moduli).bit_length() - 2)
        high = next(
            bits
            for bits in count(low)
            if all(Fraction(1 << low, q) + Fraction((q - 1) ** 2, 1 << bits) < 1 for q in moduli)
        )
        q = register(self, choose(select, moduli))
        reciprocal = register(self, choose(select, [(1 << high) // modulus for modulus in moduli]))

        full = register(self, self.a * self.b, 2 * width)
        quotient = register(self, full[low:] * reciprocal, high - low + width)[high - low :]
        multiple = register(self, quotient * q, width + 1)
        remainder = register(self, delay(self, full[: width + 1], 2) - multiple, width + 1)
        self.sync += self.product.eq(modular.reduce_once(self, remainder, q, width))


class Fermat(ModularMultiplier):
    """One modulus 2^k + 1, on one multiplication: 2^k is -1, so the high half is taken from the low."""

    latency = 3

    def __init__(self, moduli: Sequence[int], select: Any) -> None:
        super().__init__(moduli, select)

        # # #

        k = self.width - 1
        full = register(self, self.a * self.b, 2 * k + 1)
        folded = register(self, full[:k] - full[k:], self.width + 1)
        self.sync += self.product.eq(modular.make_positive(self, folded, moduli[0]))


def cheapest(moduli: Sequence[int]) -> type[ModularMultiplier]:
    return Fermat if len(set(moduli)) == 1 and (moduli[0] - 1).bit_count() == 1 else Barrett
