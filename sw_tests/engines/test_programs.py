"""Each multiplier inside the whole coprocessor, on random programs against the model."""

import random

import pytest

from litepqc.model.rings import RLWE256
from litepqc.soc.profiles import named
from sw_tests.gateware.bench import Bench
from sw_tests.gateware.programs import check_random_program

LONG = pytest.mark.full


@pytest.mark.parametrize(
    ("profile", "options"),
    [
        ("compact", {}),
        ("compact", {"insecure_lfsr": True}),
        ("compact", {"multiplier": "mdf", "lanes": 2}),
        pytest.param("compact", {"multiplier": "ntt", "insecure_lfsr": True}, marks=LONG),
        pytest.param("default", {"multiplier": "schoolbook", "schoolbook": "plain"}, marks=LONG),
        pytest.param("saber", {"channels": 16}, marks=LONG),
        pytest.param("mdf", {"rings": (RLWE256,), "lanes": 4}, marks=LONG),
    ],
    ids=str,
)
def test_random_programs(profile, options):
    bench, rng = Bench(named(profile, **options).config), random.Random(1)
    for _ in range(6):
        check_random_program(bench, rng, 40)
