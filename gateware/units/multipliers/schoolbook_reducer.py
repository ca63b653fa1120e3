"""Barrett reduction by shifts and adds."""

from fractions import Fraction
from itertools import count
from typing import Any

from litex.gen import LiteXModule

from litepqc.gateware.lib.arithmetic import modular
from litepqc.gateware.lib.logic import register, wire
from litepqc.gateware.units.multipliers.parts import times


def quotient_shifts(q: int, largest: int) -> tuple[list[int], int]:
    """Up to `largest`, sum(x >> s for s in shifts) >> guard is x // q or one less. Returns shifts and guard.

    The shifts are the first ones of 1/q in binary. The ones left out lose `largest * rest`, and each shift
    loses less than 2^-guard more.
    """
    places, rest = [], Fraction(1, q)
    while largest * rest >= 1:
        places.append(next(place for place in count() if Fraction(1, 1 << place) <= rest))
        rest -= Fraction(1, 1 << places[-1])
    guard = next(g for g in count() if largest * rest + Fraction(len(places) - 1, 1 << g) <= 1)
    return [place - guard for place in places], guard


class ShiftAddReducer(LiteXModule):
    """`residue` is x modulo q, LATENCY cycles later, for any x up to `largest`."""

    LATENCY = 3

    def __init__(self, x: Any, q: int, largest: int) -> None:
        bits = q.bit_length()
        shifts, guard = quotient_shifts(q, largest)
        terms = [x[shift : largest.bit_length()] for shift in shifts]
        while len(terms) > 1:
            pairs = [terms[i : i + 2] for i in range(0, len(terms), 2)]
            terms = [wire(self, sum(pair[1:], pair[0])) for pair in pairs]
        quotient = register(self, terms[0][guard:], (largest // q).bit_length())
        # The remainder is below 2q, so its low bits are all that need working out.
        remainder = register(
            self, register(self, x[: bits + 1]) - times(self, quotient, q, bits + 1), bits + 1
        )
        self.residue = register(self, modular.reduce_once(self, remainder, q, bits))
