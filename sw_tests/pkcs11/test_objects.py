"""The standard's rules for objects, their attributes and their templates."""

from ctypes import byref, c_ulong

import pytest
from cryptography.hazmat.primitives.serialization import load_der_public_key

from sw_tests.pkcs11 import tokens
from sw_tests.pkcs11.cryptoki import PIN, SETS, UNAVAILABLE, K, items, refused, template
from sw_tests.pkcs11.peers import KEMS, SIGNERS


@pytest.mark.parametrize("name", ["mldsa65", "mlkem768"])
def test_the_attributes_of_a_generated_pair(session, name):
    public, private = session.generate(name, {"LABEL": "schlüssel".encode()}, ID=b"\0\1")
    key_type, parameter_set = SETS[name]
    signs = key_type == K.CKK_ML_DSA
    for half in (public, private):
        session.has(
            half, KEY_TYPE=key_type, PARAMETER_SET=parameter_set, TOKEN=True, LOCAL=True, DERIVE=False
        )
        session.has(half, LABEL="schlüssel".encode(), ID=b"\0\1", SUBJECT=b"", START_DATE=b"")
        session.has(half, KEY_GEN_MECHANISM=K.CKM_ML_DSA_KEY_PAIR_GEN if signs else K.CKM_ML_KEM_KEY_PAIR_GEN)
        parsed = load_der_public_key(session.get(half, "PUBLIC_KEY_INFO"))
        assert parsed.public_bytes_raw() == session.get(public, "VALUE")
    session.has(public, CLASS=K.CKO_PUBLIC_KEY, PRIVATE=False, VERIFY=signs, ENCAPSULATE=not signs)
    session.has(private, CLASS=K.CKO_PRIVATE_KEY, PRIVATE=True, SIGN=signs, DECAPSULATE=not signs)
    session.has(private, SENSITIVE=True, ALWAYS_SENSITIVE=True, EXTRACTABLE=False, NEVER_EXTRACTABLE=True)
    assert session.find(UNIQUE_ID=session.get(private, "UNIQUE_ID")) == [private]
    for secret in ("VALUE", "SEED"):
        with refused("ATTRIBUTE_SENSITIVE"):
            session.get(private, secret)


def test_every_attribute_is_read_whatever_is_wrong_with_another(session):
    _, private = session.generate(LABEL=b"label")
    for bad, result in (
        ((K.CKA_SEED, bytes(64)), "ATTRIBUTE_SENSITIVE"),
        ((K.CKA_VERIFY, bytes(1)), "ATTRIBUTE_TYPE_INVALID"),
        ((0x80001234, bytes(1)), "ATTRIBUTE_TYPE_INVALID"),
        ((K.CKA_LABEL, bytes(4)), "BUFFER_TOO_SMALL"),
    ):
        array = items(bad, (K.CKA_LABEL, bytes(7)), (K.CKA_LABEL, b""))
        array[2].value = None
        with refused(result):
            session.GetAttributeValue(private, array, 3)
        assert [item.length for item in array] == [UNAVAILABLE, 5, 5]
        assert [buffer.raw for buffer in array.buffers] == [bad[1], b"label\0\0", b""]


def test_bad_templates_make_no_key(session):
    for public, private, result in (
        ({"PARAMETER_SET": None}, {}, "TEMPLATE_INCOMPLETE"),
        ({"PARAMETER_SET": 4}, {}, "PARAMETER_SET_NOT_SUPPORTED"),
        ({"PARAMETER_SET": b"\1"}, {}, "ATTRIBUTE_VALUE_INVALID"),
        ({}, {"PARAMETER_SET": 2}, "TEMPLATE_INCONSISTENT"),
        ({}, {"TOKEN": None}, "TEMPLATE_INCONSISTENT"),
        ({}, {"TOKEN": False}, "TEMPLATE_INCONSISTENT"),
        ({}, {"CLASS": K.CKO_PUBLIC_KEY}, "TEMPLATE_INCONSISTENT"),
        ({"KEY_TYPE": K.CKK_ML_KEM}, {}, "TEMPLATE_INCONSISTENT"),
        ({}, {"EXTRACTABLE": True}, "TEMPLATE_INCONSISTENT"),
        ({}, {"SENSITIVE": False}, "TEMPLATE_INCONSISTENT"),
        ({}, {"SIGN": False}, "TEMPLATE_INCONSISTENT"),
        ({}, {"ALWAYS_AUTHENTICATE": True}, "TEMPLATE_INCONSISTENT"),
        ({}, {"VERIFY": True}, "TEMPLATE_INCONSISTENT"),
        ({}, {"SEED": bytes(32)}, "TEMPLATE_INCONSISTENT"),
        ({}, {"UNIQUE_ID": b"mine"}, "ATTRIBUTE_READ_ONLY"),
        ({"LOCAL": True}, {}, "ATTRIBUTE_READ_ONLY"),
        ({"LABEL": b"a"}, {"LABEL": b"b"}, "TEMPLATE_INCONSISTENT"),
        ({}, {"LABEL": b"x" * 65}, "ATTRIBUTE_VALUE_INVALID"),
        ({}, {"ID": bytes(65)}, "ATTRIBUTE_VALUE_INVALID"),
    ):
        with refused(result):
            session.generate("mldsa44", public, **private)
    for pairs, result in (
        (((0x80001234, True),), "ATTRIBUTE_TYPE_INVALID"),
        (((K.CKA_LABEL, b"a"), (K.CKA_LABEL, b"b")), "TEMPLATE_INCONSISTENT"),
    ):
        with refused(result):
            session.CreateObject(items(*pairs), len(pairs), byref(c_ulong()))
    assert session.find() == []


def test_labels_are_unique_and_never_empty(session):
    labels = {session.get(session.generate("mlkem512")[0], "LABEL") for _ in range(2)}
    assert len(labels) == 2
    with refused("ATTRIBUTE_VALUE_INVALID"):
        session.generate(LABEL=labels.pop())


def test_a_full_token_with_the_longest_names(session):
    for number in range(64):
        session.generate("mlkem512", LABEL=b"%064d" % number, ID=bytes([number]) * 64)
    with refused("DEVICE_MEMORY"):
        session.generate("mlkem512")
    assert len(session.find()) == 128


def test_changing_the_token_needs_a_login_and_a_writable_session(library, session):
    public, private = session.generate()
    reading = library.session(writable=False)
    for change in (
        reading.generate,
        lambda: reading.DestroyObject(private),
        lambda: reading.set(private, ID=b"1"),
    ):
        with refused("SESSION_READ_ONLY"):
            change()
    reading.DestroyObject(reading.create_secret())
    session.Logout()
    for change in (
        session.generate,
        lambda: session.set(public, ID=b"1"),
        lambda: session.create_secret(PRIVATE=True),
    ):
        with refused("USER_NOT_LOGGED_IN"):
            change()


def test_logging_out_ends_private_handles_for_good(session):
    public, private = session.generate()
    secret, open_secret = session.create_secret(), session.create_secret(PRIVATE=False)
    session.Logout()
    assert session.find() == [public, open_secret]
    session.login()
    for handle in (private, secret):
        with refused("OBJECT_HANDLE_INVALID"):
            session.get(handle, "CLASS")
    assert len(session.find(PRIVATE=True)) == 1


def test_session_objects_are_shared_and_end_with_their_session(library, session):
    other = library.session()
    secret = other.create_secret()
    session.has(secret, VALUE=b"s" * 32, VALUE_LEN=32, TOKEN=False, LOCAL=False)
    other.CloseSession()
    assert session.find() == []


def test_searching(session):
    pairs = [session.generate("mlkem512", LABEL=label) for label in (b"a", b"ab")]
    assert set(session.find(LABEL=b"a")) == set(pairs[0])
    assert session.find(VALUE=session.get(pairs[1][0], "VALUE")) == [pairs[1][0]]
    assert session.find(KEY_TYPE=K.CKK_ML_DSA) == session.find(VALUE_LEN=0) == []

    found, count = (c_ulong * 3)(), c_ulong()
    for call in (lambda: session.FindObjects(found, 3, byref(count)), session.FindObjectsFinal):
        with refused("OPERATION_NOT_INITIALIZED"):
            call()
    session.FindObjectsInit(None, 0)
    with refused("OPERATION_ACTIVE"):
        session.FindObjectsInit(None, 0)
    for expected in (3, 1, 0):
        session.FindObjects(found, 3, byref(count))
        assert count.value == expected


def test_a_search_sees_what_another_program_did(session, port):
    kept, deleted = session.generate(LABEL=b"kept"), session.generate()
    tokens.request(port, "delete", ticket=tokens.TICKET, key=2)
    with refused("FUNCTION_FAILED"):
        session.sign(deleted[1], b"")
    made = tokens.request(port, "keygen", ticket=tokens.TICKET, set="mlkem512", label=b"new")
    assert len(session.find()) == 4
    assert set(session.find(LABEL=b"kept")) == set(kept)
    session.has(*session.find(LABEL=b"new", CLASS=K.CKO_PUBLIC_KEY), VALUE=made["pk"], ID=made["id"])


def test_renaming_is_stored_and_changes_both_halves(load, library, session, port):
    public, private = session.generate(LABEL=b"old", ID=b"1")
    session.set(public, LABEL=b"new")
    session.has(private, LABEL=b"new", ID=b"1")
    for values, result in (
        ({"ID": b"2", "SIGN": False}, "ATTRIBUTE_READ_ONLY"),
        ({"LABEL": b""}, "ATTRIBUTE_VALUE_INVALID"),
    ):
        with refused(result):
            session.set(private, **values)
    session.has(private, ID=b"1")
    session.set(private, ID=b"3")
    library.Finalize(None)
    assert len(load(port).session(pin=PIN).find(LABEL=b"new", ID=b"3")) == 2


def test_only_the_private_key_deletes_a_pair(session, port):
    public, private = session.generate()
    session.has(public, DESTROYABLE=False)
    for call in (
        lambda: session.DestroyObject(public),
        lambda: session.CopyObject(private, None, 0, byref(c_ulong())),
    ):
        with refused("ACTION_PROHIBITED"):
            call()
    session.DestroyObject(private)
    with refused("OBJECT_HANDLE_INVALID"):
        session.get(public, "CLASS")
    assert tokens.request(port, "info").values["keys"] == "0"


@pytest.mark.parametrize("lock", [{"SENSITIVE": True}, {"EXTRACTABLE": False}])
def test_a_secret_that_is_hidden_stays_hidden(session, lock):
    secret = session.create_secret()
    assert session.find(VALUE=b"s" * 32) == [secret]
    session.set(secret, **lock)
    with refused("ATTRIBUTE_SENSITIVE"):
        session.get(secret, "VALUE")
    assert session.find(VALUE=b"s" * 32) == []
    with refused("ATTRIBUTE_READ_ONLY"):
        session.set(secret, **{name: not value for name, value in lock.items()})
    session.has(secret, ALWAYS_SENSITIVE=False, NEVER_EXTRACTABLE=False)


def test_a_change_is_checked_like_a_new_template(session):
    secret = session.create_secret()
    with refused("TEMPLATE_INCONSISTENT"):
        session.set(secret, SUBJECT=b"only for the halves of a pair")
    with refused("ATTRIBUTE_TYPE_INVALID"):
        session.SetAttributeValue(secret, items((0x80001234, True)), 1)


def test_a_secrets_check_value_is_ignored(session):
    secret = session.create_secret(CHECK_VALUE=b"abc")
    session.set(secret, CHECK_VALUE=b"", LABEL=b"changed")
    session.has(secret, LABEL=b"changed")


def test_a_secret_has_no_allowed_mechanisms(session):
    for values in ({}, {"ALLOWED_MECHANISMS": b""}):
        session.has(session.create_secret(**values), ALLOWED_MECHANISMS=b"")


def test_dates(session):
    for date in (b"", b"19000101", b"99991231"):
        session.has(secret := session.create_secret(START_DATE=date), START_DATE=date)
    for date in (bytes(8), b"2030-1-1", b"18991231", b"20300001", b"20301301", b"20300100", b"20300132"):
        with refused("ATTRIBUTE_VALUE_INVALID"):
            session.create_secret(START_DATE=date)
        with refused("ATTRIBUTE_VALUE_INVALID"):
            session.set(secret, END_DATE=date)


def test_objects_that_forbid_changes(session):
    secret = session.create_secret(MODIFIABLE=False, DESTROYABLE=False)
    for call in (lambda: session.set(secret, LABEL=b"x"), lambda: session.DestroyObject(secret)):
        with refused("ACTION_PROHIBITED"):
            call()


def test_bad_objects_are_not_created(session):
    def key(key_class, **values):
        return lambda: session.create_key(key_class, "mldsa44", **values)

    for create, result in (
        (lambda: session.create(LABEL=b"x"), "TEMPLATE_INCOMPLETE"),
        (lambda: session.create(CLASS=1), "ATTRIBUTE_VALUE_INVALID"),
        (lambda: session.create_secret(TOKEN=True), "TEMPLATE_INCONSISTENT"),
        (lambda: session.create_secret(VALUE=None), "TEMPLATE_INCOMPLETE"),
        (lambda: session.create_secret(KEY_TYPE=K.CKK_AES, VALUE=bytes(20)), "TEMPLATE_INCONSISTENT"),
        (lambda: session.CreateObject(*template(CLASS=K.CKO_SECRET_KEY), None), "ARGUMENTS_BAD"),
        (key(K.CKO_PUBLIC_KEY), "TEMPLATE_INCOMPLETE"),
        (key(K.CKO_PUBLIC_KEY, VALUE=bytes(1311)), "ATTRIBUTE_VALUE_INVALID"),
        (key(K.CKO_PUBLIC_KEY, VALUE=bytes(1312), TOKEN=True), "TEMPLATE_INCONSISTENT"),
        (key(K.CKO_PRIVATE_KEY, VALUE=bytes(2560), TOKEN=True), "TEMPLATE_INCOMPLETE"),
        (key(K.CKO_PRIVATE_KEY, SEED=bytes(64), TOKEN=True), "ATTRIBUTE_VALUE_INVALID"),
    ):
        with refused(result):
            create()
    assert session.find() == []


@pytest.mark.parametrize(("name", "seed_bytes"), [("mldsa44", 32), ("mlkem512", 64)])
def test_importing_a_seed(session, name, seed_bytes):
    peer, seed = (KEMS | SIGNERS)[name], bytes(range(seed_bytes))
    public_key, expanded = peer.key_derive(seed)
    for other in ({"VALUE": peer.key_derive(bytes(seed_bytes))[1]}, {"PUBLIC_KEY_INFO": b"another"}):
        with refused("ATTRIBUTE_VALUE_INVALID"):
            session.create_key(K.CKO_PRIVATE_KEY, name, TOKEN=True, SEED=seed, **other)
    assert session.find() == []

    private = session.create_key(K.CKO_PRIVATE_KEY, name, TOKEN=True, SEED=seed, VALUE=expanded)
    session.has(*session.find(CLASS=K.CKO_PUBLIC_KEY), VALUE=public_key)
    session.has(
        private, LOCAL=False, ALWAYS_SENSITIVE=False, NEVER_EXTRACTABLE=False, KEY_GEN_MECHANISM=UNAVAILABLE
    )
    with refused("ATTRIBUTE_SENSITIVE"):
        session.get(private, "SEED")
