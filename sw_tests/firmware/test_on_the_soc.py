"""The library with the real coprocessor: interrupts, bus faults, long transfers and other builds."""

import hashlib

import pytest

from litepqc.model.hashes import Hash
from litepqc.model.rings import Ring
from litepqc.model.sets import SETS
from sw_tests.firmware.support import refused, round_trip
from sw_tests.support.firmware.library import CPU, HW, Error, Out

UNMAPPED = 0x2000_0000
EMPTY = Hash.SHA3_256.digest(b"", 32)


@pytest.fixture
def unmeasured(soc):
    """With interrupts on, and the caches left as they are."""
    library = soc().on(HW)
    library.call("measure", 0)
    yield library
    library.call("use_interrupt", 0, 0)
    library.call("measure", 1)


def test_completion_by_interrupt(unmeasured):
    library, s = unmeasured, SETS["rlwe256"]
    before = library.value("interrupt_count")
    library.call("use_interrupt", 1, 1)
    round_trip(library, s, 0)
    assert library.value("interrupt_count") - before == 3
    assert library.value("handler_result") == Error.BUSY
    with refused("CIPHERTEXT"):
        library.decrypt(s, bytes(s.sk_bytes), b"\xff" * s.ct_bytes)


def test_a_wait_function_can_give_up(unmeasured):
    unmeasured.call("use_interrupt", 1, 0)
    with refused("HARDWARE"):
        unmeasured.keygen(SETS["rlwe256"], bytes(32))
    assert "did not finish in time" in unmeasured.cause()
    unmeasured.call("use_interrupt", 0, 0)
    assert unmeasured.hash(Hash.SHA3_256, b"", 32) == EMPTY


def test_a_handler_that_reads_beside_an_output_leaves_no_stale_line(unmeasured):
    before = unmeasured.value("interrupt_count")
    assert unmeasured.call("hash_beside_a_handler", Out(28)) == Hash.SHAKE128.digest(b"", 28)
    assert unmeasured.value("interrupt_count") - before == 1


@pytest.mark.parametrize("by_interrupt", [0, 1])
def test_an_unmapped_buffer_is_an_error_and_the_next_call_works(unmeasured, by_interrupt):
    unmeasured.call("use_interrupt", by_interrupt, 1)
    with refused("HARDWARE"):
        unmeasured.call("pqc_hash", Hash.SHA3_256, HW, Out(32), 32, UNMAPPED, 64)
    assert "BUS_ADDRESS" in unmeasured.cause()
    assert unmeasured.hash(Hash.SHA3_256, b"", 32) == EMPTY


@pytest.mark.parametrize("length", [1, 2, 31, 32, 33, 255, 256, 257, 1000])
def test_check_memory_passes_and_keeps_to_its_buffer(soc, length):
    assert soc().on(HW, offset=length % 4).call("pqc_check_memory", Out(length), length) == bytes(length)


@pytest.mark.full
def test_check_memory_without_keccak_moves_whole_polynomials(soc):
    library = soc("compact", dma=True, rings=(Ring(256, 12289),), multiplier="ntt").on(HW, offset=1)
    assert library.call("pqc_check_memory", Out(700), 700) == bytes(700)
    assert library.value("pqc_check_memory", Out(511), 511) == Error.LENGTH


def test_check_memory_names_an_unmapped_buffer(soc):
    library = soc()
    assert library.value("pqc_check_memory", UNMAPPED, 64) == Error.HARDWARE
    assert "BUS_ADDRESS" in library.cause()
    assert library.value("pqc_check_memory", Out(4), 0) == Error.LENGTH


def test_a_message_longer_than_one_command(soc):
    """The message is the firmware's own code and constants."""
    library = soc()
    image = (library.link.simulator.firmware / "firmware.bin").read_bytes()[1 : 32768 + 6]
    assert len(image) > 32768
    digest = library.call("pqc_hash", Hash.SHA3_256, HW, Out(32), 32, 0x4000_0001, len(image))
    assert digest == hashlib.sha3_256(image).digest()


def test_the_self_test_passes_within_its_share_of_a_boot(soc):
    library = soc().on(CPU)
    library.call("pqc_selftest")
    assert library.last.cycles < 500_000


@pytest.mark.full
@pytest.mark.parametrize(
    ("profile", "overrides", "name"),
    [
        ("mlkem", {"dma": False}, "mlkem512"),
        ("saber", {"dma": False}, "lightsaber"),
        ("compact", {}, "rlwe256"),
        ("mdf", {}, "rlwe512r"),
    ],
    ids=str,
)
def test_other_builds_give_the_same_bytes(soc, profile, overrides, name):
    round_trip(soc(profile, **overrides).on(HW, offset=1), SETS[name], 0)
