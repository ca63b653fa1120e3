"""Over a line that damages bytes, `connect` gives the right result or an error, and leaves the board wiped."""

import hashlib
import random
import warnings
from collections import Counter

import pytest

from litepqc.host import DeviceError, connect
from litepqc.host.device import client, transports
from litepqc.host.device.frames import START
from litepqc.model.sets import SETS
from sw_tests.support import native
from sw_tests.support.native import noise

SEED, COINS = bytes(range(64)), bytes(range(32))
KEM = SETS["mlkem512"]
PK, SK = KEM.keygen(SEED)
CT, SS = KEM.encaps(PK, COINS)

CALLS = {
    "hash": (lambda device: device.hash("sha3-256", COINS), hashlib.sha3_256(COINS).digest()),
    "keygen": (lambda device: device.keygen(KEM.name, seed=SEED), (PK, SK)),
    "decaps": (lambda device: device.decaps(KEM.name, SK, CT), SS),
}


@pytest.fixture
def line(executable, monkeypatch):
    """The line behind every serial port."""
    with native.Process(executable) as process:
        noise.converse(process, b"")
        link = noise.Line(process)
        monkeypatch.setattr(transports, "SerialPort", lambda *_: link)
        monkeypatch.setattr(client, "time", link)
        yield link


def holds_a_key(line):
    line.restart()
    line.write(b"\x03decaps set=mlkem512\n")
    return b"error key: no sk=" not in line.read(0)


def session(line, name, damage):
    """Connects, makes one call and leaves, on a board that holds a key. Returns how that went."""
    call, expected = CALLS[name]
    line.restart()
    line.write(b"\x03keygen set=mlkem512\n")
    line.restart(damage)
    started, outcome = line.now, "not connected"
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        try:
            with connect(port="board") as device:
                outcome = "error"
                assert call(device) == expected
                outcome = "right"
        except DeviceError as error:
            assert error.code == "connection"
    assert line.now - started <= 8 * transports.PORT_TIMEOUT
    return "not wiped" if warned else outcome


@pytest.mark.parametrize("kind", ["flip", "drop", "repeat"])
@pytest.mark.parametrize(
    ("name", "direction", "step"),
    [
        ("hash", "to", 1),
        ("hash", "from", 1),
        ("decaps", "to", 41),
        ("keygen", "from", 41),
        pytest.param("decaps", "to", 1, marks=pytest.mark.full),
        pytest.param("keygen", "from", 1, marks=pytest.mark.full),
    ],
)
def test_damage_at_every_position_of_a_session(line, name, direction, step, kind):
    """From the first byte of connecting to the last of the wipe."""
    assert session(line, name, {}) == "right"
    positions = range(0, len(line.streams[direction]), step)
    rng, outcomes = random.Random(1), Counter()
    for position in positions:
        change = noise.flip(rng.randrange(8)) if kind == "flip" else getattr(noise, kind)
        outcome = session(line, name, {(direction, position): change})
        assert not line.damage, "the damage was not done"
        assert outcome == "not connected" or not holds_a_key(line), position
        outcomes[outcome] += 1
    # Synchronising and wiping are tried again, and the call itself is not.
    assert outcomes["right"] and outcomes["error"] and not outcomes["not wiped"]


@pytest.mark.parametrize("control", b"\x02\x03\b\n\r\x1b\x7f")
def test_a_byte_of_a_request_that_becomes_a_control_character(line, control):
    session(line, "hash", {})
    for position in range(len(line.streams["to"])):
        outcome = session(line, "hash", {("to", position): lambda _: bytes([control])})
        assert outcome == "not connected" or (outcome != "not wiped" and not holds_a_key(line)), position


def test_damage_at_many_places(line):
    rng, outcomes = random.Random(2), Counter()
    for _ in range(300):
        places = [
            (way, rng.randrange(size)) for way, size in [("to", 600), ("from", 1500)] * rng.randint(1, 4)
        ]
        kinds = [noise.drop, noise.repeat, *map(noise.flip, range(8))]
        outcomes[session(line, "hash", {place: rng.choice(kinds) for place in places})] += 1
    assert outcomes["right"] and outcomes["error"]


def test_a_request_that_arrives_twice_makes_one_key(line):
    with connect(port="board") as device:
        start = len(line.streams["to"])
        pk, sk = device.keygen(KEM.name)
        line.write(line.streams["to"][start:])
        ct, ss = device.encaps(KEM.name, pk)  # This relies on the key that the console remembers.
        assert KEM.decaps(sk, ct) == ss


def test_a_stale_reply_is_not_taken_for_that_of_the_same_request(line):
    with connect(port="board") as device:
        start = len(line.streams["from"])
        device.keygen(KEM.name)
        line.arrived = line.streams["from"][start:]
        line.damage = {("to", len(line.streams["to"])): noise.drop}
        with pytest.raises(DeviceError, match="damaged"):
            device.keygen(KEM.name)


def test_another_programs_key_does_not_stand_in_for_ours(line):
    with connect(port="board") as device:
        device.keygen(KEM.name, seed=SEED)
        line.write(b"keygen\n")
        line.read(0)
        with pytest.raises(DeviceError, match="no other program has the port open"):
            device.encaps(KEM.name, PK, coins=COINS)
        assert device.encaps(KEM.name, PK, coins=COINS) == (CT, SS)


def test_a_wipe_that_never_gets_through_gives_a_warning(line, monkeypatch):
    write = line.write
    monkeypatch.setattr(line, "write", lambda data: write(data.replace(b"wipe", b"wipf")))
    assert session(line, "keygen", {}) == "not wiped"
    assert holds_a_key(line)


def test_a_firmware_that_knows_no_frames_is_refused_before_any_key_is_sent(line, monkeypatch):
    """To such a firmware, the byte that starts a frame is like any other control character."""
    write = line.write
    monkeypatch.setattr(line, "write", lambda data: write(data.replace(START, b"\x01")))
    with (
        pytest.raises(DeviceError, match="too old to check the serial line; load the new"),
        connect(port="board"),
    ):
        pass
    assert b"=" not in line.streams["to"]


def test_a_piped_console_stops_at_the_first_damage(litepqc, line):
    script = b"stats on=0\nhash alg=sha3-256 data=00\nstats on=1\n"
    litepqc("console", stdin=script.replace(b"on=1", b"on=0"))
    line.restart({("to", line.streams["to"].index(b"data=00 *") + 5): noise.flip(0)})
    out, err = litepqc("console", 1, stdin=script)
    assert out == b"ok\n" and "damaged" in err
    assert litepqc("console", stdin=b"stats\n")[0] == b"on=0\nok\n"
