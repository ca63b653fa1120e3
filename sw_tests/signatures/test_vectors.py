"""The public vectors, and fresh cases against dilithium-py."""

import random

from sw_tests.signatures.support import DILITHIUM, places, refused
from sw_tests.support import mldsa_vectors

EVERY_SET = "44 65 87"


def cases(vectors, s, operation):
    return [case for case in mldsa_vectors.cases(vectors, operation) if case.set == s]


@places(hw=EVERY_SET, full_cpu=EVERY_SET)
def test_key_generation(vectors, library, sample, s):
    for case in sample(cases(vectors, s, "keygen"), hw=1, cpu=1):
        assert library.sign_keygen(s, case.seed) == (case.pk, case.sk), case.name


@places(hw=EVERY_SET, full_cpu=EVERY_SET)
def test_signing(vectors, library, where, sample, s):
    chosen = cases(vectors, s, "sign")
    if where == "cpu":  # Each attempt takes seconds.
        chosen = [case for case in chosen if case.attempts and case.attempts <= 3]
    for case in sample(chosen, hw=3, cpu=1):
        arguments = (s, case.sk, case.msg, case.ctx, case.rnd, case.mu)
        if case.error:
            with refused(case.error.upper()):
                library.sign(*arguments)
        else:
            assert library.sign(*arguments) == case.sig, case.name
            assert case.attempts in (None, library.value("attempts")), case.name


@places(hw=EVERY_SET, cpu="44", full_cpu=EVERY_SET)
def test_verification(vectors, library, sample, s):
    for valid in (True, False):
        for case in sample(
            (case for case in cases(vectors, s, "verify") if case.valid == valid), hw=2, cpu=1
        ):
            assert library.verifies(s, case.pk, case.sig, case.msg, case.ctx, case.mu) == valid, case.name


@places(hw="65", full_cpu="")
def test_fresh_cases_against_dilithium_py(library, where, full, s):
    """The buffers have every alignment, and the messages end on each side of a block of the hash."""
    theirs = DILITHIUM[s]
    for number in range({"host": (2, 40), "hw": (1, 4)}[where][full]):
        rng, ours = random.Random(f"{s.name} {number}"), library.on(library.path, offset=(number + 1) % 4)
        seed, coins, ctx = rng.randbytes(32), rng.randbytes(32), rng.randbytes(rng.randrange(256))
        msg = rng.randbytes(136 * rng.randint(3, 6) - 66 - len(ctx) + number % 3 - 1)
        pk, sk = theirs.key_derive(seed)
        sig = theirs._sign_internal(sk, bytes([0, len(ctx)]) + ctx + msg, coins)
        assert ours.sign_keygen(s, seed) == (pk, sk)
        assert ours.sign(s, sk, msg, ctx, coins) == sig
        assert ours.verifies(s, pk, sig, msg, ctx) and not ours.verifies(s, pk, sig, msg[:-1], ctx)
