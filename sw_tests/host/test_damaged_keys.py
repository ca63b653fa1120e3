"""A damaged private key gives status 1, and never a wrong secret."""

import random
from dataclasses import replace
from pathlib import Path

import pytest

from litepqc.host.device.api import Device
from litepqc.host.errors import Failure
from litepqc.host.keys import formats, rlwe_format1
from litepqc.host.keys.material import Kind, Material, key_id
from litepqc.model.schemes.rlwe import RLWE_SETS
from litepqc.model.sets import SETS
from sw_tests.host.test_formats import PK, SEED, SK, pkcs8, tlv

DECAPS = "decaps --key damaged --in mlkem768/ct.bin --secret s"
EXPANDED = {
    "raw": bytes,
    "standard": lambda sk: pkcs8(tlv(4, sk)),
    "bare": pkcs8,
    "OQS": lambda sk: pkcs8(tlv(4, sk + PK)),
}


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at:][1:]


def test_the_sample(litepqc):
    assert "pairwise check" in litepqc(DECAPS.replace("damaged", "mlkem768/damaged-s.key.pem"), 1)[1]


@pytest.mark.parametrize("form", EXPANDED)
@pytest.mark.parametrize(
    ("at", "cause"),
    [(0, "pairwise"), (1151, "pairwise"), (1152, "the hash"), (2335, "the hash"), (2336, "the hash")],
    ids=["s", "the end of s", "t", "rho", "the hash"],
)
def test_each_part_of_an_expanded_key(litepqc, form, at, cause):
    Path("damaged").write_bytes(EXPANDED[form](flipped(SK, at)))
    assert cause in litepqc(DECAPS, 1)[1]


def test_damage_to_z_leaves_the_secret_right(litepqc):
    Path("damaged").write_bytes(flipped(SK, -1))
    litepqc(DECAPS)
    assert Path("s").read_bytes() == Path("mlkem768/expected-secret.bin").read_bytes()


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        (lambda pk: pkcs8(SK + pk), "two public keys that differ"),
        (lambda pk: pkcs8(tlv(4, SK), 1, tlv(0x81, b"\0" + pk)), "two public keys that differ"),
        (lambda pk: pkcs8(tlv(0x80, SEED), 1, tlv(0x81, b"\0" + pk)), "seed does not give the public key"),
    ],
)
def test_a_public_key_beside_the_private_one_must_agree(litepqc, form, cause):
    Path("damaged").write_bytes(form(flipped(PK, 9)))
    assert cause in litepqc(DECAPS, 1)[1]
    Path("damaged").write_bytes(form(PK))
    litepqc(DECAPS)
    assert Path("s").read_bytes() == Path("mlkem768/expected-secret.bin").read_bytes()


def test_each_part_of_a_saber_key(litepqc):
    key = formats.read(Path("lightsaber.key").read_bytes(), Kind.PRIVATE)
    other = SETS["lightsaber"].keygen(bytes(96))[1]
    for data, cause in [
        (other[:13] + key.data[13:], "pairwise"),  # Eight coefficients, all in range.
        (flipped(key.data, 1), "out of range"),
        (flipped(key.data, 900), "the hash"),
        (flipped(key.data, -40), "the hash"),
        (other, "Key-Id"),
    ]:
        Path("damaged").write_bytes(formats.write(replace(key, data=data)))
        assert cause in litepqc("decaps --key damaged --in lightsaber.ct --secret s", 1)[1]


def with_one_coefficient_changed(s, sk, at):
    secret = s.packed.decode(sk)
    secret[at] = 0 if secret[at] else 1
    return s.packed.encode(secret)


def test_an_rlwe_key_whose_wrong_block_passes_for_a_message(litepqc):
    s = SETS["rlwe256"]
    pk, sk = s.keygen(bytes(32))
    damaged, rng = with_one_coefficient_changed(s, sk, 0), random.Random(1)
    for _ in range(5000):
        ct = s.encrypt(pk, b"\5right".ljust(s.msg_bytes, b"\0"), rng.randbytes(32))
        if s.decrypt(damaged, ct)[0] == s.msg_bytes - 1:  # With that length, any bytes are a message.
            break
    assert rlwe_format1.unpad(s.decrypt(damaged, ct)) != b"right"
    for name, kind, data in (
        ("sound", Kind.PRIVATE, sk),
        ("damaged", Kind.PRIVATE, damaged),
        ("c", Kind.CIPHERTEXT, ct),
    ):
        Path(name).write_bytes(formats.write(Material(kind, s, data, key_id=key_id(pk))))
    assert litepqc("decrypt --allow-format-1 --key sound --in c --out -")[0] == b"right"
    assert "do not fit together" in litepqc("decrypt --allow-format-1 --key damaged --in c --out m", 1)[1]


@pytest.mark.parametrize("s", RLWE_SETS, ids=lambda s: s.name)
def test_an_rlwe_key_fits_unless_it_is_damaged(console, s):
    rng, soc = random.Random(2), Device(console, warn=print)
    for _ in range(10):
        sk = console.request("keygen", set=s.name, seed=rng.randbytes(32))["sk"]
        ct = console.request("encrypt", msg=rng.randbytes(s.msg_bytes), coins=rng.randbytes(32))["ct"]
        key = Material(Kind.PRIVATE, s, sk)
        assert rlwe_format1.decrypt_block(soc, key, ct, None) == s.decrypt(sk, ct)
        damaged = replace(key, data=with_one_coefficient_changed(s, sk, rng.randrange(s.ring.n)))
        with pytest.raises(Failure, match="do not fit together"):
            rlwe_format1.decrypt_block(soc, damaged, ct, None)
