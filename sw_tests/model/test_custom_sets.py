"""R-LWE sets that a user names."""

import random
import re

import pytest

from litepqc.model.schemes import rlwe
from litepqc.model.sets import SETS, find


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("128:7681:3", "N must be 256, 512 or 1024"),
        ("2048:12289:3", "N must be 256, 512 or 1024"),
        ("256:513:3", "Q is not prime; the nearest primes that work are 7681 and 10753"),
        ("256:1:3", "Q is not prime"),
        ("256:3329:3", "Q is not 1 modulo 512, so it has no root of unity"),
        ("512:7681:3", "the nearest primes that work are 12289 and 13313"),
        ("1024:65537:3", "Q must be below 65536; the nearest primes that work are 59393 and 61441"),
        ("256:7681:0.999", "SIGMA must be from 1 to 5"),
        ("256:7681:5.001", "SIGMA must be from 1 to 5"),
        ("256:7681:-3", "SIGMA must be from 1 to 5"),
        ("256:7681:3." + "1" * 21, "at most 20 decimal places"),
        *((text, "an R-LWE set is N:Q:SIGMA") for text in ("256:7681", "256:7681:3,2", "256:7681:nan", "")),
    ],
)
def test_a_bad_set_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        rlwe.custom(text)


def test_a_set_has_one_name():
    assert {find(text).name for text in ("rlwe:256:7681:3", "RLWE:0256:7681:03.000")} == {"rlwe:256:7681:3"}


def test_it_differs_from_a_built_in_set_only_in_its_id():
    custom, built_in = find("rlwe:512:12289:2.5"), SETS["rlwe512r"]
    pk, sk = built_in.keygen(bytes(32))
    assert custom.tag == 0 and custom.keygen(bytes(32)) != (pk, sk)
    assert custom.encrypt(pk, bytes(64), bytes(32)) == built_in.encrypt(pk, bytes(64), bytes(32))


def test_the_built_in_sets_are_as_reliable_as_they_say():
    assert [s.reliable for s in rlwe.RLWE_SETS] == [
        s.failure_rate <= rlwe.RELIABLE_RATE for s in rlwe.RLWE_SETS
    ]
    for s in rlwe.RLWE_SETS:
        assert s.known_rate == pytest.approx(s.failure_rate, rel=0.01, abs=rlwe.RELIABLE_RATE)


def test_the_failure_rate_is_what_decryption_shows():
    """Each round has its own key, so the wrong bits of the rounds are independent."""
    s, rng, rounds = rlwe.custom("256:7681:5"), random.Random(1), 300
    wrong = 0
    for _ in range(rounds):
        pk, sk = s.keygen(rng.randbytes(32))
        msg = rng.randbytes(s.msg_bytes)
        opened = s.decrypt(sk, s.encrypt(pk, msg, rng.randbytes(32)))
        wrong += (int.from_bytes(msg) ^ int.from_bytes(opened)).bit_count()
    expected = rounds * s.failure_rate
    assert expected > 40 and abs(wrong - expected) < 4 * expected**0.5
