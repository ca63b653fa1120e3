"""Jobs that start before the one that they wait for has finished, on the lightweight paper's build."""

import random
from itertools import product

import pytest

from litepqc.gateware.control import chaining
from litepqc.gateware.isa.formats import CodingId
from litepqc.model.formats.codings import words
from litepqc.model.rings import RLWE256
from litepqc.model.sets import SETS
from litepqc.soc.profiles import named
from sw_tests.support.coprocessor.bench import Bench, fresh_bench
from sw_tests.support.coprocessor.machine import Machine

CONFIG = named("compact", schoolbook="plain", insecure_lfsr=True).config
NOISE, UNIFORM = (CONFIG.number(d) for d in (SETS["rlwe256"].noise, SETS["rlwe256"].uniform))
SLOTS = range(4)
SIZE, LOADED, STORED = words(RLWE256).size, 0x2000, 0x4000
PRODUCT = ("mul_add", 0, 1, 2, 3)


def agrees(bench, *commands):
    """Whether these commands, on four random polynomials, leave the slots as the model does."""
    rng = random.Random(1)
    polynomials = [[rng.randrange(RLWE256.q) for _ in range(RLWE256.n)] for _ in SLOTS]
    memory = rng.randbytes(LOADED) + b"".join(map(words(RLWE256).encode, polynomials))
    machine = Machine(CONFIG, memory.ljust(2 * STORED, b"\0"))
    for slot in SLOTS:
        machine.do("load", slot, CodingId.WORDS, 0, 0, LOADED + slot * SIZE)
    for command in commands:
        machine.do(*command)
    for slot in SLOTS:
        machine.do("store", slot, CodingId.WORDS, 0, STORED + slot * SIZE)
    bench.run(machine.program)
    return bench.read(STORED, 4 * SIZE) == machine.memory[STORED : STORED + 4 * SIZE]


@pytest.mark.parametrize("distribution", [NOISE, UNIFORM], ids=["noise", "uniform"])
def test_a_product_may_follow_a_sample_into_any_of_its_slots(distribution):
    bench = fresh_bench(CONFIG)
    assert [d for d in SLOTS if not agrees(bench, ("sample", d, distribution), PRODUCT)] == []


def test_the_sampler_stays_ahead_while_the_adder_takes_its_bank():
    assert agrees(fresh_bench(CONFIG), ("add", 3, 3, 3), ("sample", 2, NOISE), ("mul", 0, 1, 2))


def test_a_sum_may_follow_a_product_on_any_of_its_slots():
    bench = fresh_bench(CONFIG)
    sums = [("sub", d, a, 3) for d, a in product(SLOTS, (0, 1))]
    assert [command for command in sums if not agrees(bench, PRODUCT, command)] == []


def test_a_sum_does_not_follow_the_second_of_two_products_when_the_first_ends():
    assert agrees(fresh_bench(CONFIG), ("mul", 3, 1, 2), PRODUCT, ("add", 0, 0, 0))


@pytest.mark.full
def test_a_follower_that_starts_too_soon_is_caught(monkeypatch):
    def eager(config, units):
        return {"multiplier": chaining.Link("sampler", units["sampler"].ahead)}

    monkeypatch.setattr(chaining, "links", eager)
    assert not agrees(Bench(CONFIG), ("sample", 1, NOISE), PRODUCT)
