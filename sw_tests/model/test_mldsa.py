"""The model of ML-DSA against the standard's definitions and the public vectors."""

import pytest

from litepqc.model import ntt
from litepqc.model.rings import MLDSA
from litepqc.model.sets import SETS, SIGNATURE_SETS, find_signature
from sw_tests.support import mldsa_vectors

Q = MLDSA.q
ROUNDINGS = list(dict.fromkeys(s.rounding for s in SIGNATURE_SETS.values()))


def sample(vectors, operation, full):
    return mldsa_vectors.cases(vectors, operation)[:: 1 if full else 11]


def test_the_twiddles_are_those_of_fips_204():
    assert ntt.twiddles(MLDSA) == tuple(pow(1753, int(f"{k:08b}"[::-1], 2), Q) for k in range(256))


def test_sizes():
    assert {name: (s.pk_bytes, s.sk_bytes, s.sig_bytes) for name, s in SIGNATURE_SETS.items()} == {
        "mldsa44": (1312, 2560, 2420),
        "mldsa65": (1952, 4032, 3309),
        "mldsa87": (2592, 4896, 4627),
    }


def test_signature_sets_have_a_register_of_their_own():
    assert find_signature("ML-DSA-65").name == "mldsa65" and not SETS.keys() & SIGNATURE_SETS.keys()
    with pytest.raises(ValueError, match="choose from mldsa44"):
        find_signature("mlkem768")


def decompose(r, step):
    """Algorithm 36."""
    r0 = r % step - (step if r % step > step // 2 else 0)
    return (0, r0 - 1) if r - r0 == Q - 1 else ((r - r0) // step, r0)


@pytest.mark.parametrize("rounding", ROUNDINGS, ids=lambda r: r.name)
def test_roundings_decompose(rounding, full):
    step, scale = rounding.step, rounding.scale
    near_edges = [(x + d) % Q for x in range(0, Q, step // 2) for d in range(-2, 3)]
    for x in near_edges:
        high, low = decompose(x, step)
        assert (rounding.high(x), rounding.low(x), rounding.use_hint(x, 0)) == (high, low, high)
        assert rounding.use_hint(x, 1) == (high + (1 if low > 0 else -1)) % rounding.steps
    assert all(scale(x) == (x + step // 2 - 1) // step for x in (range(Q) if full else near_edges))
    assert scale.factor < 1 << 24


def test_key_generation(vectors, full):
    for case in sample(vectors, "keygen", full):
        assert case.set.keygen(case.seed) == (case.pk, case.sk), case.name
        assert case.set.public_key(case.sk) == case.pk and not case.set.key_fault(case.sk)


def test_signing(vectors, full):
    for case in sample(vectors, "sign", full):
        s = case.set
        if case.error:
            assert "outside" in s.key_fault(case.sk), case.name
            continue
        signed = s.sign_mu(case.sk, mldsa_vectors.mu_of(case, s.stored_tr(case.sk)), case.rnd)
        assert signed == (case.sig, case.attempts or signed.attempts), case.name


def test_verification(vectors, full):
    for case in sample(vectors, "verify", full):
        mu = mldsa_vectors.mu_of(case, case.set.tr(case.pk))
        assert case.set.verify_mu(case.pk, mu, case.sig) == case.valid, case.name


@pytest.mark.parametrize("at, cause", [(0, "t0"), (64, "tr"), (128, "outside -2 to 2"), (-1, "t0")])
def test_a_damaged_key_has_a_named_fault(at, cause):
    s = SIGNATURE_SETS["mldsa44"]
    sk = bytearray(s.keygen(bytes(32))[1])
    assert sk[at] != 0xFF
    sk[at] = 0xFF
    assert cause in s.key_fault(bytes(sk))
