"""Each multiplier on the simulated SoC, driven by the firmware."""

import json
import random
from dataclasses import replace
from pathlib import Path

import pytest

from litepqc.host.device.client import Client
from litepqc.model.rings import RLWE256, SABER, Ring
from litepqc.model.sets import SETS
from litepqc.soc.profiles import named
from litepqc.soc.sim import Simulator
from sw_tests.support.firmware.library import CPU, HW, Error, RefusedError
from sw_tests.support.firmware.machines import on_soc

VECTORS = json.loads((Path(__file__).parents[1] / "vectors/rlwe.json").read_text())
LONG = pytest.mark.full


def cases(name):
    return [{key: bytes.fromhex(value) for key, value in case.items()} for case in VECTORS[name]["cases"]]


@pytest.mark.parametrize(
    ("profile", "options"),
    [
        ("compact", {}),
        pytest.param("mdf", {}, marks=LONG),
        pytest.param("default", {"multiplier": "schoolbook", "schoolbook": "narrow"}, marks=LONG),
    ],
    ids=str,
)
def test_the_vectors_hold_on_every_multiplier(profile, options, full):
    with on_soc(profile, **options) as library:
        hw = library.on(HW)
        for s in named(profile, **options).config.accelerated:
            for case in cases(s.name)[: None if full else 2]:
                assert hw.keygen(s, case["seed"]) == (case["pk"], case["sk"])
                assert hw.encrypt(s, case["pk"], case["msg"], case["coins"]) == case["ct"]
                assert hw.decrypt(s, case["sk"], case["ct"]) == case["decrypted"]


@LONG
def test_both_paths_of_the_lfsr_build_follow_its_model():
    s, case = replace(SETS["rlwe256"], insecure_lfsr=True), cases("rlwe256")[-1]
    pk, sk = s.keygen(case["seed"])
    ct = s.encrypt(pk, case["msg"], case["coins"])
    assert pk != case["pk"]
    with on_soc("compact", insecure_lfsr=True) as library:
        assert library.value("pqc_selftest") == 0
        for path in map(library.on, (HW, CPU)):
            assert path.keygen(s, case["seed"]) == (pk, sk)
            assert path.encrypt(s, pk, case["msg"], case["coins"]) == ct
            assert path.decrypt(s, sk, ct) == case["msg"]
        other = cases("rlwe512r")[0]
        assert library.keygen(SETS["rlwe512r"], other["seed"]) == (other["pk"], other["sk"])


@LONG
def test_the_lfsr_build_warns():
    with Simulator(named("compact", insecure_lfsr=True)) as simulator:
        banner = b""
        while b"pqc> " not in banner:
            banner += simulator.read(600) or pytest.fail(f"silence after {banner!r}")
        assert b"WARNING: built with --insecure-lfsr" in banner
        assert "keeps no secret" in Client(simulator, 600).request("keygen", set="rlwe256").values["warning"]


@pytest.mark.parametrize(("profile", "ring", "limit"), [("compact", RLWE256, 31), ("saber", SABER, 5)])
def test_a_factor_beyond_the_limit_is_an_error(profile, ring, limit):
    rng = random.Random(1)
    a, c = ([rng.randrange(ring.q) for _ in range(ring.n)] for _ in range(2))
    b = [rng.randint(-limit, limit) % ring.q for _ in range(ring.n)]
    with on_soc(profile) as library:
        hw = library.on(HW)
        for value in (limit + 1, ring.q - limit - 1):
            with pytest.raises(RefusedError, match=Error.RANGE.name):
                hw.polymul(ring, a, [*b[:-1], value], c)
            assert hw.polymul(ring, a, b, c) == ring.add(ring.mul(a, b), c)


@LONG
def test_a_wide_ring_multiplies():
    ring, rng = Ring(1024, 536903681), random.Random(2)
    a, b, c = ([rng.randrange(ring.q) for _ in range(ring.n)] for _ in range(3))
    with on_soc(rings=(ring,)) as library:
        assert library.on(HW).polymul(ring, a, b, c) == ring.add(ring.mul(a, b), c)
