"""Whole accelerated calls on the SoC take the same cycles, and put the same addresses on the bus in each, for any
secret."""

import pytest

from litepqc.model.hashes import Hash
from litepqc.soc import profiles
from sw_tests.firmware.support import CIPHERTEXT_OFFSET, KEY_OFFSET, calls_in_place, slow
from sw_tests.support.firmware.library import HW
from sw_tests.support.firmware.machines import RIG, on_soc

FIXED_RHO = [RIG / "fixed_rho.h"]


def observe(library, s, number):
    """The cycles and the bus's CRC for each operation, and a checksum of the private key."""
    scratch = library.value("scratch_address")

    def watch(call):
        library.call(*call)
        return library.last.cycles, library.value("last_bus_crc")

    calls = calls_in_place(s, HW, scratch, number)
    seen = [watch(call) for call in calls]
    if s.is_kem:
        library.raw("pqc_zero", scratch + CIPHERTEXT_OFFSET + 100 * number, 4)
        assert watch(calls[-1]) == seen[-1], "a rejected ciphertext shows"
    return seen, library.value("memory_sum", scratch + KEY_OFFSET, 64)


@pytest.mark.parametrize(
    "profile", ["default", *(slow(name) for name in profiles.PROFILES if name != "default")]
)
def test_the_trace_is_the_same_once_rho_is_fixed(profile):
    with on_soc(
        profile, preludes=[] if profile == "saber" else FIXED_RHO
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
