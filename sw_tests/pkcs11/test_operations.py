"""The standard's rules for signing, verifying, encapsulating and random bytes."""

import ctypes
import random
from ctypes import byref, c_ulong

import pytest

from sw_tests.pkcs11.cryptoki import K, mechanism, ml_dsa, refused
from sw_tests.pkcs11.peers import KEMS, SIGNERS

SEED = bytes(range(32))
SIGNATURE_BYTES = 2420
PEER = SIGNERS["mldsa44"]
DETERMINISTIC = K.CKH_DETERMINISTIC_REQUIRED


@pytest.fixture
def pair(session):
    private = session.create_key(K.CKO_PRIVATE_KEY, "mldsa44", TOKEN=True, SEED=SEED)
    return *session.find(CLASS=K.CKO_PUBLIC_KEY), private


@pytest.mark.parametrize("name", SIGNERS)
def test_a_deterministic_signature_is_the_peers(session, name):
    private = session.create_key(K.CKO_PRIVATE_KEY, name, TOKEN=True, SEED=SEED)
    expected = SIGNERS[name].sign(
        SIGNERS[name].key_derive(SEED)[1], b"message", b"c" * 255, deterministic=True
    )
    assert session.sign(private, b"message", b"c" * 255, DETERMINISTIC) == expected


def test_messages_around_the_hashs_blocks_in_any_parts(session, pair):
    chance, public_key = random.Random(1), session.get(pair[0], "VALUE")
    for length in (0, 69, 70, 71, 206, 100_000):  # 66 bytes precede the message, and a block has 136.
        message = chance.randbytes(length)
        cuts = sorted(chance.randint(0, length) for _ in range(4))
        session.SignInit(ml_dsa(b"", DETERMINISTIC), pair[1])
        for start, end in zip([0, *cuts], [*cuts, length], strict=True):
            session.SignUpdate(message[start:end], end - start)
        signature = session.output("SignFinal")
        assert signature == session.sign(pair[1], message, b"", DETERMINISTIC)
        assert PEER.verify(public_key, message, signature)


@pytest.mark.parametrize("parameter", [(), (b"", K.CKH_HEDGE_PREFERRED), (b"", K.CKH_HEDGE_REQUIRED)])
def test_signatures_are_otherwise_hedged(session, pair, parameter):
    assert session.sign(pair[1], b"m", *parameter) != session.sign(pair[1], b"m", *parameter)


def test_asking_for_the_length_does_not_disturb_the_operation(session, pair):
    session.SignInit(ml_dsa(), pair[1])
    session.Sign(b"m", 1, None, byref(length := c_ulong()))
    assert length.value == SIGNATURE_BYTES
    buffer = ctypes.create_string_buffer(SIGNATURE_BYTES)
    with refused("BUFFER_TOO_SMALL"):
        session.Sign(b"m", 1, buffer, byref(length := c_ulong(SIGNATURE_BYTES - 1)))
    assert (length.value, buffer.raw) == (SIGNATURE_BYTES, bytes(SIGNATURE_BYTES))
    session.Sign(b"m", 1, buffer, byref(length))
    assert PEER.verify(session.get(pair[0], "VALUE"), b"m", buffer.raw)
    with refused("OPERATION_NOT_INITIALIZED"):
        session.output("Sign", b"m", 1)


def test_what_ends_a_signing_operation(session, pair):
    def sign_after_update():
        session.SignUpdate(b"m", 1)
        session.output("Sign", b"m", 1)

    def assert_ended():
        with refused("OPERATION_NOT_INITIALIZED"):
            session.SignUpdate(b"m", 1)

    for cancel in (lambda: session.SignInit(None, 0), lambda: session.SessionCancel(K.CKF_SIGN)):
        session.SignInit(ml_dsa(), pair[1])
        session.SessionCancel(K.CKF_VERIFY)
        with refused("OPERATION_ACTIVE"):
            session.SignInit(ml_dsa(), pair[1])
        cancel()
        assert_ended()
    for call, result in (
        (sign_after_update, "OPERATION_ACTIVE"),
        (lambda: session.SignUpdate(None, 1), "ARGUMENTS_BAD"),
        (lambda: session.output("Sign", None, 1), "ARGUMENTS_BAD"),
        (lambda: session.SignFinal(None, None), "ARGUMENTS_BAD"),
        (lambda: (session.Logout(), session.output("SignFinal")), "USER_NOT_LOGGED_IN"),
    ):
        session.SignInit(ml_dsa(), pair[1])
        with refused(result):
            call()
        assert_ended()


@pytest.mark.parametrize("loss", ["destroyed", "logged out and in"])
def test_signing_fails_if_its_key_is_lost(session, pair, loss):
    session.SignInit(ml_dsa(), pair[1])
    if loss == "destroyed":
        session.DestroyObject(pair[1])
    else:
        session.Logout()
        session.login()
    for result in ("FUNCTION_FAILED", "OPERATION_NOT_INITIALIZED"):
        with refused(result):
            session.output("Sign", b"m", 1)


@pytest.mark.parametrize("loss", ["destroyed", "barred"])
def test_verifying_fails_if_its_key_is_lost(session, loss):
    key = session.create_key(K.CKO_PUBLIC_KEY, "mldsa44", VALUE=bytes(1312))
    session.VerifyInit(ml_dsa(), key)
    if loss == "destroyed":
        session.DestroyObject(key)
    else:
        session.set(key, VERIFY=False)
    for result in ("FUNCTION_FAILED", "OPERATION_NOT_INITIALIZED"):
        with refused(result):
            session.Verify(b"m", 1, bytes(SIGNATURE_BYTES), SIGNATURE_BYTES)


def test_bad_mechanisms_and_keys(session, pair):
    public, private = pair
    for kind, key, result in (
        (mechanism(K.CKM_ML_KEM), private, "MECHANISM_INVALID"),
        (mechanism(K.CKM_ML_DSA, b"short"), private, "MECHANISM_PARAM_INVALID"),
        (ml_dsa(bytes(256)), private, "MECHANISM_PARAM_INVALID"),
        (ml_dsa(b"", 3), private, "MECHANISM_PARAM_INVALID"),
        (ml_dsa(), 0, "KEY_HANDLE_INVALID"),
        (ml_dsa(), public, "KEY_FUNCTION_NOT_PERMITTED"),
        (ml_dsa(), session.generate("mlkem512")[1], "KEY_TYPE_INCONSISTENT"),
        (ml_dsa(), session.create_secret(SIGN=True), "KEY_TYPE_INCONSISTENT"),
    ):
        with refused(result):
            session.SignInit(kind, key)
    barred = session.create_key(K.CKO_PUBLIC_KEY, "mldsa44", VALUE=bytes(1312), VERIFY=False)
    for key in (private, barred):
        with refused("KEY_FUNCTION_NOT_PERMITTED"):
            session.VerifyInit(ml_dsa(), key)


def test_operations_of_several_sessions_interleave(library, session, pair):
    sessions = [library.session() for _ in range(3)]
    for number, one in enumerate(sessions):
        one.SignInit(ml_dsa(bytes([number])), pair[1])
    for one in sessions * 2:
        one.SignUpdate(b"ab", 2)
    for number, one in enumerate(sessions):
        session.verify(pair[0], b"abab", one.output("SignFinal"), bytes([number]))


def test_the_four_ways_to_verify_without_a_login(library):
    session, (public_key, expanded) = library.session(writable=False), PEER.key_derive(SEED)
    key = session.create_key(K.CKO_PUBLIC_KEY, "mldsa44", VALUE=public_key)
    good = PEER.sign(expanded, b"ab", b"context", deterministic=True)

    def whole(message, signature, context):
        session.verify(key, message, signature, context, 99)  # A verifier ignores the hedging.

    def in_parts(message, signature, context):
        session.VerifyInit(ml_dsa(context), key)
        session.VerifyUpdate(message[:1], 1)
        session.VerifyUpdate(message[1:], 1)
        session.VerifyFinal(signature, len(signature))

    def signature_first(message, signature, context):
        session.VerifySignatureInit(ml_dsa(context), key, signature, len(signature))
        session.VerifySignature(message, 2)

    def signature_first_in_parts(message, signature, context):
        session.VerifySignatureInit(ml_dsa(context), key, signature, len(signature))
        session.VerifySignatureUpdate(message, 2)
        session.VerifySignatureFinal()

    for verify in (whole, in_parts, signature_first, signature_first_in_parts):
        verify(b"ab", good, b"context")
        for bad in ((b"aB", good, b"context"), (b"ab", good, b""), (b"ab", good[::-1], b"context")):
            with refused("SIGNATURE_INVALID"):
                verify(*bad)
        with refused("SIGNATURE_LEN_RANGE"):
            verify(b"ab", good + b"\0", b"context")

    # A signature from an earlier operation must not be taken for this one's.
    signature_first(b"ab", good, b"context")
    session.VerifyInit(ml_dsa(b"context"), key)
    with refused("OPERATION_NOT_INITIALIZED"):
        session.VerifySignature(b"ab", 2)


@pytest.mark.parametrize("mistake", ["Verify", "VerifyUpdate", "VerifySignature", "VerifySignatureUpdate"])
def test_a_call_for_the_other_kind_of_verification_ends_it(session, pair, mistake):
    signature = bytes(SIGNATURE_BYTES), SIGNATURE_BYTES
    if "Signature" in mistake:
        session.VerifyInit(ml_dsa(), pair[0])
    else:
        session.VerifySignatureInit(ml_dsa(), pair[0], *signature)
    with refused("OPERATION_NOT_INITIALIZED"):
        getattr(session, mistake)(b"m", 1, *(signature if mistake == "Verify" else ()))
    session.VerifyInit(ml_dsa(), pair[0])


def test_a_verification_in_parts_cannot_end_as_a_whole(session, pair):
    signature = bytes(SIGNATURE_BYTES), SIGNATURE_BYTES
    session.VerifySignatureInit(ml_dsa(), pair[0], *signature)
    session.VerifySignatureUpdate(b"m", 1)
    with refused("OPERATION_NOT_INITIALIZED"):
        session.VerifySignature(b"m", 1)
    session.VerifyInit(ml_dsa(), pair[0])
    session.VerifyUpdate(b"m", 1)
    with refused("OPERATION_ACTIVE"):
        session.Verify(b"m", 1, *signature)


def test_encapsulation_gives_a_length_without_making_a_key(session):
    public, _ = session.generate("mlkem512")
    start = mechanism(K.CKM_ML_KEM), public, None, 0
    session.EncapsulateKey(*start, None, byref(length := c_ulong()), byref(c_ulong()))
    assert length.value == 768
    with refused("BUFFER_TOO_SMALL"):
        session.EncapsulateKey(*start, bytes(767), byref(length := c_ulong(767)), byref(c_ulong()))
    assert length.value == 768
    assert session.find(CLASS=K.CKO_SECRET_KEY) == []


def test_shared_secrets(session):
    peer, seed = KEMS["mlkem512"], bytes(range(64))
    public_key, expanded = peer.key_derive(seed)
    private = session.create_key(K.CKO_PRIVATE_KEY, "mlkem512", TOKEN=True, SEED=seed)
    ciphertext, sent = session.encapsulate(session.create_key(K.CKO_PUBLIC_KEY, "mlkem512", VALUE=public_key))
    received = session.decapsulate(private, ciphertext, KEY_TYPE=K.CKK_AES, VALUE_LEN=32, LABEL=b"aes")
    for secret in (sent, received):
        session.has(secret, CLASS=K.CKO_SECRET_KEY, VALUE=peer.decaps(expanded, ciphertext), VALUE_LEN=32)
        session.has(secret, EXTRACTABLE=True, ALWAYS_SENSITIVE=False, NEVER_EXTRACTABLE=False, LOCAL=False)
    session.has(received, KEY_TYPE=K.CKK_AES, LABEL=b"aes")
    session.has(session.decapsulate(private, ciphertext[::-1]), VALUE=peer.decaps(expanded, ciphertext[::-1]))
    with refused("ATTRIBUTE_SENSITIVE"):
        session.get(session.decapsulate(private, ciphertext, SENSITIVE=True), "VALUE")


def test_bad_encapsulations_make_no_key(session, pair):
    public, private = session.generate("mlkem512")
    unreduced = session.create_key(K.CKO_PUBLIC_KEY, "mlkem512", VALUE=b"\xff" * 800)
    for call, result in (
        (lambda: session.encapsulate(unreduced), "PUBLIC_KEY_INVALID"),
        (lambda: session.encapsulate(pair[0]), "KEY_TYPE_INCONSISTENT"),
        (lambda: session.encapsulate(private), "KEY_FUNCTION_NOT_PERMITTED"),
        (lambda: session.encapsulate(public, VALUE_LEN=16), "TEMPLATE_INCONSISTENT"),
        (lambda: session.encapsulate(public, VALUE=bytes(32)), "TEMPLATE_INCONSISTENT"),
        (lambda: session.encapsulate(public, TOKEN=True), "TEMPLATE_INCONSISTENT"),
        (lambda: session.decapsulate(private, bytes(767)), "WRAPPED_KEY_LEN_RANGE"),
        (lambda: session.decapsulate(0, bytes(768)), "UNWRAPPING_KEY_HANDLE_INVALID"),
        (lambda: session.decapsulate(pair[1], bytes(768)), "UNWRAPPING_KEY_TYPE_INCONSISTENT"),
    ):
        with refused(result):
            call()
    assert session.find(CLASS=K.CKO_SECRET_KEY) == []


def test_random_bytes_beyond_one_request(library):
    session = library.session(writable=False)
    session.SeedRandom(bytes(5000), 5000)
    data = session.random(2 * 4096 + 16)
    blocks = {data[start : start + 16] for start in range(0, len(data), 16)}
    assert len(blocks) == len(data) // 16 and bytes(16) not in blocks
    assert session.random(0) == b""
    with refused("ARGUMENTS_BAD"):
        session.GenerateRandom(None, 1)
