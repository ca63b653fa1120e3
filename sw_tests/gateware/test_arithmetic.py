"""The NTT's commands on extreme operands."""

import random
from itertools import product

import pytest

from litepqc.gateware.isa.formats import CodingId
from litepqc.model.formats.codings import words
from litepqc.soc.profiles import PROFILES
from sw_tests.gateware.drivers import operands
from sw_tests.support.coprocessor.bench import RAM_BYTES, fresh_bench
from sw_tests.support.coprocessor.machine import Machine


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
