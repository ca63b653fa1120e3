"""`connect`, and the console's signatures, since 0.2.0."""

import hashlib

import pytest
from dilithium_py.ml_dsa import ML_DSA_44
from kyber_py.ml_kem import ML_KEM_768

from litepqc.host import Device, DeviceError, connect

SEED, COINS = bytes(range(64)), bytes(32)


@pytest.fixture(scope="module")
def device():
    with connect(profile="nist", timeout=900) as opened:
        yield opened


def test_a_key_exchange(device):
    pk, sk = device.keygen("mlkem768", seed=SEED, path="hw")
    assert isinstance(device, Device) and (pk, sk) == ML_KEM_768.key_derive(SEED)
    ct, ss = device.encaps("mlkem768", pk, coins=COINS)
    assert device.decaps("mlkem768", sk, ct) == ss == ML_KEM_768.decaps(sk, ct)
    assert device.cycles > 0 and "mlkem768" in device.info["accelerated"].split(",")


def test_signatures(device):
    pk, sk = device.keygen("mldsa44", seed=SEED[:32])
    sig = device.sign("mldsa44", sk, b"hello", context=b"log", coins=COINS)
    assert sig == ML_DSA_44.sign(sk, b"hello", b"log", deterministic=True)
    assert device.verify("mldsa44", pk, b"hello", sig, context=b"log") is None
    mu = hashlib.shake_256(hashlib.shake_256(pk).digest(64) + b"\0\3loghello").digest(64)
    assert device.sign_mu("mldsa44", sk, mu, coins=COINS) == sig
    assert device.verify_mu("mldsa44", pk, mu, sig) is None
    with pytest.raises(DeviceError) as refusal:
        device.verify("mldsa44", pk, b"Hello", sig)
    assert refusal.value.code == "signature"


def test_primitives(device):
    assert device.hash("shake128", b"abc", length=9) == hashlib.shake_128(b"abc").digest(9)
    x, rest = [0, 1] + [0] * 254, list(range(256))
    assert device.polymul(256, 3329, rest, x, c=x) == [3329 - 255, 1, *range(1, 255)]


def test_rlwe():
    with connect() as device:
        pk, sk = device.keygen("rlwe512r")
        assert device.decrypt("rlwe512r", sk, device.encrypt("rlwe512r", pk, SEED, coins=COINS)) == SEED


def test_errors(device):
    with pytest.raises(TypeError):
        device.hash("sha3-256", "text")
    with pytest.raises(ValueError), connect("nist", butterflies=3):
        pass
    with pytest.raises(DeviceError) as refusal, connect(port="absent", baud=9600):
        pass
    assert refusal.value.code == "connection"


def test_the_console_signs(litepqc):
    script = f"""info
        keygen set=mldsa44 seed={SEED[:32].hex()}
        sign text="hello" ctx=6c6f67 coins={COINS.hex()}
        verify msg=68656c6c6f ctx=6c6f67
        verify text="hello"
    """
    lines = litepqc("console", "--profile", "nist", stdin=script.encode()).stdout.decode().splitlines()
    values = dict(line.split("=", 1) for line in lines if not line.startswith(("ok", "error")))
    sig = ML_DSA_44.sign(ML_DSA_44.key_derive(SEED[:32])[1], b"hello", b"log", deterministic=True)
    assert values["sig"] == sig.hex() and int(values["attempts"]) >= 1
    assert values["signature_sets"] == values["accelerated_signature_sets"] == "mldsa44,mldsa65,mldsa87"
    assert lines[-2].startswith("ok cycles=") and lines[-1].startswith("error signature: ")
