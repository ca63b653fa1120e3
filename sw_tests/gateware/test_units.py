"""Each unit alone against the model, on extreme and random operands, with its streams stalled."""

import random
from itertools import pairwise, product

import pytest
from migen import Signal

from litepqc.gateware.config import Config
from litepqc.gateware.storage.ports import Geometry
from litepqc.gateware.units.adder import Adder
from litepqc.gateware.units.codec.packer import Packer
from litepqc.gateware.units.codec.unpacker import Unpacker
from litepqc.gateware.units.hashing.sponge import PipelinedSponge, Sponge
from litepqc.gateware.units.samplers.sources import HashSampler
from litepqc.gateware.units.seeds import Access, Seeds
from litepqc.model import rings
from litepqc.model.formats.codings import pack
from litepqc.model.formats.distributions import Gaussian
from litepqc.model.hashes import Hash
from litepqc.model.sets import SETS
from sw_tests.gateware.drivers import Collector, Feeder, Slots, UnitBench, operands

EVERYTHING = Config(rings=(rings.RLWE256, rings.RLWE512, rings.MLKEM, rings.SABER), sets=tuple(SETS))
STALLS = (0, 0.2, 0.7)


@pytest.fixture(params=[8, 2], ids=["4 lanes", "1 lane"])
def geometry(request):
    return Geometry(4, 512 // request.param, request.param, 14)


def test_adder(geometry):
    rng, select = random.Random(1), Signal(2)
    unit = Adder(EVERYTHING, geometry, select)
    slots = Slots(geometry, unit.read, unit.write)
    bench = UnitBench(unit, [slots], {"ring": select})
    for index, ring in enumerate(EVERYTHING.rings):
        bench.sim.set(ring=index)
        for a, b, subtract in product(operands(ring, rng), operands(ring, rng), (0, 1)):
            slots.rows.clear()
            slots.put(0, a)
            slots.put(1, b)
            d = rng.randrange(3)
            bench.run(rng, rng.choice(STALLS), subtract=subtract, d=d, a=0, b=1)
            assert slots.take(d) == (ring.sub(a, b) if subtract else ring.add(a, b))


def test_packer(geometry):
    rng, unit = random.Random(2), Packer(EVERYTHING, geometry)
    slots, collector = Slots(geometry, read=unit.reader.port), Collector(unit.sender)
    bench = UnitBench(unit, [slots, collector])
    for index, form in enumerate(EVERYTHING.codings):
        ring = form.ring
        every_residue = [[x % ring.q for x in range(i, i + ring.n)] for i in range(0, ring.q, ring.n)]
        for a in operands(ring, rng) + (every_residue if form.encoder and geometry.row == 8 else []):
            slots.put(2, a)
            bench.run(rng, rng.choice(STALLS), a=2, format=index)
            assert collector.take() == form.encode(a)


@pytest.fixture
def unpacker(geometry):
    unit = Unpacker(EVERYTHING, geometry)
    slots, feeder = Slots(geometry, write=unit.writer.port), Feeder(unit.receiver)
    bench, rng = UnitBench(unit, [slots, feeder], watch={"flags": unit.flags}), random.Random(3)

    def decode(index, data, stalls=None):
        feeder.load(data)
        cycles = bench.run(rng, rng.choice(STALLS) if stalls is None else stalls, d=1, format=index, flags=2)
        assert 4 * feeder.taken == len(data)
        return slots.take(1), bench.seen["flags"], cycles

    return decode


def test_unpacker(unpacker):
    rng = random.Random(4)
    for index, form in enumerate(EVERYTHING.codings):
        ring = form.ring
        inputs = [form.encode(a) for a in operands(ring, rng)]
        if form.bits <= ring.bits:
            inputs += [rng.randbytes(form.size), b"\xff" * form.size]
        for data in inputs:
            assert unpacker(index, data)[:2] == (
                form.decode(data),
                0 if form.decoder or form.is_valid(data) else 2,
            )


def test_unpacker_flags_one_bad_field_in_the_same_time(unpacker):
    for index, form in enumerate(EVERYTHING.codings):
        ring, q = form.ring, form.ring.q
        if form.decoder:
            continue
        edges = {q - 1: 0, q: 2, (1 << form.bits) - 1: 2}
        if form.limit:
            edges |= {form.limit: 0, form.limit + 1: 2, q - form.limit: 0, q - form.limit - 1: 2, q - 1: 0}
        times = set()
        for (value, flags), position in zip(edges.items(), [0, 1, 2, 3, -1, -2, -3], strict=False):
            if value >> form.bits == 0:
                for where in (position, -1 - position):
                    fields = [0] * ring.n
                    fields[where] = value
                    _, seen, cycles = unpacker(index, pack(fields, form.bits), stalls=0)
                    assert seen == flags, (form, value, where)
                    times.add(cycles)
        assert len(times) == 1


@pytest.fixture
def sampler(geometry):
    unit = HashSampler(EVERYTHING, geometry)
    slots, feeder = Slots(geometry, write=unit.writer.port), Feeder(unit.sink)
    bench, rng = UnitBench(unit, [slots, feeder], watch={"release": unit.release}), random.Random(5)

    def check(index, data, stalls):
        distribution = EVERYTHING.distributions[index]
        ring = distribution.ring
        feeder.load(data)
        cycles = bench.run(rng, stalls, d=3, format=index)
        rest = memoryview(data + bytes(8 * ring.n))

        def stream(size):
            nonlocal rest
            piece, rest = rest[:size], rest[size:]
            return bytes(piece)

        assert slots.take(3) == distribution.sample(stream)
        assert bench.seen["release"]
        assert distribution.drops or 64 * feeder.taken == ring.n * distribution.field_bits
        return cycles

    return check


def test_sampler(sampler):
    rng = random.Random(6)
    for index, distribution in enumerate(EVERYTHING.distributions):
        ring = distribution.ring
        size = 8 * ring.n
        for stalls in STALLS:
            sampler(index, rng.randbytes(size), stalls)
        times = {sampler(index, data, 0) for data in (bytes(size), b"\xff" * size, rng.randbytes(size))}
        assert distribution.drops or len(times) == 1


def test_gaussian_at_every_threshold(sampler):
    for index, distribution in enumerate(EVERYTHING.distributions):
        if isinstance(distribution, Gaussian):
            words = [min(t + step, 2**63 - 1) for t in distribution.thresholds() for step in (-1, 0, 1)]
            sampler(index, pack([2 * u + sign for u in words for sign in (0, 1)], 64), 0.2)


def test_uniform_on_a_stream_that_is_mostly_rejected(sampler):
    rng = random.Random(7)
    for index, distribution in enumerate(EVERYTHING.distributions):
        ring = distribution.ring
        if distribution.drops:
            choices = [0, ring.q - 1, ring.q, ring.q + 1, (1 << ring.bits) - 1]
            fields = rng.choices(choices, [1, 1, 8, 4, 4], k=12 * ring.n)
            sampler(index, pack(fields, distribution.field_bits), 0.1)


@pytest.mark.parametrize("function", Hash, ids=lambda h: h.name)
def test_sponge_around_the_block_size(function):
    rng, unit = random.Random(8), Sponge()
    feeder, collector = Feeder(unit.receiver), Collector(unit.sender)
    bench, rate = UnitBench(unit, [feeder, collector]), function.rate
    lengths = [*range(6), *range(rate - 5, rate + 6), *range(2 * rate - 1, 2 * rate + 2)]
    for length, size in zip(lengths, reversed(lengths), strict=True):
        data, stalls = rng.randbytes(length), rng.choice(STALLS)
        suffix = rng.randbytes(rng.randrange(3))
        size = size + 1 if function.is_extendable else (200 - rate) // 2
        feeder.load(data)
        bench.run(rng, stalls, begin=1, hash=function, gather=length > 0)
        bench.run(rng, stalls, end=1, count=len(suffix), suffix=int.from_bytes(suffix, "little"))
        bench.run(rng, stalls, squeeze=1, length=size)
        assert collector.take()[:size] == function.digest(data + suffix, size)


@pytest.mark.parametrize("kind", [Sponge, PipelinedSponge])
def test_sponge_joins_runs_of_any_length(kind):
    rng, unit = random.Random(10), kind()
    feeder, collector = Feeder(unit.receiver), Collector(unit.sender)
    bench, function = UnitBench(unit, [feeder, collector]), Hash.SHA3_512
    for total, count in product(range(function.rate - 6, function.rate + 3), range(3)):
        data, suffix, stalls = rng.randbytes(total), rng.randbytes(count), rng.choice(STALLS)
        bench.run(rng, stalls, begin=1, hash=function)
        for start, end in pairwise([0, *sorted(rng.sample(range(1, total), 20)), total]):
            feeder.load(data[start:end])
            bench.run(rng, stalls, gather=1)
        bench.run(rng, stalls, end=1, count=count, suffix=int.from_bytes(suffix, "little"))
        bench.run(rng, stalls, squeeze=1, length=64)
        bench.run(rng, 0, begin=1, hash=function)  # The pipelined one's last words outlast their job.
        assert collector.take() == function.digest(data + suffix, 64)


@pytest.mark.parametrize("function", [Hash.SHAKE128, Hash.SHAKE256], ids=lambda h: h.name)
def test_sponge_gives_a_block_in_24_cycles(function):
    rng, unit = random.Random(11), Sponge()
    bench = UnitBench(unit, [], {"ready": unit.source.ready}, {"valid": unit.source.valid})
    bench.run(rng, 0, begin=1, hash=function, end=1)
    sim, times = bench.sim, []
    sim.set(ready=1, job_valid=1, job_begin=0, job_end=0, job_feed=1)
    for cycle in range(200):
        times += [cycle] * sim.get("valid")
        sim.tick()
    starts = times[:: function.rate // 8]
    assert len(starts) > 5 and {b - a for a, b in pairwise(starts)} == {24}


def test_seeds_hold_and_select():
    rng, unit = random.Random(9), Seeds()
    feeder, collector = Feeder(unit.receiver), Collector(unit.sender)
    bench = UnitBench(
        unit, [feeder, collector], {"valid": unit.verdict.valid, "differs": unit.verdict.differs}
    )
    seeds = [rng.randbytes(32) for _ in range(8)]
    for index, seed in enumerate(seeds):
        feeder.load(seed)
        bench.run(rng, rng.choice(STALLS), access=Access.WRITE, seed=index)
    times = set()
    for differs in (0, 1):
        bench.sim.set(valid=1, differs=differs)
        times.add(bench.run(rng, 0, access=Access.SELECT, seed=differs, other=7))
    seeds[1] = seeds[7]
    for index, seed in enumerate(seeds):
        bench.run(rng, rng.choice(STALLS), access=Access.READ, seed=index)
        assert collector.take() == seed
    assert len(times) == 1
