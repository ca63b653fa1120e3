"""Whole accelerated calls on the SoC take the same cycles, and put the same addresses on the bus in each, for any
secret."""

import random

import pytest

from litepqc.model.hashes import Hash
from litepqc.model.sets import RlweSet
from litepqc.soc import profiles
from sw_tests.firmware.library import HW
from sw_tests.firmware.machines import RIG, on_soc
from sw_tests.firmware.support import slow

FIXED_RHO = [f"-include{RIG}/fixed_rho.h"]


def observe(library, s, number):
    """The cycles and the bus's CRC for each operation, and a checksum of the private key."""
    rng, pk, seen = random.Random(number), library.value("scratch_address"), []
    sk, ct, out = pk + 1600, pk + 4800, pk + 6600
    seed, coins = rng.randbytes(s.seed_bytes), rng.randbytes(32)

    def call(name, *arguments):
        library.call(name, s.id, HW, *arguments)
        seen.append((library.last.cycles, library.value("last_bus_crc")))

    if isinstance(s, RlweSet):
        call("pqc_rlwe_keygen_derand", pk, sk, seed)
        call("pqc_rlwe_encrypt_derand", ct, pk, rng.randbytes(s.msg_bytes), coins)
        call("pqc_rlwe_decrypt", out, sk, ct)
    else:
        call("pqc_kem_keygen_derand", pk, sk, seed)
        call("pqc_kem_encaps_derand", ct, out, pk, coins)
        call("pqc_kem_decaps", out, sk, ct)
        library.raw("pqc_zero", ct + 100 * number, 4)
        call("pqc_kem_decaps", out, sk, ct)
        assert seen[-1] == seen[-2], "a rejected ciphertext shows"
    return seen, library.value("memory_sum", sk, 64)


@pytest.mark.parametrize(
    "profile", ["default", *(slow(name) for name in profiles.PROFILES if name != "default")]
)
def test_the_trace_is_the_same_once_rho_is_fixed(profile):
    with on_soc(
        profile, flags=[] if profile == "saber" else FIXED_RHO
    ) as library:  # Saber rejects no sample.
        for s in profiles.named(profile).config.accelerated:
            traces, keys = zip(*(observe(library, s, number) for number in range(3)), strict=True)
            assert len(set(keys)) == 3
            assert traces[0] == traces[1] == traces[2], s.name


def test_an_address_that_differs_is_caught(soc):
    library, seen = soc(), []
    for offset in (0, 0, 64):
        at = library.value("scratch_address")
        library.call("pqc_hash", Hash.SHA3_256, HW, at + 1024, 32, at + offset, 32)
        seen.append((library.last.cycles, library.value("last_bus_crc")))
    assert seen[0] == seen[1] != seen[2]
    assert seen[0][0] == seen[2][0]
