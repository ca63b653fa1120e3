"""The model against definitions written another way."""

import json
import random
from fractions import Fraction
from pathlib import Path

import pytest

from litepqc.model import hashes, ntt, rings
from litepqc.model.formats.codings import pack, unpack
from litepqc.model.rings import Ring
from litepqc.model.schemes import rlwe
from litepqc.model.schemes.mlkem import MLKEM_SETS
from litepqc.model.schemes.rlwe import RLWE_SETS
from litepqc.model.sets import SETS

VECTORS = json.loads((Path(__file__).parents[1] / "vectors" / "rlwe.json").read_text())


def random_poly(ring, rng):
    return [rng.randrange(ring.q) for _ in range(ring.n)]


def test_product_is_negacyclic_schoolbook():
    ring, rng = Ring(32, 7681), random.Random(1)
    a, b = random_poly(ring, rng), random_poly(ring, rng)
    expected = [sum(a[j] * b[i - j] * (1 if j <= i else -1) for j in range(32)) % 7681 for i in range(32)]
    assert ring.mul(a, b) == expected


@pytest.mark.parametrize(
    "ring", [rings.RLWE256, rings.RLWE512, rings.MLKEM, Ring(2048, 2**57 + 25 * 2**13 + 1)], ids=str
)
def test_transform_multiplies(ring):
    rng = random.Random(2)
    a, b = random_poly(ring, rng), random_poly(ring, rng)
    assert ntt.inverse(ring, ntt.pointwise(ring, ntt.forward(ring, a), ntt.forward(ring, b))) == ring.mul(
        a, b
    )


def test_mlkem_twiddles_are_those_of_fips_203():
    assert ntt.twiddles(rings.MLKEM)[:4] == (1, 1729, 2580, 3289)
    assert ntt.pair_twiddles(rings.MLKEM)[:2] == [17, 3329 - 17]


def test_a_ring_without_a_transform_has_a_nearest_one():
    assert not ntt.has_transform(rings.SABER)
    assert not ntt.has_transform(Ring(256, 513))
    assert ntt.nearest_ring(rings.SABER) == rings.RLWE256


@pytest.mark.parametrize(
    "n, q, cause", [(300, 7681, "power of two"), (256, 1, "at least 2"), (256, 2**58, "58 bits")]
)
def test_bad_rings_are_refused(n, q, cause):
    with pytest.raises(ValueError, match=cause):
        Ring(n, q)


@pytest.mark.parametrize("parameters", RLWE_SETS, ids=lambda s: s.name)
def test_thresholds(parameters):
    assert [f"{t:016x}" for t in parameters.noise.thresholds()] == VECTORS[parameters.name]["thresholds"]


@pytest.mark.parametrize(
    "form", dict.fromkeys(c for s in MLKEM_SETS for c in (s.u, s.v, s.message)), ids=lambda c: c.name
)
def test_mlkem_roundings_are_exact(form):
    half = Fraction(1, 2)
    scale = Fraction(1 << form.bits, 3329)
    residues = [*range(3329), *[0] * 7]
    assert unpack(form.encode(residues), form.bits) == [
        int(x * scale + half) % (1 << form.bits) for x in residues
    ]
    fields = [*range(1 << form.bits)] * 8
    assert form.decode(pack(fields, form.bits)) == [int(y / scale + half) for y in fields]


@pytest.mark.parametrize("q", rlwe.custom_moduli(256))
def test_rlwe_message_coding(q):
    form = rlwe.custom(f"256:{q}:3").message
    ring, residues = form.ring, [*range(q), *[0] * 7]
    assert [form.encoder(x) % 2 for x in residues] == [int(ring.q < 4 * x < 3 * ring.q) for x in residues]
    assert form.decode(b"\x01")[:2] == [(ring.q - 1) // 2, 0]


def test_sizes():
    sizes = {name: (s.pk_bytes, s.sk_bytes, s.ct_bytes) for name, s in SETS.items()}
    assert sizes == {
        "rlwe256": (448, 416, 832),
        "rlwe512": (928, 896, 1792),
        "rlwe512r": (928, 896, 1792),
        "mlkem512": (800, 1632, 768),
        "mlkem768": (1184, 2400, 1088),
        "mlkem1024": (1568, 3168, 1568),
        "lightsaber": (672, 1568, 736),
        "saber": (992, 2304, 1088),
        "firesaber": (1312, 3040, 1472),
    }


def test_keccak_constants():
    assert hashes.round_constants()[::23] == [1, 0x8000000080008008]
    assert hashes.rotations()[:6] == [0, 1, 62, 28, 27, 36]
