"""What is the NTT's own: its rings, its products of pairs, the second read port and its flush."""

import random
from itertools import product

import pytest
from migen import Cat, ResetInserter

from litepqc.gateware.config import Config
from litepqc.gateware.units.multipliers.base import Operation
from litepqc.gateware.units.multipliers.ntt import NttMultiplier
from litepqc.host.measure.workbench import Workbench
from litepqc.model import ntt
from litepqc.model.rings import MLKEM, RLWE256, RLWE512, Ring
from litepqc.toolchain.harness import Harness

DEFAULT = (RLWE256, RLWE512, MLKEM)
FULL = pytest.mark.full


def uniform(ring, rng):
    return [rng.randrange(ring.q) for _ in range(ring.n)]


@pytest.mark.parametrize(
    ("butterflies", "rings"),
    [
        (4, (*DEFAULT, Ring(1024, 61441), Ring(1024, 64513), Ring(512, 7681), Ring(256, 257))),
        pytest.param(1, (MLKEM, Ring(1024, 13313), Ring(512, 40961)), marks=FULL),
        pytest.param(2, (MLKEM, Ring(256, 8380417)), marks=FULL),
        pytest.param(8, (MLKEM,), marks=FULL),
        pytest.param(2, (Ring(256, 1073693441), Ring(256, 65537)), marks=FULL),
    ],
    ids=lambda value: " ".join(map(str, value)) if isinstance(value, tuple) else f"b{value}",
)
def test_any_job_may_follow_any_other_in_any_ring(butterflies, rings):
    bench, rng = Workbench(Config(rings, butterflies=butterflies, slots=4, banks=2)), random.Random(1)
    operations = [Operation.NTT, Operation.INTT, Operation.POINTWISE, Operation.POINTWISE_ADD]
    for ring in rings:
        bench.select(ring)
        for pair in product(operations, repeat=2):
            slots = [[ring.q - 1] * ring.n, *(uniform(ring, rng) for _ in range(3))]
            for slot, a in enumerate(slots):
                bench.load(slot, a)
            jobs, last = [], rng.randrange(4)
            for operation in pair:  # The second job reads what the first has just written.
                a, b, c, d = last, *(rng.randrange(4) for _ in range(3))
                jobs.append((operation, {"a": a, "b": b, "c": c, "d": d}))
                slots[d], last = expected(ring, operation, slots[a], slots[b], slots[c]), d
            bench.run(jobs)
            assert [bench.read(slot) for slot in range(4)] == slots, (ring, jobs)


def expected(ring, operation, a, b, c):
    if operation in (Operation.NTT, Operation.INTT):
        return (ntt.forward if operation is Operation.NTT else ntt.inverse)(ring, a)
    d = ntt.pointwise(ring, a, b)
    return ring.add(d, c) if operation is Operation.POINTWISE_ADD else d


def test_a_product_takes_two_cycles_a_row_unless_all_three_share_a_bank():
    bench, rng = Workbench(Config((MLKEM,), slots=8, banks=2)), random.Random(2)
    slots = [uniform(MLKEM, rng) for _ in range(6)]
    for slot, a in enumerate(slots):
        bench.load(slot, a)
    for a, b, c in product((0, 1), (2, 3), (4, 5)):
        for operation in (Operation.POINTWISE, Operation.POINTWISE_ADD):
            job = operation, {"a": a, "b": b, "c": c, "d": 6}
            steps = 3 if operation is Operation.POINTWISE_ADD and a % 2 == b % 2 == c % 2 else 2
            assert bench.run([job, job]) - bench.run([job]) == steps * 32
            assert bench.read(6) == expected(MLKEM, operation, slots[a], slots[b], slots[c])


@pytest.mark.parametrize(
    ("butterflies", "ring"),
    [(2, MLKEM), pytest.param(1, Ring(256, 2**57 + 25 * 2**13 + 1), marks=FULL)],
    ids=str,
)
def test_clean_waits_until_the_pipeline_is_flushed(butterflies, ring):
    """With no memory's sweep to hide behind, and with secrets still on the read ports."""
    unit = ResetInserter()(NttMultiplier(Config((ring,), butterflies=butterflies)))
    data = Cat(port.data for port in unit.reads)
    inputs = {"data": data, "hold": unit.reset, "wipe": unit.wipe, "valid": unit.job.valid}
    sim = Harness(unit, inputs | {"operation": unit.job.operation}, {"clean": unit.clean}, inspect=True)

    def states(operation, cut, seed):
        """Halfway through the wipe, and at its end."""
        rng, seen = random.Random(seed), []
        sim.set(hold=0, wipe=0, valid=1, operation=operation)
        for cycle in range(cut + 2 * unit.depth):
            sim.set(data=rng.getrandbits(len(data)), hold=cycle >= cut, wipe=cycle > cut)
            sim.tick()
            if cycle == cut + unit.depth // 2 or sim.get("clean"):
                sim.set(data=0)
                seen.append(sim.state())
            if sim.get("clean"):
                return seen
        raise AssertionError("it never became clean")

    for operation, cut in product((Operation.NTT, Operation.INTT, Operation.POINTWISE_ADD), (40, 41, 42)):
        (halfway, end), (other_halfway, other_end) = (states(operation, cut, seed) for seed in (1, 2))
        assert halfway != other_halfway
        assert [name for name in end if end[name] != other_end[name]] == []
