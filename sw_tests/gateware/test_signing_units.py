"""What only a build that signs has, against the model, at the edges that random programs do not reach."""

import random

import pytest

from litepqc.gateware.isa.commands import Fault
from litepqc.gateware.isa.formats import CodingId
from litepqc.gateware.units.rounder import roundings
from litepqc.model.formats.codings import pack, words
from litepqc.model.hashes import Hash
from litepqc.model.rings import MLDSA
from litepqc.soc.profiles import PROFILES
from sw_tests.support.coprocessor.bench import RAM_BYTES, fresh_bench
from sw_tests.support.coprocessor.machine import Machine

CONFIG = PROFILES["nist"]
ROUNDINGS = roundings(CONFIG)
RING = CONFIG.rings.index(MLDSA)
WORDS = words(MLDSA)
OUTPUT = 0x4000
Q, N = MLDSA.q, MLDSA.n


@pytest.fixture
def bench():
    return fresh_bench(CONFIG)


def agree(bench, memory, *commands):
    """Run the commands on the bench and on the model, and return the model once they have been compared."""
    machine = Machine(CONFIG, memory.ljust(RAM_BYTES, b"\0"))
    for command in [("wipe",), ("ring", RING), *commands]:
        machine.do(*command)
    bench.write_csr("control", 1)
    bench.write(0, memory)
    bench.run(machine.program)
    assert bench.fault() == Fault.NONE
    size = sum(step.size_out for step in machine.program)
    assert bench.read(OUTPUT, size) == machine.memory[OUTPUT:][:size]
    assert (bench.status("rejected"), bench.status("flags")) == (machine.rejected, machine.flags)
    return machine


def load(slot):
    return "load", slot, CodingId.WORDS, 0, 0, slot * WORDS.size


def store(slot, place=0):
    return "store", slot, CodingId.WORDS, 0, OUTPUT + place * WORDS.size


@pytest.mark.parametrize("number", [n for n in ROUNDINGS if n])
def test_high_parts_and_hints_at_every_step(bench, number):
    """Beside each multiple of half a step the high part changes, or the sign of the low part."""
    half = ROUNDINGS[number].step // 2
    edges = [(x + offset) % Q for x in range(0, Q, half) for offset in (-1, 0, 1, 2)]
    for start in range(0, len(edges), N):
        values = (edges[start:] + edges * 2)[:N]
        for hint in (1, Q - 1):
            memory = WORDS.encode(values, [hint] * N)
            results = ("high", 2, 0, number), ("use_hint", 3, 0, 1, number), store(2), store(3, 1)
            agree(bench, memory, load(0), load(1), *results)


@pytest.mark.parametrize("number", ROUNDINGS)
def test_a_check_rejects_on_its_bound_in_any_place(bench, number):
    rng = random.Random(number)
    for s in CONFIG.signers:
        bound = min(s.gamma1, ROUNDINGS[number].step // 2) - s.beta
        for place in (0, N - 1, *rng.sample(range(N), 2)):
            for value in (bound - 1, bound, 1 - bound, -bound):
                poly = [value % Q if i == place else 0 for i in range(N)]
                machine = agree(
                    bench, WORDS.encode(poly), ("attempt", 0), load(0), ("check", 0, number, bound)
                )
                assert machine.rejected == (abs(value) == bound)


@pytest.mark.parametrize("ones", [0, 1, 79, 80, 81, N])
def test_the_hint_list_holds_as_many_as_it_may(bench, ones):
    places = random.Random(ones).sample(range(N), ones)
    polys = [[(Q - 1) * (i in places and i % 2 == half) for i in range(N)] for half in (0, 1)]
    listing = ("attempt", 80), ("hints_add", 0), ("hints_add", 1), ("hints_store", 82, OUTPUT)
    assert agree(bench, WORDS.encode(*polys), load(0), load(1), *listing).rejected == (ones > 80)


@pytest.mark.parametrize(
    ("hints", "is_bad"),
    [
        ([0, 255, 0, 255, 2, 4], False),
        ([0, 0, 0, 0, 0, 0], False),
        ([7, 7, 0, 0, 2, 2], True),
        ([8, 7, 0, 0, 2, 2], True),
        ([7, 8, 0, 0, 2, 1], True),
        ([1, 2, 3, 4, 2, 5], True),
        ([1, 2, 3, 4, 255, 255], True),
        ([7, 0, 0, 1, 1, 1], True),
    ],
    ids=["full", "empty", "repeated", "unordered", "count falls", "one too many", "far too many", "padding"],
)
def test_a_malformed_hint_list_rejects(bench, hints, is_bad):
    taking = ("attempt", 4), ("hints_load", 6, 0), ("hints_take", 0), ("hints_take", 1)
    assert agree(bench, bytes(hints), *taking, store(0), store(1, 1)).rejected == is_bad


def test_every_coding_at_its_extremes(bench):
    rng = random.Random(1)
    for form in dict.fromkeys(c for s in CONFIG.signers for c in (s.secret, s.t0, s.z)):
        number, highest = CONFIG.number(form), (1 << form.bits) - 1
        for top in {form.most, min(form.most + 1, highest), highest}:
            fields = [*rng.choices([0, 1, form.offset - 1, form.offset, form.offset + 1], k=N - 1), top]
            both_ways = ("load", 0, number, 1, 0, 0), store(0), ("store", 0, number, 0, OUTPUT + WORDS.size)
            assert agree(bench, pack(fields, form.bits), *both_ways).flags == (top > form.most)


def test_each_sampler_on_many_seeds(bench):
    for distribution in (d for d in CONFIG.distributions if d.ring == MLDSA):
        commands = [("seed_load", 0, 2, 0)]
        for nonce in range(12):
            commands += [
                ("hash_seed", Hash.SHAKE256, 0, 2, 2, nonce),
                ("sample", nonce, CONFIG.number(distribution)),
                store(nonce, nonce),
            ]
        agree(bench, bytes(range(64)), *commands)


@pytest.mark.parametrize(
    ("fault", "commands"),
    [
        (Fault.COMMAND, [("seed_load", 1, 2, 0)]),
        (Fault.COMMAND, [("seed_load", 0, 3, 0)]),
        (Fault.COMMAND, [("ring", RING), ("attempt", 4), ("hints_load", 129, 0)]),
        (Fault.FORMAT, [("ring", RING), ("high", 0, 0, len(ROUNDINGS))]),
        (Fault.FORMAT, [("ring", 1 - RING), ("check", 0, 0, 5)]),
        (Fault.FORMAT, [("ring", 1 - RING), ("hints_take", 0)]),
        (Fault.ORDER, [("ring", RING), ("squeeze_decode", 0, CodingId.WORDS)]),
        (Fault.ORDER, [("ring", RING), ("absorb_encoded", 0, CodingId.WORDS)]),
    ],
)
def test_fault(bench, fault, commands):
    for command in commands:
        bench.push(*command)
    bench.wait()
    assert bench.fault() == fault
