"""The module when the port is missing, unplugged, silent, noisy or shared."""

import fcntl
import os
import select
import termios
import threading
from contextlib import contextmanager

import pytest

from sw_tests.pkcs11 import tokens
from sw_tests.pkcs11.cryptoki import PIN, K, refused
from sw_tests.support import native
from sw_tests.support.native import token


def opened(port):
    return open(os.open(port, os.O_RDWR | os.O_NOCTTY), "r+b", buffering=0)


@contextmanager
def cable(port, to_token=lambda data, _: data, from_token=lambda data: data):
    """Another port that leads to this one. `to_token` is also given the rate that the module has set."""
    done = threading.Event()

    def relay():
        while not done.is_set():
            for ready in select.select([near, far], [], [], 0.05)[0]:
                data = ready.read(65536)
                if ready == near:
                    far.write(to_token(data, termios.tcgetattr(near)[4]))
                else:
                    near.write(from_token(data))

    with native.terminal() as (near, name), opened(port) as far:
        thread = threading.Thread(target=relay)
        thread.start()
        try:
            yield name
        finally:
            done.set()
            thread.join()


@contextmanager
def plugged(link, storage):
    with token.board(storage) as port:
        link.symlink_to(port)
        yield port
        link.unlink()


def assert_absent(library, cause):
    assert (library.slots(True), library.slots(False)) == ([], [0])
    assert not library.slot().flags & K.CKF_TOKEN_PRESENT
    assert library.slot().description.startswith(cause)
    for call in (
        library.token,
        library.session,
        lambda: library.GetTokenInfo(0, None),  # The missing token outranks a bad argument.
        lambda: library.OpenSession(0, 0, None, None, None),
    ):
        with refused("TOKEN_NOT_PRESENT"):
            call()


@pytest.mark.parametrize(
    ("name", "cause"),
    [("", b"LITEPQC_PORT is not set"), ("missing", b"No such file"), ("notes", b"Not a serial port")],
)
def test_the_slot_says_why_it_is_empty(load, tmp_path, name, cause):
    (tmp_path / "notes").write_text("kept")
    assert_absent(load(name and tmp_path / name), cause)
    assert (tmp_path / "notes").read_text() == "kept"


@pytest.mark.parametrize("timeout", ["0", "soon", "1.5", "86401"])
def test_a_bad_time_out_is_refused(load, monkeypatch, capfd, timeout):
    monkeypatch.setenv("LITEPQC_VERBOSE", "1")
    with refused("FUNCTION_FAILED"):
        load("", timeout)
    assert "LITEPQC_TIMEOUT must be" in capfd.readouterr().err


def test_an_unplugged_token_is_removed_and_works_when_it_is_back(load, tmp_path):
    library = load(link := tmp_path / "port")
    with plugged(link, tmp_path / "flash") as port:
        tokens.initialise(port)
        session = library.session(pin=PIN)
        public, private = session.generate()
        session.create_secret(PRIVATE=False)
    with refused("DEVICE_REMOVED"):
        session.sign(private, b"m")
    with refused("SESSION_HANDLE_INVALID"):
        session.state()
    assert_absent(library, b"No such file")

    with plugged(link, tmp_path / "flash"):
        session = library.session()
        assert session.find() == [public]
        session.login()
        session.verify(public, b"m", session.sign(private, b"m"))
    with plugged(link, tmp_path / "another flash"):  # With no call in between to notice the gap.
        assert library.session().find() == []
        with refused("SESSION_HANDLE_INVALID"):
            session.state()


@pytest.mark.parametrize("silent_from", [b"\x03", b"random"], ids=["before a request", "during one"])
def test_a_silent_token_is_removed(load, port, silent_from):
    state = {"armed": False, "cut": False}

    def to_token(data, _):
        state["cut"] |= state["armed"] and silent_from in data
        return b"" if state["cut"] else data

    with cable(port, to_token) as name:
        library = load(name, timeout=3)
        session = library.session(pin=PIN)
        state["armed"] = True
        with refused("DEVICE_REMOVED"):
            session.random(1)
        state.update(armed=False, cut=False)
        assert library.session().state() == K.CKS_RW_PUBLIC_SESSION


def test_the_console_is_not_taken_for_a_token(load):
    with native.board() as port:
        library = load(port)
        assert library.slot().description.startswith(b"Not the token's firmware")
        with refused("TOKEN_NOT_RECOGNIZED"):
            library.session()


def test_the_rate_is_found(load, port):
    with cable(port, lambda data, rate: data if rate == termios.B115200 else b"\xf8" * len(data)) as name:
        assert load(name).session().random(4)


@pytest.mark.parametrize("direction", ["request", "reply"])
def test_a_damaged_digit_is_an_error_and_the_next_call_works(load, port, direction):
    marks = []

    def damage(data, *_):
        if marks and (place := data.find(marks[0])) >= 0 and place + 10 < len(data):
            marks.clear()
            return data[: place + 10] + (b"1" if data[place + 10] == ord("0") else b"0") + data[place + 11 :]
        return data

    with cable(port, damage, damage) as name:
        session = load(name).session(pin=PIN)
        public, private = session.generate()
        marks.append(b"mu=" if direction == "request" else b"sig=")
        with refused("DEVICE_ERROR"):
            session.sign(private, b"m")
        session.verify(public, b"m", session.sign(private, b"m"))


@pytest.mark.parametrize("left", [b"\x0200000000 sign mu=12", b"random len=4096\n"], ids=["request", "reply"])
def test_what_a_killed_program_left_is_skipped(session, port, left):
    with opened(port) as other:
        other.write(left)
    assert len(session.random(8)) == 8


@contextmanager
def deleting_cable(port):
    """Gives its name and a function. After `arm(command)`, key 1 is deleted just after the next such request."""
    state = {"command": None, "sent": b""}

    def to_token(data, _):
        if state["command"] and state["command"] in state["sent"] and b"\x03" in data:
            state["command"] = None
            tokens.request(port, "delete", ticket=tokens.TICKET, key=1)
        state["sent"] += data
        return data

    with cable(port, to_token) as name:
        yield name, lambda command: state.update(command=command, sent=b"")
    assert state["command"] is None


def test_a_key_that_is_deleted_during_a_search_is_not_found(load, port):
    made = tokens.request(port, "keygen", ticket=tokens.TICKET, set="mlkem512", label=b"key")
    with deleting_cable(port) as (name, arm):
        session = load(name).session()
        arm(b"info")
        assert session.find(VALUE=made["pk"]) == []


def test_a_bad_import_that_another_program_deletes_first(load, port):
    with deleting_cable(port) as (name, arm):
        session = load(name).session(pin=PIN)
        arm(b"import")
        with refused("ATTRIBUTE_VALUE_INVALID"):
            session.create_key(K.CKO_PRIVATE_KEY, "mldsa44", TOKEN=True, SEED=bytes(32), VALUE=bytes(2560))
        assert session.find() == []


def test_a_port_that_another_program_holds_keeps_its_sessions(load, port):
    session = load(port, timeout=3).session(pin=PIN)
    with opened(port) as other, refused("DEVICE_ERROR"):
        fcntl.flock(other, fcntl.LOCK_EX)
        session.random(1)
    assert session.generate()
