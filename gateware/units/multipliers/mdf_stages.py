"""The stages of a multi-path delay-feedback transform.

A polynomial streams through in beats of one coefficient a lane, in order. A stage multiplies in its first
cycle, and reduces, adds and subtracts in its second. No register here has a reset, so that the delay lines
can be shift-register LUTs: the zeros that follow a polynomial clear them.
"""

from typing import Any

from litex.gen import LiteXModule
from migen import READ_FIRST, Cat, Memory, Mux, Signal

from litepqc.gateware.lib.arithmetic import modular
from litepqc.gateware.lib.logic import register, wire
from litepqc.gateware.units.multipliers.parts import times

STAGE_LATENCY = 2


class Datapath(LiteXModule):
    """Arithmetic modulo q, on lanes."""

    def __init__(self, q: int) -> None:
        self.q, self.bits = q, q.bit_length()

    def _latch(self, value: Any, bits: int | None = None) -> Any:
        signal = Signal(bits or self.bits, reset_less=True)
        self.sync += signal.eq(value)
        return signal

    def add(self, x: Any, y: Any) -> Any:
        return modular.add(self, x, y, self.q, self.bits)

    def subtract(self, x: Any, y: Any) -> Any:
        return modular.subtract(self, x, y, self.q, self.bits)

    def multiply(self, x: Any, y: Any) -> Any:
        """x * y / 2^bits, a cycle later, on one DSP. If y is None, just x.

        This is Montgomery's reduction in two digits. With q = k * 2^m + 1, dividing by 2^m is taking k times
        the low m bits from the rest, so it needs no further multiplier.
        """
        if y is None:
            return self._latch(x)
        m = ((self.q - 1) & (1 - self.q)).bit_length() - 1
        k, rest = self.q >> m, self.bits - m
        product = wire(self, x * y, 2 * self.bits)
        partial = self._latch(product[m:] - times(self, product[:m], k, self.bits), self.bits + rest + 1)
        top = wire(self, partial[m:] - times(self, partial[:rest], k, 2 * rest), 2 * rest + 1)
        return modular.make_positive(self, wire(self, Cat(partial[rest:m], top)), self.q)

    def across(self, lanes: list[Any], span: int) -> list[Any]:
        """Butterflies between lanes `span` apart."""
        return [
            self._latch(self.subtract(lanes[i - span], x) if i & span else self.add(x, lanes[i + span]))
            for i, x in enumerate(lanes)
        ]

    def along(self, lanes: list[Any], beats: int, pairing: Any) -> list[Any]:
        """Butterflies between coefficients `beats` apart in each lane, which come out that much later.

        The first of a pair waits in the delay line. When the second arrives, with `pairing` high, their sum
        leaves and their difference is fed back into the line, to leave while the next ones fill it.
        """
        outputs = []
        for second in lanes:
            line = Signal(beats * self.bits, reset_less=True)
            first = line[-self.bits :]
            self.sync += line.eq(Cat(Mux(pairing, self.subtract(first, second), second), line))
            outputs.append(self._latch(Mux(pairing, self.add(first, second), first)))
        return outputs


class Schedule(LiteXModule):
    """Twiddles and switch settings, as tables indexed by the job's `cycle`. Equal requests share a table."""

    def __init__(self, cycle: Any) -> None:
        self._cycle = cycle
        self._tables: dict[tuple[int, ...], Any] = {}

    def play(self, values: list[int], start: int, bits: int) -> Any:
        """A signal that is `values[i]` in cycle `start + i`."""
        if len(set(values)) == 1:
            return values[0]
        table = tuple(values[(cycle + 1 - start) % len(values)] for cycle in range(len(values)))
        if table not in self._tables:
            memory = Memory(bits, len(table), init=table, name="twiddles")
            port = memory.get_port(async_read=True, mode=READ_FIRST)
            self.specials += memory, port
            self.comb += port.adr.eq(self._cycle)
            self._tables[table] = register(self, port.dat_r)
        return self._tables[table]
