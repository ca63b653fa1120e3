"""Time depends on no secret, beyond the attempts, the check that ends each, the challenge, and dropped fields."""

import random
from dataclasses import replace
from itertools import islice

import pytest

from litepqc.model.formats.codings import unpack
from litepqc.model.hashes import Hash
from litepqc.model.schemes.mldsa import MLDSA_SETS
from litepqc.soc import profiles
from sw_tests.signatures import commands, keys
from sw_tests.signatures.keys import MU
from sw_tests.signatures.support import SMALLEST, places, refused, slow
from sw_tests.support.firmware.leaks import divisions, under_valgrind
from sw_tests.support.firmware.library import CPU, HW, secret
from sw_tests.support.firmware.machines import RIG, on_soc


def round_trip(library, s):
    pk, sk = library.sign_keygen(s, bytes(32))
    coins = s.coins_for(sk, s.mu(s.tr(pk), b"a"), attempts=3)
    assert library.sign(s, sk, b"a", coins=coins) == s.sign(sk, b"a", rnd=coins)
    return sk


@pytest.mark.parametrize("level", ["-Os", slow("-O0"), slow("-O3")])
def test_valgrind_finds_no_use_of_a_secret(level):
    with under_valgrind(level, more=MLDSA_SETS) as library:
        library.call("pqc_random_seed", secret(bytes(32)), 32)
        for s in MLDSA_SETS:
            sk = round_trip(library, s)
        assert any(library.sign(s, library.sign_keygen(s)[1], mu=MU))
        with refused("KEY"):
            library.sign(s, sk[:128] + b"\xff" + sk[129:], mu=MU)


@pytest.mark.full
@pytest.mark.parametrize(
    ("plant", "function"),
    [
        (
            ("lib/cpu/rounding.c", "uint32_t low = decompose(a[i], r).low;", "if (reached >> 31) break;\n"
             "uint32_t low = decompose(a[i], r).low;"),
            "pqc_wide_low_reaches",
        ),
        (("lib/cpu/attempt.c", "bits[i / 32] |= is_hint", "bits[count % 8] |= is_hint"), "pqc_hints_add"),
    ],
    ids=["a check that stops early", "hints in a list"],
)  # fmt: skip
def test_valgrind_catches_a_planted_fault(plant, function):
    with (
        under_valgrind("-O0", plant, [SMALLEST]) as library,
        pytest.raises(ChildProcessError, match=function),
    ):
        round_trip(library, SMALLEST)


@pytest.mark.parametrize("level", ["-Os", slow("-O2")])
def test_the_library_has_no_division_at_all(tmp_path, level):
    assert divisions(tmp_path, profiles.named("nist"), level) == []


@pytest.mark.full
def test_a_division_in_decompose_is_caught(tmp_path):
    exact = "((uint64_t)x * r.factor + r.bias) >> PQC_ROUNDING_SHIFT"
    plant = ("lib/cpu/rounding.c", exact, "(x + r.step / 2 - 1) / r.step")
    assert divisions(tmp_path, profiles.named("nist"), "-Os", plant)


def traces(library, jobs):
    """How many different counts of cycles, with the CRC of the bus on the coprocessor's path, these give."""
    seen, signatures = set(), set()
    for job in jobs:
        signatures.add(library.sign(job.s, job.sk, mu=MU, coins=job.coins))
        seen.add((library.last.cycles, library.path == HW and library.value("last_bus_crc")))
    assert signatures == {job.signed().signature for job in jobs} and len(signatures) == len(jobs) > 1
    return len(seen)


def on_the_soc(cpu="44"):
    return places(hw="44", host="", full_host="", full_cpu=cpu)


@on_the_soc()
def test_signing_takes_one_time_for_any_s1_s2_and_t0(library, where, s):
    """The mask and the challenge stay the same. z, the low parts and the hints all differ."""
    (job, _), rng = next(keys.accepted_at_once(s)), random.Random(1)
    others = (job.filled(rng, s1=s.eta, s2=s.eta, t0=4095) for _ in range(keys.SEARCH))
    accepted = (other for other in others if other.failures(1) == [[]])
    assert traces(library, [job, *islice(accepted, 2 if where == "hw" else 1)]) == 1


def dropped(s, commitment):
    """How many of its bytes the challenge's sampler drops."""
    read, count = Hash.SHAKE256.stream(commitment), 0
    read(8)
    for i in range(256 - s.tau, 256):
        while read(1)[0] > i:
            count += 1
    return count


@on_the_soc(cpu="")
def test_signing_takes_one_time_for_any_mask(library, s):
    """The challenge differs too, but drops as many bytes. On the CPU, its places also decide what is in the cache."""
    groups = {}
    for job, attempt in keys.accepted_at_once(s):
        group = groups.setdefault(dropped(s, attempt.commitment), [])
        group.append(job)
        if len(group) == 3:
            break
    assert traces(library, group) == 1
    assert traces(library, [job, replace(job, coins=s.coins_for(job.sk, MU, attempts=2))]) == 2


@pytest.mark.parametrize("where", ["hw", slow("cpu")])
def test_a_rejection_shows_neither_the_coefficient_nor_its_sign(library):
    s = SMALLEST
    job = next(job for job, _ in keys.accepted_at_once(s) if job.failures(2) == [[], []])
    jobs = [job.steered("t0", 1, 0, s.gamma2), job.steered("t0", 1, 255, -s.gamma2 - 1000)]
    assert [each.failures(2) for each in jobs] == [[["ct0"], []]] * 2
    assert traces(library, jobs) == 1


@pytest.mark.full
def test_key_generation_takes_one_time_once_its_drops_are_fixed(soc):
    def counts(library, s, path):
        seen, made, on_path = set(), set(), library.on(path)
        for seed in (bytes(32), b"\xff" * 32, random.Random(1).randbytes(32))[: 3 if path == HW else 2]:
            made.add(on_path.sign_keygen(s, seed)[1][128:])
            seen.add((on_path.last.cycles, path == HW and library.value("last_bus_crc")))
        assert len(made) > 1
        return len(seen)

    with on_soc("nist", preludes=[RIG / "fixed_draws.h"]) as library:
        assert [counts(library, s, HW) for s in MLDSA_SETS] == [1, 1, 1]
        assert counts(library, SMALLEST, CPU) == 1
    assert counts(soc, SMALLEST, HW) > 1


@pytest.mark.parametrize("s", MLDSA_SETS[:2], ids=lambda s: s.noise.name)
def test_the_sampler_of_secrets_shows_only_how_many_fields_it_takes(soc, s):
    """The bus's CRC tells to the cycle when the polynomial is stored."""
    nonces, at = {}, soc.value("scratch_address")
    for nonce in range(256):
        fields = unpack(Hash.SHAKE256.digest(bytes(32) + bytes([nonce]), 400), 4)
        taken = [i for i, x in enumerate(fields) if x < s.noise.kept][255]
        nonces.setdefault(taken, []).append(nonce)

    def crc(nonce):
        draw = ("hash_seed", Hash.SHAKE256, 0, 0, 1, nonce), ("sample", 0, commands.CONFIG.number(s.noise))
        commands.run(soc, *draw, ("store", 0, commands.CONFIG.number(s.secret), 0, at), ("wipe",))
        return soc.value("last_bus_crc")

    groups = [group[:4] for _, group in sorted(nonces.items()) if len(group) >= 4]
    crcs = [set(map(crc, group)) for group in (groups[0], groups[len(groups) // 2], groups[-1])]
    assert list(map(len, crcs)) == [1, 1, 1] and crcs[0] != crcs[-1]
