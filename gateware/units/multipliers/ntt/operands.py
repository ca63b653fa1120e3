"""What the NTT's butterflies get besides their rows: twiddles, a product's addend, and the terms of pairs."""

from itertools import accumulate

from litex.gen import LiteXModule
from migen import Cat, If, Memory, Module, Mux, Signal
from migen.fhdl.specials import READ_FIRST

from litepqc.gateware.lib.arithmetic.butterfly import FACTOR_CYCLE, MULTIPLY_CYCLE
from litepqc.gateware.lib.arithmetic.pipeline import kept, later, setting, stage
from litepqc.gateware.lib.logic import Value, split, wire
from litepqc.gateware.units.multipliers.ntt.plan import Plan
from litepqc.gateware.units.multipliers.ntt.shuffle import Deal
from litepqc.gateware.units.multipliers.ntt.tokens import ARRIVE, COMPUTE, Tokens
from litepqc.model import ntt

_LOOK_UP_CYCLES = 2  # Block RAM is slow to answer, so a register follows it.


def _look_up(module: Module, rows: list[list[int]], width: int, address: Value) -> list[Value]:
    """The entries of rows[address], _LOOK_UP_CYCLES later."""
    words = [sum(entry << (i * width) for i, entry in enumerate(row)) for row in rows]
    table = Memory(len(rows[0]) * width, len(words), init=words)
    port = table.get_port(mode=READ_FIRST)
    module.specials += table, port
    module.comb += port.adr.eq(address)
    return split(stage(module, port.dat_r), width)


class Twiddles(LiteXModule):
    """One table for all rings, which a forward transform walks up and an inverse one down.

    Attributes:
        lanes:  A twiddle for each butterfly, in its FACTOR_CYCLE. An inverse transform needs them mirrored.
    """

    def __init__(self, plans: list[Plan], ring: Signal, width: int, tokens: Tokens) -> None:
        tables = [plan.twiddle_rows() for plan in plans]
        bounds = list(accumulate((len(table) for table in tables), initial=0))
        first, last = setting(self, ring, bounds[:-1]), setting(self, ring, [end - 1 for end in bounds[1:]])

        address = Signal(max=bounds[-1])
        age = COMPUTE + FACTOR_CYCLE - _LOOK_UP_CYCLES - 1
        inverse = tokens.at(age, "inverse")
        stride = wire(self, Mux(inverse, (1 << len(address)) - 1, 1), len(address))  # Minus or plus one.
        self.sync += If(
            tokens.at(age, "next_twiddles"),
            address.eq(Mux(tokens.at(age, "begin"), Mux(inverse, last, first), address + stride)),
        )
        self.lanes = _look_up(self, [row for table in tables for row in table], width, address)


class Addends(LiteXModule):
    """The row of c in d = a * b + c. It is read along with the row of a, or in the step before.

    Attributes:
        lower, upper:  Its halves, at age COMPUTE of the row's first and second step. Zero if there is no addend.
    """

    def __init__(self, data: Signal, width: int, tokens: Tokens) -> None:
        held = Signal(len(data), reset_less=True)
        self.sync += If(~tokens.at(ARRIVE, "adds"), held.eq(0)).Elif(
            tokens.at(ARRIVE, "read_c"), held.eq(data)
        )
        row = split(later(self, held, COMPUTE - (ARRIVE + 2)), width)  # `held` lasts until that age.
        self.lower = row[: len(row) // 2]
        self.upper = [stage(self, x) for x in row[len(row) // 2 :]]


class Pairs(LiteXModule):
    """Makes a product of pairs take no more steps than a plain one, in DSP blocks and next to no LUTs.

    Where the transform stops at pairs, (a0 + a1 x)(b0 + b1 x) is taken modulo x^2 - gamma:

        d0 = b0 * a0 + b1 * (a1 * gamma mod q)
        d1 = b1 * a0 + b0 * a1

    A coefficient's butterfly has its b as v, and forms the first term. This module forms the second, which the
    butterfly's multiplier adds before it reduces. The table holds gamma / q as a binary fraction, rounded up. The
    fractional part of a1 times that, times q, is a1 * gamma mod q: with twice as many bits as q, the rounding
    adds less than (q - 1) q / 2^bits, which is below one.

    Attributes:
        even_u:  For each butterfly, its pair's a0 in FACTOR_CYCLE.
        extra:   For each butterfly, its second term, a cycle after MULTIPLY_CYCLE. Zero outside such a product.
    """

    def __init__(self, plans: list[Plan], ring: Signal, deal: Deal, tokens: Tokens) -> None:
        paired = [plan.ring for plan in plans if ntt.is_paired(plan.ring)]
        which = [paired.index(plan.ring) if plan.ring in paired else 0 for plan in plans]
        self._tokens, self._width = tokens, max(r.bits for r in paired)
        self._q = setting(self, ring, [paired[i].q for i in which])

        # Each ring's part of the table has room for the largest, so that the address needs no adder.
        b, most = len(deal.u), max(r.n for r in paired) // 2
        entries = []
        for r in paired:
            rounded_up = [-(-(gamma << 2 * self._width) // r.q) for gamma in ntt.pair_twiddles(r)]
            entries += rounded_up + [0] * (most - len(rounded_up))
        at_once = max(1, b // 2)
        age = COMPUTE - _LOOK_UP_CYCLES
        step = Cat(tokens.at(age, "second"), tokens.at(age, "row")) if b > 1 else tokens.at(age, "row")
        address = Cat(step[: (most // at_once - 1).bit_length()], setting(self, ring, which))
        rows = [entries[i : i + at_once] for i in range(0, len(entries), at_once)]
        fractions = _look_up(self, rows, 2 * self._width, address)

        self.even_u, self.extra = [], []
        if b > 1:  # Neighbouring butterflies have a pair between them.
            for i, fraction in zip(range(0, b, 2), fractions, strict=True):
                self.even_u += [later(self, deal.u[i], FACTOR_CYCLE)] * 2
                self.extra += self._terms(deal.u[i + 1], deal.v[i], deal.v[i + 1], fraction)
        else:  # The only butterfly has a pair's coefficients one after the other.
            u = later(self, deal.u[0], FACTOR_CYCLE)
            self.even_u.append(Mux(tokens.at(COMPUTE + FACTOR_CYCLE, "second"), stage(self, u), u))
            even, odd = self._terms(deal.next_u[0], deal.v[0], deal.next_v[0], fractions[0])
            self.extra.append(Mux(tokens.at(COMPUTE + MULTIPLY_CYCLE + 1, "second"), stage(self, odd), even))

    def _terms(self, a1: Value, b0: Value, b1: Value, fraction: Value) -> list[Signal]:
        """The second terms of d0 and d1, three cycles after these."""
        width, wanted = self._width, self._tokens.at(COMPUTE, "pairs")
        a1 = a1[:width]
        b0, b1 = (later(self, wire(self, Mux(wanted, x, 0), width), 2) for x in (b0, b1))
        fractional_part = kept(stage(self, a1 * fraction, 2 * width))
        twisted = kept(stage(self, fractional_part * self._q, 3 * width))[2 * width :]
        return [kept(stage(self, term, 2 * width)) for term in (b1 * twisted, b0 * later(self, a1, 2))]
