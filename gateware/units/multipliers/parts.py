"""Small pieces that the schoolbook, LPMA and MDF multipliers share."""

from collections.abc import Callable
from typing import Any

from migen import Cat, If, Module, Mux, Signal

from litepqc.gateware.config import Config
from litepqc.gateware.lib.logic import choose, delay, register, wire
from litepqc.gateware.storage.ports import READ_LATENCY
from litepqc.gateware.units.multipliers.base import Multiplier, Operation
from litepqc.model.rings import Ring


def signed_digits(constant: int) -> list[tuple[int, int]]:
    """The fewest (sign, shift) whose sign * 2^shift add up to a positive constant, largest first."""
    binary = [(1, shift) for shift in range(constant.bit_length()) if constant >> shift & 1]
    triple = 3 * constant
    signs = [(triple >> i & 1) - (constant >> i & 1) for i in range(1, triple.bit_length())]
    return min(binary, [(sign, shift) for shift, sign in enumerate(signs) if sign], key=len)[::-1]


def times(module: Module, x: Any, constant: int, bits: int) -> Signal:
    """x * constant modulo 2^bits, by shifts and adds."""
    (_, top), *rest = signed_digits(constant)
    total = wire(module, x << top, bits)
    for sign, shift in rest:
        upper = wire(module, total[shift:] + x if sign > 0 else total[shift:] - x, bits - shift)
        total = wire(module, Cat(total[:shift], upper)) if shift else upper
    return total


class ProductMultiplier(Multiplier):
    """A multiplier of whole products, one job at a time, through one read port and one write port.

    With a single port no two operands can meet in a bank, so its time does not depend on the slots either.

    start:   High in the cycle in which a job is taken.
    busy:    High from the next cycle until `done`.
    held:    The job, while `busy`.
    adds:    Whether it has an addend.
    """

    features = frozenset({"products"})

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        self.config = config
        self.busy = Signal()
        self.start = wire(self, self.job.valid & self.job.ready)
        self.held = {
            name: register(self, getattr(self.job, name), enable=self.start)
            for name, *_ in self.job.payload.layout
        }
        self.adds = register(self, self.job.operation != Operation.MUL, enable=self.start)
        self.comb += self.job.ready.eq(~self.busy)
        self.sync += self.busy.eq(self.start | self.busy & ~self.done)

    def by_ring(self, value: Callable[[Ring], Any]) -> Any:
        """`value` of the current ring."""
        return wire(self, choose(self.ring, [value(ring) for ring in self.config.rings]))

    def fetch(self, when: Any, slot: str, row: Any) -> Any:
        """Read a row of one of the job's slots. It is held from READ_LATENCY + 1 cycles later."""
        port = self.reads[0]
        self.comb += If(when, port.valid.eq(1), port.slot.eq(self.held[slot]), port.row.eq(row))
        return register(self, port.data, enable=delay(self, when, READ_LATENCY))

    def fetch_addend(self, when: Any, slot: str, row: Any) -> Any:
        """`fetch`, or zeros if the job has no addend."""
        held = self.fetch(when & self.adds, slot, row)
        self.sync += If(~self.adds, held.eq(0))
        return held

    def sign_and_magnitude(self, x: Any, valid: Any) -> tuple[Any, Any]:
        """Split a residue, and raise `fault` if it is `valid` and beyond the limit."""
        limit = self.limit(self.config)
        assert limit is not None
        bits = limit.bit_length()
        negative = self.by_ring(lambda ring: x[ring.bits - 1])
        opposite = self.by_ring(lambda ring: wire(self, ring.q % (1 << bits) - x[:bits], bits))
        self.sync += self.fault.eq(valid & self.by_ring(lambda ring: (x > limit) & (x < ring.q - limit)))
        return negative, wire(self, Mux(negative, opposite, x[:bits]))
