"""Each multiplier inside the whole coprocessor, on random programs against the model."""

import random

import pytest

from litepqc.gateware.isa.formats import CodingId
from litepqc.model.formats.codings import unpack, words
from litepqc.model.rings import RLWE256
from litepqc.soc.profiles import named
from sw_tests.support.coprocessor.bench import Bench
from sw_tests.support.coprocessor.machine import Step
from sw_tests.support.coprocessor.programs import check_random_program

LONG = pytest.mark.full


@pytest.mark.parametrize(
    ("profile", "options"),
    [
        ("compact", {}),
        ("compact", {"insecure_lfsr": True}),
        pytest.param("compact", {"insecure_lfsr": True, "schoolbook": "plain"}, marks=LONG),
        pytest.param("compact", {"multiplier": "mdf", "lanes": 2}, marks=LONG),
        pytest.param("compact", {"multiplier": "ntt", "insecure_lfsr": True}, marks=LONG),
        pytest.param("default", {"multiplier": "schoolbook", "schoolbook": "plain"}, marks=LONG),
        pytest.param("saber", {"channels": 16}, marks=LONG),
        pytest.param("saber", {"channels": 256}, marks=LONG),
        pytest.param("mdf", {"rings": (RLWE256,), "lanes": 4}, marks=LONG),
    ],
    ids=str,
)
def test_random_programs(profile, options):
    bench, rng = Bench(named(profile, **options).config), random.Random(1)
    for _ in range(6):
        check_random_program(bench, rng, 40)


def test_a_build_with_no_multiplier_in_its_packer_rounds_every_residue():
    bench, q = Bench(named("compact").config), RLWE256.q
    for first in range(0, q, RLWE256.n):
        a = [x % q for x in range(first, first + RLWE256.n)]
        load = Step("load", (0, CodingId.WORDS, 0, 0, 0), words(RLWE256).encode(a))
        bench.run([load, Step("store", (0, CodingId.MESSAGE, 0, 0), b"", 32)])
        assert unpack(bench.read(0, 32), 1) == [q < 4 * x < 3 * q for x in a]
