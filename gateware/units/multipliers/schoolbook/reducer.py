"""Barrett reduction by shifts and adds."""

from fractions import Fraction
from itertools import count

from litex.gen import LiteXModule
from migen import Cat

from litepqc.gateware.lib.arithmetic import modular
from litepqc.gateware.lib.logic import Value, choose, register, wire
from litepqc.gateware.units.multipliers.arithmetic import split_modulus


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
    """x modulo q, one a cycle, with no multiplier.

        Cycle  Register   Holds
        1      quotient   x // q or one less, as a sum of shifts of x
        2      remainder  x - (quotient + 1) * q, from -q to q - 1
        3      residue    the remainder, plus q if it is negative

    Parameters:
        x:        The number to reduce.
        q:        A modulus k * 2^m + 1 with k of a few bits.
        largest:  The most that x can be. A smaller one takes fewer shifts.

    Attributes:
        residue:  The result, LATENCY cycles after x.
    """

    LATENCY = 3

    def __init__(self, x: Value, q: int, largest: int) -> None:
        bits = q.bit_length()

        shifts, guard = quotient_shifts(q, largest)
        terms = [x[shift : largest.bit_length()] for shift in shifts]
        while len(terms) > 1:
            pairs = [terms[i : i + 2] for i in range(0, len(terms), 2)]
            terms = [wire(self, sum(pair[1:], pair[0])) for pair in pairs]
        quotient = register(self, terms[0][guard:], (largest // q).bit_length())

        # Only the remainder's low bits need working out. t * q is t + (t * k << m), and so few bits of the second
        # term are left that a table gives them. Taking off a q too many is free, and saves a multiplexer below.
        low = register(self, x[: bits + 1])
        k, m = split_modulus(q)
        top = bits + 1 - m
        multiple = choose(quotient[:top], [k * (i + 1) % (1 << top) for i in range(1 << top)])
        upper = wire(self, low[m:] - wire(self, multiple, top), top)
        remainder = register(self, Cat(low[:m], upper) + ~wire(self, quotient, bits + 1), bits + 1)

        self.residue = register(self, modular.make_positive(self, remainder, q))
