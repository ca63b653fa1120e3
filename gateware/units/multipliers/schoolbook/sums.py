"""The two running sums of a row of the result, in two forms. Neither has more than one adder between registers."""

from litex.gen import LiteXModule
from migen import Mux, Signal

from litepqc.gateware.lib.arithmetic import modular
from litepqc.gateware.lib.logic import Value, register, wire
from litepqc.gateware.units.multipliers.arithmetic import add_or_subtract


class AlternatingSums(LiteXModule):
    """Two sums modulo q that take a term in turn, so that each has two cycles for it.

        Cycle  Register  Holds
        1      raw       the sum plus or minus the term, from 1 - q to 2q - 2
        2      reduced   that modulo q, in time for the same sum's next term

    Parameters:
        term, negative:  A residue, and whether to subtract it. The first sum's come first.
        first:           High with the first of a row's terms.
        addends:         What the two sums then start from.

    Attributes:
        totals:  The two sums, for one cycle, LATENCY cycles after the second one's last term.
    """

    LATENCY = 2

    def __init__(self, q: Value, term: Value, negative: Value, first: Value, addends: list[Value]) -> None:
        width = len(term)
        reduced = Signal(width)
        self.totals = [register(self, reduced), reduced]

        # # #

        base = Mux(first, addends[0], Mux(register(self, first), addends[1], reduced))
        raw = register(self, add_or_subtract(self, base, term, negative, width + 1))

        # A sum can only be q too high, and a difference q too low.
        subtracted = register(self, negative)
        moved = wire(self, raw - Mux(subtracted, (2 << width) - q, q), width + 1)
        in_range = Mux(subtracted, ~raw[-1], moved[-1])
        self.sync += reduced.eq(Mux(in_range, raw, moved))


class RunningSum(LiteXModule):
    """A sum modulo q that takes a term in every cycle.

    There is no time to reduce the sum, so it may lie anywhere from -q to q - 1. Each term comes as itself and
    less q, and the sum's sign picks the one that moves it towards zero.

        Cycle  Register           Holds
        1      positive, lowered  the term, and the term less q
        2      running            the sum, in two's complement
        3      total              the sum as a residue

    Parameters:
        term, negative:  A residue, and whether to subtract it.
        first:           High with the first of a row's terms.
        addend:          What the sum then starts from. It is read a cycle later.

    Attributes:
        total:  The sum, LATENCY cycles after its last term.
    """

    LATENCY = 3

    def __init__(self, q: Value, term: Value, negative: Value, first: Value, addend: Value) -> None:
        width = len(term)
        positive, lowered = register(self, term), register(self, term - q, width + 1)
        negative, first = register(self, negative), register(self, first)

        running = Signal(width + 1)
        base = wire(self, Mux(first, addend, running), width + 1)
        inward = Mux(base[-1] ^ negative, positive, lowered)
        self.sync += running.eq(add_or_subtract(self, base, inward, negative, width + 1))

        self.total = register(self, modular.make_positive(self, running, q))
