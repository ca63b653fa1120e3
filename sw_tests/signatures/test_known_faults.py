"""Kinds of fault that other implementations of ML-DSA have had. A division is in test_constant_time.py."""

import hashlib
import random
import re
from itertools import product

import pytest

from litepqc.model.formats.codings import pack, unpack
from litepqc.model.schemes.mldsa import MLDSA_SETS
from sw_tests.signatures import keys, signatures
from sw_tests.signatures.keys import MU
from sw_tests.signatures.signatures import MESSAGE, Q, public_key
from sw_tests.signatures.support import DILITHIUM, SMALLEST, places, refused
from sw_tests.support.firmware.library import CPU, Error, Out
from sw_tests.support.firmware.machines import on_host


def each(kinds):
    return pytest.mark.parametrize("kind", kinds, ids=lambda kind: kind.__name__)


def wrong_verdicts(library, s, cases):
    return [c.name for c in cases if library.verifies(s, public_key(s), c.sig, MESSAGE) != c.valid]


def wrong_signatures(library, s, jobs):
    return [
        name
        for name, job in jobs
        if (library.sign(s, job.sk, mu=MU, coins=job.coins), library.value("attempts")) != job.signed()
    ]


@places(hw="44")
@each(signatures.KINDS)
def test_verification_at_an_edge(library, sample, s, kind):
    assert wrong_verdicts(library, s, sample(kind(s), hw=4, cpu=1)) == []


@places(hw="44", host="44")
@each(keys.KINDS)
def test_signing_at_an_edge(library, sample, s, kind):
    assert wrong_signatures(library, s, sample(kind(s).items(), hw=2, cpu=1)) == []


@pytest.mark.full
@pytest.mark.parametrize("s", MLDSA_SETS[:2], ids=lambda s: s.name)
def test_dilithium_py_agrees_on_every_edge(s):
    theirs = DILITHIUM[s]
    for case in (case for kind in signatures.KINDS for case in kind(s)):
        assert theirs.verify(public_key(s), MESSAGE, case.sig) == case.valid, case.name
    for name, job in (item for kind in keys.KINDS for item in kind(s).items()):
        assert theirs._sign_internal(job.sk, MU, job.coins, external_mu=True) == job.signed().signature, name


@pytest.mark.full
@pytest.mark.parametrize(
    ("kind", "plant"),
    [
        (signatures.malformed_hints, ("lib/cpu/attempt.c", "least = place + 1;", "least = place;")),
        (signatures.malformed_hints, ("lib/cpu/attempt.c", "end < at || end > most", "end > most")),
        (signatures.malformed_hints, ("lib/cpu/attempt.c", "end < at || end > most", "end < at")),
        (signatures.malformed_hints, ("lib/cpu/attempt.c", "for (; at < most; at++)", "for (; at < most - 1; at++)")),
        (signatures.z_at_its_bound, ("lib/cpu/rounding.c", "(bound - 1 - a[i])", "(bound - a[i])")),
        (signatures.roundings, ("lib/cpu/rounding.c", "pqc_negative(x.low - 1)", "pqc_negative(x.low)")),
        (keys.checks_at_their_bounds, ("lib/cpu/rounding.c", "(bound - 1 + low)", "(bound + low)")),
        (keys.numbers_of_hints, ("lib/cpu/attempt.c", "(pqc_attempt.most - count)", "(pqc_attempt.most - count - 1)")),
    ],
    ids=["repeat", "falling count", "long count", "padding", "z", "UseHint", "low part", "omega"],
)  # fmt: skip
def test_a_planted_fault_is_caught(kind, plant):
    with on_host(("-O0",), plant=plant, more=[SMALLEST]) as library:
        if kind in keys.KINDS:
            assert wrong_signatures(library.on(CPU), SMALLEST, kind(SMALLEST).items())
        else:
            assert wrong_verdicts(library.on(CPU), SMALLEST, kind(SMALLEST))


# What a matrix may hold among its candidates, each as a test of the candidate at `i` and the next.
RARE_CANDIDATES = {
    "q - 1": lambda i, x, _: x == Q - 1,
    "q": lambda i, x, _: x == Q,
    "a drop at the very end": lambda i, x, _: i == 255 and x >= Q,
    "a drop that ends a block": lambda i, x, _: i % 56 == 55 and x >= Q,
    "two drops across two cycles": lambda i, x, y: i % 4 == 3 and min(x, y) >= Q,
    "two drops in one cycle": lambda i, x, y: i % 2 == 0 and min(x, y) >= Q,
}
LARGE = re.compile(rb"(?=[\xe0-\xff][\x7f\xff])")


def seed_whose_matrix_has(s, wanted):
    for number in range(100_000):
        seed = number.to_bytes(32)
        rho = hashlib.shake_256(seed + bytes([s.rows, s.columns])).digest(32)
        for entry in product(range(s.columns), range(s.rows)):
            stream = hashlib.shake_128(rho + bytes(entry)).digest(3 * 257)
            for at in (match.start() - 1 for match in LARGE.finditer(stream, 1, 3 * 256)):
                x, y = (int.from_bytes(stream[i : i + 3], "little") % 2**23 for i in (at, at + 3))
                if at % 3 == 0 and wanted(at // 3, x, y):
                    return seed
    raise LookupError


@places(hw="44", host="44", full_hw="")
def test_rare_candidates_of_the_matrix(library, sample, s):
    for name, wanted in sample(RARE_CANDIDATES.items(), hw=1, cpu=1):
        seed = seed_whose_matrix_has(s, wanted)
        assert library.sign_keygen(s, seed) == DILITHIUM[s].key_derive(seed), name


@places(hw="44")
def test_a_secret_out_of_range(library, sample, where, s):
    """In each polynomial of s1 and s2, at either end, with each value that the field can hold."""
    (job, _), bits = next(keys.accepted_at_once(s)), s.secret.bits
    sk, end, values = job.sk, 128 + (s.columns + s.rows) * s.secret.size, range(2 * s.eta + 1, 1 << bits)
    spots = [256 * i + place for i in range(s.columns + s.rows) for place in (0, 255)]
    cases = (
        product(spots, values) if where == "host" else [(at, values[at // 256 % len(values)]) for at in spots]
    )
    for at, value in sample(cases, hw=2, cpu=1):
        fields = unpack(sk[128:end], bits)
        fields[at] = value
        with refused("KEY"):
            library.sign(s, sk[:128] + pack(fields, bits) + sk[end:], mu=MU, coins=job.coins)
    assert where == "cpu" or library.sign(s, sk, mu=MU, coins=job.coins) == job.signed().signature


@places(hw="44", full_cpu="")
def test_any_bytes_get_a_verdict_in_bounded_time(library, where, full, s):
    """On the SoC, none takes a tenth longer than a sound signature."""
    rng, pk, sound = random.Random(s.name), public_key(s), signatures.sound_hints(s)[-1].sig
    assert library.verifies(s, pk, sound, MESSAGE)
    limit, tail = 1.1 * library.last.cycles, s.omega + s.rows
    cases = [bytes(s.sig_bytes), b"\xff" * s.sig_bytes]
    for _ in range({"host": (50, 500), "hw": (1, 4)}[where][full]):
        counts = bytes(sorted(rng.randint(1, s.omega + 9) for _ in range(s.rows)))
        rising = bytes(sorted(rng.sample(range(256), s.omega)))
        cases += [
            rng.randbytes(s.sig_bytes),
            sound[:-tail] + rng.randbytes(tail),
            sound[:-tail] + rising + counts,
        ]
    for sig in cases:
        assert not library.verifies(s, pk, sig, MESSAGE)
        assert library.last.cycles <= limit
    for other in (b"\xff" * s.pk_bytes, rng.randbytes(s.pk_bytes)):
        assert not library.verifies(s, other, sound, MESSAGE)
    assert library.verifies(s, pk, sound, MESSAGE)


def test_a_context_that_is_too_long(library):
    s, ctx = SMALLEST, bytes(256)
    with refused("LENGTH"):
        library.sign(s, keys.Job(s, b"").sk, b"", ctx, bytes(32))
    with refused("LENGTH"):
        library.verifies(s, public_key(s), bytes(s.sig_bytes), b"", ctx)


def test_a_set_of_the_other_kind_is_unsupported(library):
    for number in (0, 5, 31, 35, 64, -1):
        assert library.value("pqc_verify_mu", number, library.path, None, None, None) == Error.UNSUPPORTED
    assert (
        library.value("pqc_kem_decaps", SMALLEST.id, library.path, Out(32), None, None) == Error.UNSUPPORTED
    )
