"""LPMA's channels, and the window in which the coefficients of b travel past them."""

from litex.gen import LiteXModule
from migen import Mux, Replicate, Signal

from litepqc.gateware.lib.logic import Value, choose, wire
from litepqc.gateware.units.multipliers.arithmetic import add_or_subtract
from litepqc.gateware.units.multipliers.product import flowing

LIMIT = 5

# A factor is a coefficient of b in four bits. 0 is zero, so an idle window is all zeros.
_SELECT = slice(0, 2)  # The magnitude less 1 if _LOW. Otherwise 1 for a magnitude of 5, and 0 for none.
_LOW = 2  # Whether the magnitude is 1 to 4.
_NEGATIVE = 3
_MAGNITUDES = [0b000, 0b100, 0b101, 0b110, 0b111, 0b001, 0, 0]


def encode(module: LiteXModule, negative: Value, magnitude: Value) -> Signal:
    """A coefficient of b as a factor."""
    return wire(module, wire(module, choose(magnitude, _MAGNITUDES), _NEGATIVE) | negative << _NEGATIVE, 4)


class Window(LiteXModule):
    """A row of channels, each of which sums multiples of a's coefficients, in two LUTs a bit.

    All channels see the same coefficient of a, while the factors move on by one channel a cycle. In a channel:

        Cycle  Register     Holds
        1      picked       1, 2, 3 or 4 times the coefficient: a LUT6 has room for no fifth choice
        2      accumulator  the sum so far, plus or minus that, the fivefold or nothing

    No register has a reset. While `factor` is zero and `clear` is high, the window clears itself, a channel a cycle.

    Parameters:
        channels:     How many.
        once, thrice: A coefficient of a, and three times it.
        factor:       The first channel's factor, from `encode`.
        clear:        Zeroes the sums, in place of a factor. It travels as a factor does.

    Attributes:
        totals:  totals[i] is the sum of channel i up to the factor that entered i + 2 cycles ago.
    """

    def __init__(self, channels: int, once: Value, thrice: Value, factor: Value, clear: Value) -> None:
        self.totals: list[Value] = []

        # # #

        width = len(once)
        multiples = [once, wire(self, once << 1, width), thrice, wire(self, once << 2, width)]
        fivefold = flowing(self, once + (once << 2), width=width)
        for _ in range(channels):
            picked = flowing(self, choose(factor[_SELECT], multiples))
            factor, clear = flowing(self, factor), flowing(self, clear)

            term = Mux(factor[_LOW], picked, fivefold & Replicate(factor[0], width))
            accumulator = Signal(width, reset_less=True)
            total = add_or_subtract(self, accumulator, term, factor[_NEGATIVE], width)
            self.sync += accumulator.eq(Mux(clear, 0, total))
            self.totals.append(accumulator)
