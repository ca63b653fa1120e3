"""An input that changes during a call counts as it was when it was read, which happens once for each byte."""

import hashlib
import random
import struct

import pytest

from litepqc.gateware.isa.commands import COMMANDS, FIELDS, OPCODE
from litepqc.model.hashes import Hash
from litepqc.model.schemes.mldsa import MLDSA_SETS
from litepqc.model.sets import SETS
from litepqc.soc import profiles
from litepqc.soc.sim import build
from sw_tests.firmware.support import CIPHERTEXT_OFFSET, KEY_OFFSET, over, refused, round_trip, slow
from sw_tests.support.firmware.library import CPU, HW, Error, Library, Out
from sw_tests.support.firmware.machines import RIG, on_host, on_soc

SIGNER = MLDSA_SETS[0]

# ---- On the CPU: rig/fickle.c changes each byte before it is read again ----

FICKLE = (
    *("-O0", "-DRIG_FICKLE", "-fsanitize=kernel-address"),
    "--param=asan-instrumentation-with-call-threshold=0",
    "-Wl,--wrap=memcpy,--wrap=rig_allocate,--wrap=rig_call",
)


def fickle_host(plant=None):
    return on_host(FICKLE, plant=plant, sources=[RIG / "fickle.c"], more=MLDSA_SETS)


class ReadingOnce(Library):
    def raw(self, name, *arguments):
        outcome = super().raw(name, *arguments)
        assert not super().raw("buffers_read_twice").result, f"{name} reads an input twice"
        return outcome


@pytest.fixture(scope="module")
def fickle():
    with fickle_host() as library:
        yield library.on(CPU)


@over(SETS.values())
@pytest.mark.parametrize("offset", [0, 1])
def test_the_cpu_reads_each_input_once(fickle, s, offset):
    round_trip(ReadingOnce(fickle.link, CPU, offset), s, offset)


def test_so_do_the_short_calls(fickle):
    library, s, data = ReadingOnce(fickle.link, CPU), SETS["mlkem512"], bytes(range(200))
    assert library.hash(Hash.SHA3_256, data, 32) == hashlib.sha3_256(data).digest()
    library.check_sk(s, s.keygen(bytes(64))[1])
    library.call("pqc_random_seed", data, len(data))


@over(MLDSA_SETS)
def test_so_do_verification_and_an_attempt_at_signing(fickle, s):
    library, (pk, sk) = ReadingOnce(fickle.link, CPU), s.keygen(bytes(32))
    mu = s.mu(s.tr(pk), b"message", b"context")
    coins = s.coins_for(sk, mu, attempts=1)
    sig = s.sign(sk, b"message", b"context", coins)
    assert library.sign_keygen(s, bytes(32)) == (pk, sk)
    assert (
        library.sign(s, sk, b"message", b"context", coins) == library.sign(s, sk, coins=coins, mu=mu) == sig
    )
    assert library.verifies(s, pk, sig, b"message", b"context") and library.verifies(s, pk, sig, mu=mu)


def test_further_attempts_read_nothing_again_but_the_key(fickle):
    pk, sk = SIGNER.keygen(bytes(32))
    coins = SIGNER.coins_for(sk, SIGNER.mu(SIGNER.tr(pk), b"m", b"c"), attempts=3)
    fickle.raw("pqc_sign_derand", SIGNER.id, CPU, Out(SIGNER.sig_bytes), sk, b"m", 1, b"c", 1, coins)
    assert fickle.value("buffers_read_twice") == 0b10


def test_a_message_that_changes_once_it_is_verified_is_not_opened(fickle):
    pk, sk = SIGNER.keygen(bytes(32))
    signed = SIGNER.sign(sk, b"pay 100") + b"pay 100"
    with refused("SIGNATURE"):
        fickle.call("open_fickle_message", Out(7), signed, len(signed), pk)


@pytest.mark.full
def test_a_comparison_with_the_callers_ciphertext_is_caught():
    plant = ("lib/cpu/ops.h", "pqc_machine_copy(first, length, data)", "(void)first, (void)length, data")
    with fickle_host(plant) as library, pytest.raises(AssertionError, match="decaps reads an input twice"):
        round_trip(ReadingOnce(library.link, CPU), SETS["mlkem512"], 0)


# ---- On the coprocessor: the commands, as rig/device records them ----

BUFFERS = [0x10000 * number for number in range(1, 5)]


def addresses_read(config, ring, words):
    """The address of each byte that these commands read, as often as they read it."""
    by_opcode, words = {command.opcode: command for command in COMMANDS.values()}, iter(words)
    sizes = {config.number(coding): coding.size for coding in config.codings if coding.ring == ring}
    for bits in words:
        command = by_opcode[bits % (1 << OPCODE.bits)]
        bits |= next(words) << 32 if command.words == 2 else 0
        operands = {
            name: bits >> FIELDS[name].offset & (1 << FIELDS[name].bits) - 1 for name in command.operands
        }
        if "address" in operands and not command.name.endswith(("store", "squeeze")):
            seeds = 32 + 16 * operands.get("size", 0)
            length = sizes[operands["coding"]] if "coding" in operands else operands.get("length", seeds)
            yield from range(operands["address"], operands["address"] + length)


def calls_and_inputs(config):
    """Each call with its ring, and the address and size of each of its inputs."""
    a, b, c, d = BUFFERS
    for s in config.accelerated:
        if s.is_kem:
            yield s.ring, ("pqc_kem_encaps_derand", s.id, HW, a, b, c, d), {c: s.pk_bytes, d: 32}
            yield s.ring, ("pqc_kem_decaps", s.id, HW, a, b, c), {b: s.sk_bytes, c: s.ct_bytes}
        else:
            inputs = {b: s.pk_bytes, c: s.msg_bytes, d: 32}
            yield s.ring, ("pqc_rlwe_encrypt_derand", s.id, HW, a, b, c, d), inputs
            yield s.ring, ("pqc_rlwe_decrypt", s.id, HW, a, b, c), {b: s.sk_bytes, c: s.ct_bytes}
    for s in config.signers:
        inputs = {a: s.sig_bytes, b: s.pk_bytes, c: 100, d: 10}
        yield s.ring, ("pqc_verify", s.id, HW, a, b, c, 100, d, 10), inputs


@pytest.mark.parametrize("name", ["default", slow("nist"), slow("saber")])
def test_the_commands_read_each_input_once(name):
    """The lists are recorded from the same templates."""
    profile = profiles.named(name)
    flags = ("-O1", "-DRIG_DEVICE", f"-I{RIG}/device", f"-idirafter{build.design(profile)}/include")
    with on_host(flags, profile.config, sources=[RIG / "device/device.c"]) as library:
        for ring, call, inputs in calls_and_inputs(profile.config):
            library.call("device_set", 0, 0, profile.config.signature)
            library.raw(*call)
            recorded = library.raw("device_words", Out(2048))
            words = struct.unpack("<512I", recorded.outputs[0])[: recorded.result]
            read = list(addresses_read(profile.config, ring, words))
            for start, size in inputs.items():
                assert sorted(at - start for at in read if 0 <= at - start < size) == [*range(size)], call[:2]


# ---- On the SoC: an interrupt changes the buffer while the coprocessor works ----


def changed_at(library, cycle, byte, *call):
    """The outcome of a call, `cycle` cycles into which the low bit of a byte flips."""
    library.call("change_at_interrupts", byte, 1)
    library.call("watch_next_call", 1, cycle, 0)
    return library.raw(*call)


def decapsulate_changing_ciphertexts(library, s, moments):
    """The forgery differs from an honest ciphertext in one low bit, so it decrypts to the same message. Whoever
    could have it decrypted and the honest one compared would be told so, and learn of the key."""
    rng, at = random.Random(s.id), library.value("scratch_address")
    seed, coins = rng.randbytes(s.seed_bytes), rng.randbytes(32)
    public, private = s.keygen(seed)
    honest, secret = s.encaps(public, coins)
    sk, ct = at + KEY_OFFSET, at + CIPHERTEXT_OFFSET
    library.call("pqc_kem_keygen_derand", s.id, HW, at, sk, seed)
    library.call("pqc_kem_encaps_derand", s.id, HW, ct, Out(32), at, coins)
    call = ("pqc_kem_decaps", s.id, HW, Out(32), sk, ct)
    cycles = library.raw(*call).cycles

    for part in range(s.rank + 1):
        place = part * s.u.size
        rejection = s.decaps(private, honest[:place] + bytes([honest[place] ^ 1]) + honest[place + 1 :])
        seen = []
        for moment in range(moments):
            # The first call turns the honest ciphertext into the forgery, and the second turns it back.
            pair = [changed_at(library, 1 + moment * cycles // moments, ct + place, *call) for _ in range(2)]
            seen.append([outcome.outputs[0] for outcome in pair])
        too_soon, too_late = [rejection, secret], [secret, rejection]
        early = seen.count(too_soon)
        assert 0 < early <= moments // 2 + 1, part
        assert seen == [too_soon] * early + [too_late] * (moments - early), part


@pytest.mark.parametrize(
    ("profile", "name"),
    [
        ("default", "mlkem512"),
        *(slow("default", name) for name in ("mlkem768", "mlkem1024")),
        slow("nist", "mlkem1024"),
        *(slow("saber", name) for name in ("lightsaber", "saber", "firesaber")),
    ],
)
def test_a_ciphertext_that_changes_is_accepted_or_rejected_as_it_was_first_read(soc, full, profile, name):
    decapsulate_changing_ciphertexts(soc(profile), SETS[name], 10 if full else 4)


@pytest.mark.full
@pytest.mark.parametrize("options", [{"flags": ["-UPQC_LISTS"]}, {"dma": False}], ids=["no lists", "no DMA"])
@pytest.mark.parametrize(("profile", "name"), [("default", "mlkem1024"), ("saber", "saber")])
def test_the_same_without_lists_or_dma(profile, name, options):
    with on_soc(profile, **options) as library:
        decapsulate_changing_ciphertexts(library, SETS[name], 6)


@pytest.mark.full
def test_a_commitment_that_changes_is_compared_as_it_was_first_read(soc):
    """Otherwise a forger could wait for the commitment that his response implies, and then put that there."""
    library, at = soc("nist"), soc("nist").value("scratch_address")
    pk, sk = SIGNER.keygen(bytes(32))
    library.call("pqc_sign_derand", SIGNER.id, HW, at, sk, b"m", 1, None, 0, bytes(32))
    call = ("pqc_verify", SIGNER.id, HW, at, pk, b"m", 1, None, 0)
    late = library.raw(*call).cycles * 3 // 4
    assert [changed_at(library, late, at, *call).result for _ in range(2)] == [0, Error.SIGNATURE]
    assert [changed_at(library, 1, at, *call).result for _ in range(2)] == [Error.SIGNATURE, 0]
