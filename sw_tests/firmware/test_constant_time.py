"""No branch, address or division depends on a secret. sw_tests/system compares cycle counts on the SoC."""

import random

import pytest

from litepqc.model.hashes import Hash
from litepqc.model.sets import SETS
from litepqc.soc import profiles
from sw_tests.firmware.support import CPU_BUILD, refused, round_trip, slow, with_field
from sw_tests.support.firmware.leaks import divisions, under_valgrind
from sw_tests.support.firmware.library import CPU, HW, secret
from sw_tests.support.firmware.machines import RIG, on_soc


@pytest.mark.parametrize("level", ["-Os", slow("-O0"), slow("-O2"), slow("-O3")])
def test_valgrind_finds_no_use_of_a_secret(level):
    with under_valgrind(level) as library:
        for s in SETS.values():
            round_trip(library, s, 0)
        for ring in CPU_BUILD.rings:
            for b in ([1] * ring.n, [1000] * ring.n):
                assert library.polymul(ring, b, b, b) == ring.add(ring.mul(b, b), b)
        assert library.hash(Hash.SHA3_512, b"a secret", 64) == Hash.SHA3_512.digest(b"a secret", 64)
        library.call("pqc_random_seed", secret(bytes(32)), 32)
        assert any(library.keygen(SETS["mlkem512"])[1])
        s = SETS["rlwe256"]
        with refused("KEY"):
            library.decrypt(s, with_field(bytes(s.sk_bytes), 13, 7, 32), bytes(s.ct_bytes))


@pytest.mark.parametrize(
    ("plant", "where"),
    [
        (
            ("lib/cpu/sponge.c", "difference |= a[i] ^ b[i];", "if ((difference = a[i] ^ b[i])) break;"),
            "pqc_seed_compare",
        ),
        slow(
            ("lib/cpu/sample.c", "x -= x >> 1 & 0x155;", "x -= (x >> 1 & 0x155) + r->samplers[x & 1].eta;"),
            "pqc_sample",
        ),
        slow(("lib/schemes/mlkem_template.h", "op_publish(SEED_RHO);", ""), "pqc_sample"),
    ],
    ids=["branch", "address", "rejection sampling"],
)
def test_valgrind_catches_a_planted_fault(plant, where):
    with under_valgrind("-Os", plant) as library, pytest.raises(ChildProcessError, match=where):
        round_trip(library, SETS["mlkem512"], 0)


@pytest.mark.parametrize(
    ("name", "level"), [("default", "-Os"), slow("default", "-O2"), slow("compact", "-Os")]
)
def test_the_library_has_no_division_at_all(tmp_path, name, level):
    assert divisions(tmp_path, profiles.named(name), level) == []


def test_a_planted_division_is_caught(tmp_path):
    plant = ("lib/cpu/codec.c", "*d = pqc_lift(excess, q);", "*d = y % q;")
    assert divisions(tmp_path, profiles.named("default"), "-Os", plant)


def keygen_cycles(library, s, path):
    """How many different counts three seeds give. The keys must differ, or the secrets did not."""
    at, counts, keys = library.value("scratch_address"), set(), set()
    name = "pqc_rlwe_keygen_derand" if s.name.startswith("rlwe") else "pqc_kem_keygen_derand"
    for seed in (bytes(64), b"\xff" * 64, random.Random(1).randbytes(64)):
        library.call(name, s.id, path, at, at + 2048, seed)
        counts.add(library.last.cycles)
        keys.add(library.value("memory_sum", at + 2048, 64))
    assert len(keys) == 3
    return len(counts)


def test_key_generation_takes_one_time_once_rho_is_fixed(soc, full):
    sets = profiles.named("default").config.accelerated
    with on_soc(preludes=[RIG / "fixed_rho.h"]) as library:
        assert [keygen_cycles(library, s, HW) for s in sets] == [1] * len(sets)
        assert not full or [keygen_cycles(library, s, CPU) for s in sets] == [1] * len(sets)
    assert keygen_cycles(soc(), SETS["mlkem1024"], HW) > 1
