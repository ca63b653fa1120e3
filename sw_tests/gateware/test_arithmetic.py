"""The modular multipliers, and the NTT's commands on extreme operands."""

import random
from itertools import product

import pytest
from litex.gen import LiteXModule
from migen import If, Signal

from litepqc.gateware.isa.formats import CodingId
from litepqc.gateware.lib.arithmetic.multiplier import Barrett, Fermat, cheapest
from litepqc.gateware.lib.logic import delay
from litepqc.model.formats.codings import words
from litepqc.soc.profiles import PROFILES
from litepqc.toolchain.harness import Harness
from sw_tests.gateware.drivers import operands
from sw_tests.support.coprocessor.bench import RAM_BYTES, fresh_bench
from sw_tests.support.coprocessor.machine import Machine

DEFAULT_MODULI = [ring.q for ring in PROFILES["default"].rings]


class Sweep(LiteXModule):
    """Counts b through all residues for each a, and checks each product against a running sum."""

    def __init__(self, moduli, index):
        self.unit = unit = cheapest(moduli)(moduli, index)
        q, expected = moduli[index], Signal(unit.width + 1)
        self.go, self.stride = Signal(), Signal(unit.width)
        self.wrong, self.checked = Signal(32), Signal(32)
        self.sync += If(
            self.go,
            unit.b.eq(unit.b + 1),
            expected.eq(expected + unit.a),
            If(expected + unit.a >= q, expected.eq(expected + unit.a - q)),
            If(unit.b == q - 1, unit.b.eq(0), expected.eq(0), unit.a.eq(unit.a - self.stride)),
        ).Else(unit.a.eq(q - 1))
        self.sync += If(
            delay(self, self.go, unit.latency),
            self.checked.eq(self.checked + 1),
            If(unit.product != delay(self, expected, unit.latency), self.wrong.eq(self.wrong + 1)),
        )


@pytest.mark.parametrize("moduli, index", [(DEFAULT_MODULI, i) for i in range(3)] + [([65537], 0)])
def test_reducer_on_a_sweep_of_products(moduli, index, full):
    """Under --full that is every product, but for q = 65537."""
    q, dut = moduli[index], Sweep(moduli, index)
    stride = max(1, q * q // (200_000_000 if full else 2_000_000))
    sim = Harness(dut, {"go": dut.go, "stride": dut.stride}, {"wrong": dut.wrong, "checked": dut.checked})
    sim.tick()
    sim.set(go=1, stride=stride)
    count = q * ((q - 1) // stride + 1)
    sim.tick(count + dut.unit.latency)
    assert (sim.get("wrong"), sim.get("checked")) == (0, count)


def test_the_reducer_follows_the_modulus():
    assert [cheapest(moduli) for moduli in ([65537], [65537, 7681], [7681])] == [Fermat, Barrett, Barrett]


@pytest.mark.parametrize("index", range(3))
def test_transforms_on_extreme_operands(index):
    config, rng = PROFILES["default"], random.Random(index)
    bench, ring = fresh_bench(config), config.rings[index]
    form = words(ring)
    for a, b in product(operands(ring, rng), repeat=2):
        memory = form.encode(a) + form.encode(b)
        machine = Machine(config, memory.ljust(RAM_BYTES, b"\0"))
        machine.do("ring", index)
        for slot in range(2):
            machine.do("load", slot, CodingId.WORDS, 0, 0, slot * form.size)
        steps = [("ntt", 2, 0), ("ntt", 3, 1), ("pointwise", 4, 2, 3), ("intt", 4, 4), ("intt", 5, 0)]
        for step in [*steps, ("pointwise", 6, 0, 1), ("pointwise_add", 7, 0, 1, 0)]:
            machine.do(*step)
        assert machine.slots[4] == ring.mul(a, b)
        for slot in range(2, 8):
            machine.do("store", slot, CodingId.WORDS, 0, slot * form.size)
        bench.write(0, memory)
        bench.run(machine.program)
        assert bench.read(0, 8 * form.size) == machine.memory[: 8 * form.size]
