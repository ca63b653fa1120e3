"""Plain calls whose own commands draw from the generator: firmware/lib/hw/draw.h.

test_leftovers.py looks for what they leave in the CPU.
"""

import hashlib
import random
from contextlib import ExitStack
from dataclasses import replace
from functools import cache

import pytest

from litepqc.host.measure.bench import calls
from litepqc.model.sets import SETS, SIGNATURE_SETS
from litepqc.soc import profiles
from sw_tests.firmware.support import refused, slow
from sw_tests.support.firmware import generator
from sw_tests.support.firmware.library import HW, Error, Out
from sw_tests.support.firmware.machines import PATIENCE, RIG, on_soc

RLWE, MLKEM, MLDSA = SETS["rlwe256"], SETS["mlkem512"], SIGNATURE_SETS["mldsa44"]
UNMAPPED = 0x2000_0000
HEALTH_FAILED = 4
MOST_EXTRA_CYCLES = 150


class Machine:
    """The library on a SoC, and the model of its generator."""

    def __init__(self, library):
        self.library, self.places = library.on(HW), generator.variables(library)
        self.state = self.places["pqc_generator"][0]
        self.may_draw = self.places["pqc_state"][0] + 4

    def forget(self):
        """Returns the generator to how it boots."""
        self.library.raw("pqc_zero", self.state, generator.STATE_BYTES)
        self.library.call("use_source", 0, 0)
        self.model, self.input = generator.Generator(), bytes(32)

    def seed(self):
        self.forget()
        seed = random.Random(1).randbytes(32)
        self.library.call("pqc_random_seed", seed, 32)
        self.model.advance(1, seed)
        return self

    def draw(self, size=32):
        return self.model.advance(2, self.input, size)

    def held(self, part):
        return self.library.call("copy_memory", Out(len(part)), self.state + part.start, len(part))

    def require_model(self):
        """The state holds the model's key, and nothing of the key or the input before it."""
        assert self.held(generator.KEY) == self.model.key
        assert self.held(generator.NEXT) + self.held(generator.FRESH) == bytes(64)

    def exercise(self, s):
        """Each plain call of a set gives what the model does with the generator's next output."""
        library = self.library
        pk, sk = s.keygen(self.draw(s.seed_bytes))
        assert (library.sign_keygen if s is MLDSA else library.keygen)(s) == (pk, sk)
        self.require_model()
        if s is MLDSA:
            assert (
                library.sign(s, sk, mu=bytes(range(64)))
                == s.sign_mu(sk, bytes(range(64)), self.draw()).signature
            )
        elif s.is_kem:
            assert library.encaps(s, pk) == s.encaps(pk, self.draw())
        else:
            assert library.encrypt(s, pk, b"m" * s.msg_bytes) == s.encrypt(
                pk, b"m" * s.msg_bytes, self.draw()
            )
        self.require_model()

    def plain_calls(self, s):
        """A function for each plain call of the set. Zeros are a valid key."""
        library = self.library
        if s is MLDSA:
            return [lambda: library.sign_keygen(s), lambda: library.sign(s, bytes(s.sk_bytes), b"message")]
        return [lambda: library.keygen(s), lambda: library.encaps(s, bytes(s.pk_bytes))]


@pytest.fixture(scope="module")
def machine():
    """machine(profile) has no entropy source of its own."""
    with ExitStack() as stack:
        yield cache(lambda name="default": Machine(stack.enter_context(on_soc(name))))


EACH_KIND = pytest.mark.parametrize(
    ("profile", "s"), [("default", MLKEM), ("nist", MLDSA)], ids=["list", "commands"]
)


@pytest.mark.parametrize(
    ("profile", "sets"),
    [("default", (RLWE, MLKEM)), ("nist", (MLDSA,))]
    + [slow(name, config.accelerated) for name, config in profiles.PROFILES.items() if name != "compact"],
)
def test_each_call_takes_the_next_link_of_the_chain(machine, profile, sets):
    soc = machine(profile).seed()
    for s in sets:
        soc.exercise(s)
    assert soc.library.random(16) == soc.draw(16)


@EACH_KIND
def test_an_unseeded_generator_gives_nothing(machine, profile, s):
    soc = machine(profile)
    soc.forget()
    soc.library.call("pqc_random_mix", b"known", 5)
    for call in soc.plain_calls(s):
        with refused("ENTROPY"):
            call()


@EACH_KIND
def test_a_source_of_the_users_feeds_each_call_and_can_fail_it(machine, profile, s):
    soc = machine(profile).seed()
    soc.library.call("use_source", 1, 0)
    soc.input = hashlib.shake_128(b"sample").digest(32)
    soc.exercise(s)
    soc.library.call("use_source", 1, -1)
    for call in soc.plain_calls(s):
        with refused("ENTROPY"):
            call()
    soc.library.call("use_source", 0, 0)
    soc.input = bytes(32)
    soc.exercise(s)


@pytest.mark.parametrize(("profile", "s"), [("default", MLKEM), slow("nist", MLDSA)])
def test_each_call_takes_fresh_samples_and_heeds_the_health_tests(profile, s):
    with on_soc(profile, preludes=[RIG / "set_entropy.h"]) as library:
        soc = Machine(library)
        soc.forget()
        soc.model.advance(1, bytes(128))  # The first call gathers a seed.
        soc.exercise(s)
        library.call("flip", soc.places["rig_samples"][0] + 3, 0x81)
        soc.input = b"\0\0\0\x81".ljust(32, b"\0")
        soc.exercise(s)
        for call in soc.plain_calls(s):
            library.call("flip", soc.places["rig_entropy_status"][0], HEALTH_FAILED)
            for _ in range(2):
                with refused("ENTROPY"):
                    call()
            library.call("flip", soc.places["rig_entropy_status"][0], HEALTH_FAILED)
            library.random(1)


@EACH_KIND
def test_an_overwritten_state_gives_nothing_from_then_on(machine, full, profile, s):
    soc = machine(profile)
    for number, offset in enumerate(generator.CHECKED[:: 1 if full else 4 if s is MLKEM else 11]):
        soc.seed().library.call("flip", soc.state + offset, 1 << number % 8)
        with refused("ENTROPY"):
            soc.plain_calls(s)[number % 2]()
        assert soc.held(generator.NEXT) + soc.held(generator.FRESH) == bytes(64)
        with refused("ENTROPY"):
            soc.library.random(1)


def test_a_zeroed_state_gives_nothing(machine):
    soc = machine().seed()
    soc.library.raw("pqc_zero", soc.state, generator.STATE_BYTES)
    with refused("ENTROPY"):
        soc.library.keygen(RLWE)


@pytest.mark.parametrize("has_source", [0, 1])
def test_a_stray_write_cannot_skip_the_seeding_or_the_source(machine, has_source):
    soc = machine()
    soc.forget()
    soc.library.call("use_source", has_source, 0)
    soc.library.call("flip", soc.may_draw, 1)
    with refused("ENTROPY"):
        soc.library.keygen(RLWE)


def test_a_fault_before_the_draw_spends_nothing(machine):
    soc = machine().seed()
    with refused("HARDWARE"):
        soc.library.call("pqc_kem_encaps", MLKEM.id, HW, Out(MLKEM.ct_bytes), Out(32), UNMAPPED)
    assert "BUS_ADDRESS" in soc.library.cause()
    soc.require_model()
    soc.exercise(RLWE)


def test_a_call_that_fails_after_its_draw_has_spent_it(machine):
    soc = machine().seed()
    library = soc.library

    def unreachable_message():
        with refused("HARDWARE"):
            library.call("pqc_rlwe_encrypt", RLWE.id, HW, Out(RLWE.ct_bytes), bytes(RLWE.pk_bytes), UNMAPPED)

    def invalid_key():
        with refused("KEY"):
            library.encaps(MLKEM, b"\xff" * MLKEM.pk_bytes)

    def abandoned():
        library.call("give_up", 1)
        with refused("HARDWARE"):
            library.keygen(SETS["mlkem1024"])
        library.call("give_up", 0)

    for failure in (unreachable_message, invalid_key, abandoned):
        failure()
        soc.draw()
        soc.require_model()
    soc.exercise(RLWE)


def test_a_signature_that_fails_has_spent_its_draw(machine):
    soc = machine("nist").seed()
    signature, sk = Out(MLDSA.sig_bytes), bytes(MLDSA.sk_bytes)
    with refused("HARDWARE"):
        soc.library.call("pqc_sign", MLDSA.id, HW, signature, sk, UNMAPPED, 8, None, 0)
    with refused("KEY"):
        soc.library.sign(MLDSA, b"\xff" * MLDSA.sk_bytes, b"message")
    soc.draw(), soc.draw()
    soc.require_model()


def test_a_derand_call_with_no_seed_does_not_draw(machine):
    soc = machine("nist").seed()
    with refused("USAGE"):
        soc.library.call(
            "pqc_sign_keygen_derand", MLDSA.id, HW, Out(MLDSA.pk_bytes), Out(MLDSA.sk_bytes), None
        )
    with refused("USAGE"):
        soc.library.call("pqc_sign_mu_derand", MLDSA.id, HW, Out(MLDSA.sig_bytes), UNMAPPED, bytes(64), None)
    soc.require_model()


def test_a_call_may_sleep_and_no_handler_gets_in(machine):
    soc = machine().seed()
    soc.library.call("measure", 0)
    soc.library.call("use_interrupt", 1, 1)
    soc.exercise(SETS["mlkem1024"])
    assert soc.library.value("handler_result") == Error.BUSY
    soc.library.call("use_interrupt", 0, 0)
    soc.library.call("measure", 1)


@pytest.mark.parametrize(
    ("name", "overrides", "own_clock"),
    [("default", {}, 0), ("nist", {}, 0), slow("nist", {"butterflies": 8}, 0)]
    + [slow(name, {}, 0) for name in ("fast", "mlkem", "saber", "mdf")]
    + [slow(name, {}, 120e6) for name in ("default", "fast", "mlkem", "saber", "nist")],
)
def test_randomness_costs_at_most_150_cycles(full, name, overrides, own_clock):
    """From cold caches, with the SoC's entropy source, and against the _derand form with the same seed."""
    profile, extra = replace(profiles.named(name, **overrides), pqc_hz=own_clock), {}
    with calls.calling(profile, PATIENCE) as caller:
        made = [row for s in profile.config.accelerated for row in caller.scheme(s, "hw")]
        made += [row for s in profile.config.signers[: None if full else 1] for row in caller.signer(s, "hw")]
    cycles = {(row["set"], row["function"]): row["cycles"] for row in made}
    for (s, function), given in cycles.items():
        if function.endswith("_derand"):
            extra[s, function] = cycles[s, function.removesuffix("_derand")] - given
    assert len(extra) >= 2 * len(profile.config.accelerated) > 0
    assert max(extra.values()) <= MOST_EXTRA_CYCLES, extra
