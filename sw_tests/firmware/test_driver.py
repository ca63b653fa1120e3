"""The driver against a coprocessor that misbehaves on request: rig/device."""

import re
import struct

import pytest

from litepqc.gateware.isa.commands import COMMANDS, Fault
from litepqc.model.hashes import Hash
from litepqc.model.sets import SETS
from litepqc.soc import profiles
from litepqc.soc.sim import build
from litepqc.soc.software import firmware
from sw_tests.firmware.support import over, refused
from sw_tests.support.firmware.library import CPU, HW, Error, Out
from sw_tests.support.firmware.machines import RIG, on_host

PROFILE = profiles.named("default")
COMPACT = profiles.named("compact")
SIGNATURE = PROFILE.config.signature
BUSY, BAD_INPUT, BAD_CIPHERTEXT = 1, 2, 4
RLWE = SETS["rlwe256"]


@pytest.fixture
def library(request):
    profile = getattr(request, "param", PROFILE)
    flags = ("-O1", "-DRIG_DEVICE", f"-I{RIG}/device", f"-idirafter{build.design(profile)}/include")
    with on_host(flags, profile.config, sources=[RIG / "device/device.c"]) as library:
        yield library.on(HW)


def decrypt(library):
    return library.decrypt(RLWE, bytes(RLWE.sk_bytes), bytes(RLWE.ct_bytes))


def words(library):
    outcome = library.raw("device_words", Out(2048))
    return struct.unpack("<512I", outcome.outputs[0])[: outcome.result]


@over(PROFILE.config.accelerated)
def test_the_cpu_touches_no_buffer_and_an_operation_fits_the_queue(library, s):
    """The addresses are unmapped in this process, so commands cannot depend on what the buffers hold."""
    (most,) = re.findall(
        r"define PQC_MOST_WORDS (\d+)", (firmware.SOURCES / "lib/hw/registers.h").read_text()
    )
    names = ("keygen_derand", "encrypt_derand", "decrypt")
    prefix = "pqc_rlwe_"
    if s.is_kem:
        prefix, names = "pqc_kem_", ("keygen_derand", "encaps_derand", "decaps")
    for name in names:
        library.call("device_set", 0, 0, SIGNATURE)
        library.call(prefix + name, s.id, HW, 0x1000, 0x2000, 0x3000, 0x4000)
        written = words(library)
        assert written[-1] == COMMANDS["wipe"].opcode
        assert len(written) < int(most)


def test_the_cpu_back_end_does_touch_them(library):
    with pytest.raises(ChildProcessError):
        library.call("pqc_rlwe_decrypt", RLWE.id, CPU, 0x1000, 0x2000, 0x3000)


@pytest.mark.parametrize("fault", [f for f in Fault if f not in (Fault.NONE, Fault.OPERAND)])
def test_a_fault_is_named_and_cleared(library, fault):
    library.call("device_set", fault << 4 | BAD_INPUT, 0, SIGNATURE)
    with refused("HARDWARE"):
        decrypt(library)
    assert f"fault {fault.name}:" in library.cause()
    decrypt(library)


@pytest.mark.parametrize(
    ("status", "error"),
    [
        (BAD_INPUT, "KEY"),
        (BAD_CIPHERTEXT, "CIPHERTEXT"),
        (BAD_INPUT | BAD_CIPHERTEXT, "KEY"),
        (Fault.OPERAND << 4, "KEY"),
    ],
)
def test_flags_become_errors_and_are_cleared(library, status, error):
    library.call("device_set", status, 0, SIGNATURE)
    with refused(error):
        decrypt(library)
    decrypt(library)


@pytest.mark.parametrize(
    ("later", "cause"), [(0, "did not finish in time"), (BUSY, "does not come out of reset")]
)
@pytest.mark.parametrize("status", [BUSY, BUSY | BAD_INPUT, BUSY | 300 << 16])
def test_every_wait_ends(library, status, later, cause):
    def program():
        library.call("pqc_poly_begin", RLWE.ring, HW)
        library.raw("pqc_poly_add", 0, 0, 0)
        library.call("pqc_poly_end")

    for call in (lambda: decrypt(library), lambda: library.hash(Hash.SHAKE128, bytes(40000), 1), program):
        library.call("device_set", status, later, SIGNATURE)
        with refused("HARDWARE"):
            call()
        assert cause in library.cause()
    library.call("device_set", 0, 0, SIGNATURE)
    library.call("pqc_init")
    decrypt(library)


@pytest.mark.parametrize("library", [COMPACT], indirect=True)
@pytest.mark.parametrize("status", [BUSY, BUSY | COMPACT.config.queue_words << 16], ids=["port", "queue"])
def test_the_waits_of_a_build_without_dma_end(library, status):
    library.call("device_set", status, 0, COMPACT.config.signature)
    with refused("HARDWARE"):
        decrypt(library)
    assert "did not finish in time" in library.cause()
    assert bool(words(library)) == (status == BUSY)


def test_another_coprocessor_is_sent_nothing(library):
    library.call("device_set", 0, 0, SIGNATURE ^ 1)
    assert library.value("pqc_init") == Error.HARDWARE
    assert "built for a different coprocessor" in library.cause()
    with refused("HARDWARE"):
        decrypt(library)
    assert not words(library)


def test_a_coprocessor_that_computes_nothing_fails_the_self_test_and_locks_both_paths(library):
    library.call("pqc_random_seed", bytes(32), 32)
    assert library.value("pqc_selftest") == Error.HARDWARE
    assert library.value("pqc_init") == library.value("pqc_wipe") == 0
    for call in (lambda: decrypt(library), lambda: decrypt(library.on(CPU)), lambda: library.random(1)):
        with refused("HARDWARE"):
            call()
    assert library.cause() == "the self-test got a wrong hash"


@pytest.mark.parametrize("length", [1, 32, 300])
def test_check_memory_fails_where_the_dma_writes_elsewhere(library, length):
    assert library.value("pqc_check_memory", Out(length), length) == Error.HARDWARE
    assert "see different bytes" in library.cause()
    decrypt(library)


def test_a_transfer_that_outlasts_a_reset_is_named(library):
    stuck = BUSY | Fault.BUS_TIMEOUT << 4
    library.call("device_set", stuck, stuck, SIGNATURE)
    with refused("HARDWARE"):
        decrypt(library)
    assert "BUS_TIMEOUT" in library.cause()


def test_a_fault_in_the_generator_unseeds_it(library):
    library.call("pqc_random_seed", bytes(32), 32)
    library.call("device_set", Fault.BUS_ERROR << 4, 0, SIGNATURE)
    with refused("HARDWARE"):
        library.random(8)
    with refused("ENTROPY"):
        library.random(8)
