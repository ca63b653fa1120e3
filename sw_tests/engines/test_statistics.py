"""The gateware's Gaussian samples against the distribution itself, with no table in between."""

import math
import random
from collections import Counter
from itertools import pairwise
from statistics import NormalDist, correlation

import pytest

from litepqc.gateware.isa.formats import CodingId
from litepqc.model.formats.codings import packed
from litepqc.model.formats.distributions import Gaussian
from litepqc.model.rings import RLWE256
from litepqc.model.sets import SETS
from litepqc.soc.profiles import named
from sw_tests.support.coprocessor.bench import Bench
from sw_tests.support.coprocessor.machine import Step

NOISE, SIGMA = SETS["rlwe256"].noise, 11.31 / math.sqrt(2 * math.pi)
RIGHT_TABLE = Gaussian.thresholds
POLYNOMIALS = 100
TAIL = 14  # Values from here on share a bin on each side, so that every bin expects 30 or more.
Z = NormalDist().inv_cdf(1 - 1e-6)


def draw(insecure_lfsr):
    config, rng = named("compact", insecure_lfsr=insecure_lfsr).config, random.Random(1)
    bench, form, samples = Bench(config), packed(RLWE256), []
    for _ in range(POLYNOMIALS):
        bits = rng.randbytes(config.fed_bytes(NOISE))
        bench.run(
            [
                Step("sample", (0, config.number(NOISE)), bits),
                Step("store", (0, CodingId.PACKED, 0, 0), b"", form.size),
            ]
        )
        samples += [x - RLWE256.q * (2 * x > RLWE256.q) for x in form.decode(bench.read(0, form.size))]
    return samples


def fits(samples):
    """Pearson's test, which a right sampler fails once in a million. The bound is Wilson and Hilferty's."""
    weights = Counter()
    for x in range(-31, 32):
        weights[max(-TAIL, min(x, TAIL))] += math.exp(-x * x / (2 * SIGMA**2))
    seen = Counter(max(-TAIL, min(x, TAIL)) for x in samples)
    expected = {x: len(samples) * weight / weights.total() for x, weight in weights.items()}
    k = len(expected) - 1
    bound = k * (1 - 2 / (9 * k) + Z * math.sqrt(2 / (9 * k))) ** 3
    return sum((seen[x] - e) ** 2 / e for x, e in expected.items()) < bound


@pytest.mark.parametrize("insecure_lfsr", [False, True])
def test_the_right_table_is_accepted(insecure_lfsr):
    samples = draw(insecure_lfsr)
    assert fits(samples)
    neighbours = zip(*pairwise(map(abs, samples)), strict=True)
    assert abs(correlation(*neighbours)) < Z / math.sqrt(len(samples))


def wider(_, precision):
    return RIGHT_TABLE(SETS["rlwe512"].noise, precision)


def zero_counted_twice(distribution, precision):
    table, one = RIGHT_TABLE(distribution, precision), 1 << precision
    return tuple((t + table[0]) * one // (one + table[0]) for t in table)


@pytest.mark.parametrize("table", [pytest.param(wider, marks=pytest.mark.full), zero_counted_twice])
def test_a_wrong_table_is_rejected(table, monkeypatch):
    monkeypatch.setattr(Gaussian, "thresholds", table)
    assert not fits(draw(insecure_lfsr=True))
