"""`litepqc.host.connect`, with the console on the host behind a pseudo-terminal standing in for a board."""

import hashlib
import pickle
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from kyber_py.ml_kem import ML_KEM_768

from litepqc.host import DeviceError, connect
from litepqc.host.device.port import SerialPort
from litepqc.model.rings import RLWE256
from litepqc.model.sets import SETS
from sw_tests.host.test_formats import PK, SEED, SK
from sw_tests.support import native

COINS = bytes(range(32))
ZERO = [0] * 256


@pytest.fixture
def device(port):
    with connect(port=port) as connected:
        yield connected


def test_a_kem_gives_the_bytes_of_kyber_py(device):
    assert device.cycles == 0
    assert device.keygen("ML-KEM-768", seed=SEED) == (PK, SK)
    ct, ss = device.encaps("mlkem768", bytearray(PK), coins=memoryview(COINS), path="cpu")
    assert (ss, ct) == ML_KEM_768._encaps_internal(PK, COINS)
    assert device.keygen("mlkem768") != device.keygen("mlkem768")
    assert device.decaps("mlkem768", SK, ct) == ss
    assert device.cycles > 0
    assert "mlkem768" in device.info["sets"].split(",")


def test_rlwe_gives_the_bytes_of_the_model_and_warns_of_a_paper_set(device):
    s, block = SETS["rlwe512r"], bytes(range(64))
    pk, sk = s.keygen(COINS)
    ct = device.encrypt(s.name, pk, block, coins=COINS)
    assert ct == s.encrypt(pk, block, COINS)
    assert device.decrypt(s.name, sk, ct) == block
    with pytest.warns(RuntimeWarning, match="wrongly") as warned:
        device.keygen("rlwe256")
    assert warned[0].filename == __file__


def test_hashes_and_products(device):
    assert device.hash("sha3-512", b"") == hashlib.sha3_512().digest()
    assert device.hash("shake128", PK, 99) == hashlib.shake_128(PK).digest(99)
    rng = random.Random(1)
    a, b, c = ([rng.randrange(7681) for _ in range(256)] for _ in range(3))
    assert device.polymul(256, 7681, a, b) == RLWE256.mul(a, b)
    assert device.polymul(256, 7681, a, tuple(b), c) == RLWE256.add(RLWE256.mul(a, b), c)


@pytest.mark.parametrize(
    ("call", "code"),
    [
        (lambda d: d.keygen("mlkem769"), "unsupported"),
        (lambda d: d.keygen("mlkem768\nreboot"), "unsupported"),
        (lambda d: d.keygen(""), "unsupported"),
        (lambda d: d.keygen("mlkem768", path="hw"), "unsupported"),
        (lambda d: d.keygen("mlkem768", path="gpu"), "syntax"),
        (lambda d: d.keygen("mlkem768", seed=b""), "length"),
        (lambda d: d.encaps("mlkem768", b""), "length"),
        (lambda d: d.encaps("mlkem768", b"\xff" * len(PK)), "key"),
        (lambda d: d.encrypt("mlkem768", PK, b""), "unsupported"),
        (lambda d: d.hash("sha3-256", bytes(4097)), "length"),
        (lambda d: d.hash("sha3-256", bytes(1 << 20)), "too-long"),
        (lambda d: d.hash("shake256", b"", 0), "length"),
        (lambda d: d.polymul(255, 7681, ZERO, ZERO), "unsupported"),
        (lambda d: d.polymul(256, 7687, ZERO, ZERO), "unsupported"),
        (lambda d: d.polymul(256, 7681, ZERO, ZERO, []), "length"),
        (lambda d: d.polymul(256, 7681, [7681] * 256, ZERO), "range"),
        (lambda d: d.polymul(256, 7681, ZERO, [-1] * 256), "range"),
    ],
)
def test_a_refusal_has_the_consoles_word_and_the_next_call_works(device, call, code):
    with pytest.raises(DeviceError) as caught:
        call(device)
    assert caught.value.code == pickle.loads(pickle.dumps(caught.value)).code == code
    assert device.hash("sha3-256", b"") == hashlib.sha3_256().digest()


@pytest.mark.parametrize("pk", [None, PK.hex(), len(PK)], ids=type)
def test_only_bytes_are_a_key(device, pk):
    device.keygen("mlkem768")  # The console now remembers one.
    with pytest.raises(TypeError, match="pk must be bytes"):
        device.encaps("mlkem768", pk)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"profile": "none"}, "no profile 'none'"),
        ({"butterflies": 3}, "butterflies"),
        ({"prot": "x"}, "no option 'prot'"),
        ({"port": "unused", "profile": "mlkem"}, "profile is for the simulator"),
        ({"port": "unused", "dma": False}, "dma is for the simulator"),
        ({"port": "unused", "baud": 0}, "baud must be positive"),
        ({"timeout": 0}, "timeout must be a positive"),
    ],
)
def test_bad_settings(settings, cause):
    with pytest.raises(ValueError, match=cause), connect(**settings):
        pass


def interrupt_the_next_read(monkeypatch):
    read = SerialPort.read

    def interrupt(*_):
        monkeypatch.setattr(SerialPort, "read", read)
        raise KeyboardInterrupt

    monkeypatch.setattr(SerialPort, "read", interrupt)


def test_the_reply_to_an_interrupted_call_is_not_taken_for_the_next(device, monkeypatch):
    interrupt_the_next_read(monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        device.hash("sha3-256", b"first")
    assert device.hash("sha3-256", b"second") == hashlib.sha3_256(b"second").digest()


def test_what_the_console_remembers_is_not_sent_again_and_never_stands_in_for_another(device, monkeypatch):
    sent, write = [], SerialPort.write
    monkeypatch.setattr(SerialPort, "write", lambda port, data: (sent.append(data), write(port, data)))
    device.keygen("mlkem768", seed=SEED)
    ct, ss = device.encaps("mlkem768", PK)
    assert device.decaps("mlkem768", SK, ct) == ss
    assert max(map(len, sent)) < 200
    for disturb in (
        lambda: device.keygen("mlkem768"),
        lambda: device.keygen("ML-KEM-768"),
        lambda: device.keygen("mlkem512"),
        lambda: device.encaps("mlkem768", PK),
    ):
        disturb()
        assert device.decaps("mlkem768", SK, ct) == ss


@pytest.mark.parametrize("call", [lambda d: d.encaps("mlkem768", PK), lambda d: d.hash("sha3-256", b"")])
def test_a_board_that_was_reset_is_reported_and_then_works(device, call):
    device.keygen("mlkem768", seed=SEED)
    device._client.link.write(b"reboot\n")
    # What is left to read after this is as after the reset button.
    assert device._client.link._serial.read_until(b"ok\r\n").endswith(b"ok\r\n")
    with pytest.raises(DeviceError, match="restarted"):
        call(device)
    assert device.encaps("mlkem768", PK, coins=COINS)[::-1] == ML_KEM_768._encaps_internal(PK, COINS)


def test_threads_take_turns(device):
    messages = [bytes([i]) * 500 for i in range(40)]
    with ThreadPoolExecutor(4) as pool:
        digests = list(pool.map(lambda message: device.hash("sha3-256", message), messages))
    assert digests == [hashlib.sha3_256(message).digest() for message in messages]


def test_an_exception_leaves_the_board_wiped_and_the_port_free(litepqc, port, monkeypatch):
    with pytest.raises(KeyboardInterrupt), connect(port=port) as device:
        interrupt_the_next_read(monkeypatch)
        device.keygen("mlkem512")
    assert litepqc("console", stdin=b"decaps set=mlkem512\n")[0].startswith(b"error key: no sk=")
    with pytest.raises(DeviceError, match="closed"):
        device.keygen("mlkem512")


def test_a_port_that_is_missing(tmp_path):
    with pytest.raises(DeviceError, match="no such device") as caught, connect(port=tmp_path / "ttyUSB9"):
        pass
    assert pickle.loads(pickle.dumps(caught.value)).code == "connection"


@pytest.mark.parametrize(("unplug", "cause"), [(True, "unplugged"), (False, "stopped answering")])
def test_a_board_that_has_gone(executable, unplug, cause):
    with (
        native.terminal() as (far_end, port),
        subprocess.Popen([executable], stdin=far_end, stdout=far_end) as board,
        pytest.warns(RuntimeWarning, match="may still hold the key"),
        pytest.raises(DeviceError, match=cause) as caught,
    ):
        try:
            with connect(port=port, timeout=native.TIMEOUT) as device:
                device.keygen("mlkem512")
                board.kill()
                board.wait()
                if unplug:
                    far_end.close()
                device._client.timeout = 0.1
                device.keygen("mlkem512")
        finally:
            board.kill()
    assert caught.value.code == "connection"
