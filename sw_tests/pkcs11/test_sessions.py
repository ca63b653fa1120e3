"""The standard's rules for the library, its slot, sessions and logins."""

from ctypes import POINTER, byref, c_ubyte, c_ulong, c_void_p, cast

import pytest

from sw_tests.pkcs11 import tokens
from sw_tests.pkcs11.cryptoki import PIN, K, Library, refused
from sw_tests.support.native import token

TRIES_FLAGS = K.CKF_USER_PIN_COUNT_LOW | K.CKF_USER_PIN_FINAL_TRY | K.CKF_USER_PIN_LOCKED


def arguments(callbacks=(0, 0, 0, 0), flags=0, reserved=0):
    return (c_ulong * 6)(*callbacks, flags, reserved)


def test_initialising_and_finalising(module_path):
    library = Library(module_path)
    for call in (lambda: library.Finalize(None), library.slot, library.session, lambda: library.Logout(1)):
        with refused("CRYPTOKI_NOT_INITIALIZED"):
            call()
    for bad in (arguments(reserved=1), arguments((1, 1, 1, 0), K.CKF_OS_LOCKING_OK)):
        with refused("ARGUMENTS_BAD"):
            library.Initialize(bad)
    with refused("CANT_LOCK"):
        library.Initialize(arguments((1, 1, 1, 1)))
    for good in (None, arguments(), arguments((1, 1, 1, 1), K.CKF_OS_LOCKING_OK)):
        library.Initialize(good)
        with refused("CRYPTOKI_ALREADY_INITIALIZED"):
            library.Initialize(None)
        with refused("ARGUMENTS_BAD"):
            library.Finalize(b"reserved")
        library.Finalize(None)


def test_interfaces(module_path):
    library = Library(module_path)

    def version(name, wanted=None, flags=0):
        library.GetInterface(name, wanted, byref(interface := POINTER(c_void_p)()), flags)
        return cast(interface[1], POINTER(c_ubyte))[:2]

    assert version(None) == version(b"PKCS 11") == [3, 2]
    assert version(None, bytes([3, 0])) == [3, 0]
    assert version(b"PKCS 11", bytes([2, 40])) == [2, 40]
    for bad in ((b"Vendor",), (None, bytes([3, 9])), (None, None, 1)):
        with refused("ARGUMENTS_BAD"):
            version(*bad)
    library.GetInterfaceList(None, byref(count := c_ulong()))
    assert count.value == 3
    with refused("BUFFER_TOO_SMALL"):
        library.GetInterfaceList((c_ulong * 9)(), byref(count := c_ulong(2)))
    assert count.value == 3


def test_the_slot_and_the_token(library, port):
    assert library.slots(True) == library.slots(False) == [0]
    with refused("BUFFER_TOO_SMALL"):
        library.GetSlotList(True, (c_ulong * 1)(), byref(count := c_ulong(0)))
    assert count.value == 1
    with refused("SLOT_ID_INVALID"):
        library.GetSlotInfo(1, bytes(200))
    assert library.slot().flags == K.CKF_TOKEN_PRESENT | K.CKF_REMOVABLE_DEVICE | K.CKF_HW_SLOT
    assert library.slot().description == port.encode().ljust(64)

    library.session(), library.session(writable=False)
    info = library.token()
    assert info.label == tokens.LABEL.encode().ljust(32)
    assert info.serial.decode() == tokens.request(port, "info").values["serial"]
    assert (
        info.flags == K.CKF_RNG | K.CKF_LOGIN_REQUIRED | K.CKF_TOKEN_INITIALIZED | K.CKF_USER_PIN_INITIALIZED
    )
    assert (info.sessions, info.rw_sessions, info.min_pin, info.max_pin) == (2, 1, 4, 64)


def test_mechanisms(library):
    library.GetMechanismList(0, None, byref(count := c_ulong()))
    library.GetMechanismList(0, kinds := (c_ulong * count.value)(), byref(count))

    def info(kind):
        library.GetMechanismInfo(0, kind, numbers := (c_ulong * 3)())
        return list(numbers)

    assert {kind: info(kind) for kind in kinds} == {  # The sizes are those of public keys, in bytes.
        K.CKM_ML_KEM_KEY_PAIR_GEN: [800, 1568, K.CKF_HW | K.CKF_GENERATE_KEY_PAIR],
        K.CKM_ML_KEM: [800, 1568, K.CKF_HW | K.CKF_ENCAPSULATE | K.CKF_DECAPSULATE],
        K.CKM_ML_DSA_KEY_PAIR_GEN: [1312, 2592, K.CKF_HW | K.CKF_GENERATE_KEY_PAIR],
        K.CKM_ML_DSA: [1312, 2592, K.CKF_HW | K.CKF_SIGN | K.CKF_VERIFY],
    }
    with refused("MECHANISM_INVALID"):
        info(1)


def test_opening_and_closing_sessions(library):
    with refused("SESSION_PARALLEL_NOT_SUPPORTED"):
        library.OpenSession(0, 0, None, None, byref(c_ulong()))
    with refused("SESSION_ASYNC_NOT_SUPPORTED"):
        library.OpenSession(0, K.CKF_SERIAL_SESSION | K.CKF_ASYNC_SESSION, None, None, byref(c_ulong()))
    first, second = library.session(), library.session()
    first.CloseSession()
    with refused("SESSION_HANDLE_INVALID"):
        first.state()
    with refused("FUNCTION_NOT_PARALLEL"):
        second.CancelFunction()
    library.CloseAllSessions(0)
    with refused("SESSION_HANDLE_INVALID"):
        second.state()


def test_sessions_share_a_login_that_ends_with_the_last(library):
    reading, writing = library.session(writable=False), library.session()
    assert (reading.state(), writing.state()) == (K.CKS_RO_PUBLIC_SESSION, K.CKS_RW_PUBLIC_SESSION)
    with refused("USER_NOT_LOGGED_IN"):
        reading.Logout()
    reading.LoginUser(K.CKU_USER, PIN, len(PIN), b"anyone", 6)
    assert (reading.state(), writing.state()) == (K.CKS_RO_USER_FUNCTIONS, K.CKS_RW_USER_FUNCTIONS)
    with refused("USER_ALREADY_LOGGED_IN"):
        writing.login()
    reading.CloseSession()
    assert writing.state() == K.CKS_RW_USER_FUNCTIONS
    writing.CloseSession()
    assert library.session().state() == K.CKS_RW_PUBLIC_SESSION


def test_logins_that_cost_no_try(library):
    session = library.session()
    for user, pin, result in (
        (0, PIN, "USER_TYPE_INVALID"),
        (K.CKU_CONTEXT_SPECIFIC, PIN, "OPERATION_NOT_INITIALIZED"),
        (K.CKU_USER, None, "ARGUMENTS_BAD"),
        (K.CKU_USER, b"123", "PIN_INCORRECT"),
        (K.CKU_USER, bytes(65), "PIN_INCORRECT"),
    ):
        with refused(result):
            session.Login(user, pin, len(pin or b""))
    assert not library.token().flags & TRIES_FLAGS


def test_wrong_pins_show_in_the_flags_and_lock_the_token(library):
    session, seen = library.session(), []
    for result in [*["PIN_INCORRECT"] * 7, "PIN_LOCKED"]:
        with refused(result):
            session.login(b"wrong")
        seen.append(library.token().flags & TRIES_FLAGS)
    low = K.CKF_USER_PIN_COUNT_LOW
    assert seen == [*[low] * 6, low | K.CKF_USER_PIN_FINAL_TRY, low | K.CKF_USER_PIN_LOCKED]
    with refused("PIN_LOCKED"):
        session.login()


@pytest.mark.parametrize("logged_in", [False, True])
def test_changing_the_pin_keeps_the_state(library, logged_in):
    session = library.session(pin=PIN if logged_in else None)
    state = session.state()
    with refused("SESSION_READ_ONLY"):
        library.session(writable=False).SetPIN(PIN, len(PIN), b"next", 4)
    with refused("PIN_LEN_RANGE"):
        session.SetPIN(PIN, len(PIN), b"abc", 3)
    with refused("PIN_INCORRECT"):
        session.SetPIN(b"wrong", 5, b"next", 4)
    session.SetPIN(PIN, len(PIN), b"next", 4)
    assert session.state() == state
    if logged_in:
        session.generate()
        session.Logout()
    with refused("PIN_INCORRECT"):
        session.login()
    session.login(b"next")


def test_a_login_that_the_token_has_dropped(session, port):
    _, key = session.generate()
    tokens.request(port, "pin", ticket=tokens.TICKET, pin=PIN, new=b"next")
    with refused("USER_NOT_LOGGED_IN"):
        session.sign(key, b"")
    assert session.state() == K.CKS_RW_PUBLIC_SESSION
    session.login(b"next")
    assert session.sign(key, b"")


def test_deleting_a_key_with_a_dropped_login_says_so(session, port):
    _, key = session.generate()
    tokens.request(port, "pin", ticket=tokens.TICKET, pin=PIN, new=b"next")
    with refused("USER_NOT_LOGGED_IN"):
        session.DestroyObject(key)


def test_a_locked_token_still_does_what_needs_no_login(library, session):
    public, _ = session.generate("mlkem512")
    session.CloseSession()
    session = library.session()
    for _ in range(8):
        with refused("PIN_(INCORRECT|LOCKED)"):
            session.login(b"wrong")
    assert library.token().flags & K.CKF_USER_PIN_LOCKED
    session = library.session()
    assert session.find() == [public]
    assert session.encapsulate(public) and session.random(1)


def test_a_new_token(load):
    with token.board() as port:
        library = load(port)
        assert library.token().flags == K.CKF_RNG | K.CKF_LOGIN_REQUIRED
        session = library.session()
        assert session.find() == []
        with refused("USER_PIN_NOT_INITIALIZED"):
            session.login()


def test_a_token_that_failed_its_self_test(load):
    with token.board(SELFTEST="fails") as port:
        library = load(port)
        assert library.token().flags & K.CKF_ERROR_STATE
        with refused("DEVICE_ERROR"):
            library.session().random(1)
