"""`encrypt` and `decrypt` with ML-KEM keys, against `cryptography`."""

import base64
import hmac
import os
import random
import resource
import subprocess
import sys
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import hpke as theirs
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from kyber_py.ml_kem import ML_KEM_512

from litepqc.host import files
from litepqc.host.files import streams
from litepqc.host.keys import hpke
from sw_tests.host.test_damaged_keys import flipped
from sw_tests.host.test_files import mode
from sw_tests.host.test_formats import THEIRS
from sw_tests.support import native

ENCRYPT = "encrypt --pub mlkem768/pub.pem"
DECRYPT = "decrypt --key mlkem768/key.pem"
ENC_BYTES = 1088


def suite(kem="mlkem768"):
    return theirs.Suite(
        getattr(theirs.KEM, kem.upper()), theirs.KDF.HKDF_SHA256, theirs.AEAD.CHACHA20_POLY1305
    )


SEALED = suite().encrypt(b"a message", THEIRS.public_key())


@pytest.mark.parametrize("name", ["mlkem768", "mlkem1024"])
@pytest.mark.parametrize("size", [0, 1, 700_001])
def test_files_pass_both_ways(litepqc, name, size):
    message = random.Random(size).randbytes(size)
    litepqc(f"keygen --set {name} --key k --pub p")
    key = serialization.load_pem_private_key(Path("k").read_bytes(), None)
    ours, warnings = litepqc("encrypt --pub p --in - --out -", stdin=message)
    assert (suite(name).decrypt(ours, key), warnings) == (message, "")
    Path("c").write_bytes(suite(name).encrypt(message, key.public_key()))
    litepqc("decrypt --key k --in c --out m")
    assert (Path("m").read_bytes(), mode("m")) == (message, 0o600)


def test_mlkem512_which_cryptography_lacks_follows_the_rfc(litepqc):
    """Sections 4 and 5.1, written out again. Each key and hash is one block of HMAC."""

    def labelled(label):
        return b"HPKE-v1HPKE\x00\x40\x00\x01\x00\x03" + label

    pk, sk = ML_KEM_512.key_derive(bytes(64))
    Path("p").write_bytes(pk)
    Path("k").write_bytes(sk)
    sealed = litepqc("encrypt --pub p --in - --out -", stdin=b"small")[0]
    secret = hmac.digest(ML_KEM_512.decaps(sk, sealed[:768]), labelled(b"secret"), "sha256")
    context = b"\0" + b"".join(
        hmac.digest(b"", labelled(x), "sha256") for x in (b"psk_id_hash", b"info_hash")
    )
    key = hmac.digest(secret, b"\0\x20" + labelled(b"key") + context + b"\1", "sha256")
    nonce = hmac.digest(secret, b"\0\x0c" + labelled(b"base_nonce") + context + b"\1", "sha256")[:12]
    assert ChaCha20Poly1305(key).decrypt(nonce, sealed[768:], None) == b"small"
    assert litepqc("decrypt --key k --in - --out -", stdin=sealed)[0] == b"small"


def test_each_file_has_a_fresh_key(litepqc):
    first, second = (litepqc(f"{ENCRYPT} --in - --out -", stdin=bytes(32))[0] for _ in range(2))
    assert first[:ENC_BYTES] != second[:ENC_BYTES] and first[ENC_BYTES:] != second[ENC_BYTES:]


SPELT = {
    "base64": base64.encodebytes(SEALED),
    "hex": SEALED.hex(" ").upper().encode(),
    "UTF-16": base64.encodebytes(SEALED).decode().replace("\n", "\r\n").encode("utf-16"),
}


@pytest.mark.parametrize("how", SPELT)
def test_a_file_that_was_sent_as_text(litepqc, how):
    assert litepqc(f"{DECRYPT} --in - --out -", stdin=SPELT[how])[0] == b"a message"


DAMAGED = {
    "enc": (flipped(SEALED, 0), "c does not decrypt"),
    "the message": (flipped(SEALED, ENC_BYTES), "c does not decrypt"),
    "the tag": (flipped(SEALED, -1), "c does not decrypt"),
    "cut short": (SEALED[:-1], "c does not decrypt"),
    "a newline after": (SEALED + b"\n", "c does not decrypt"),
    "other info": (suite().encrypt(b"", THEIRS.public_key(), b"info"), "c does not decrypt"),
    "no tag": (SEALED[: ENC_BYTES + 15], "has at least 1104"),
    "from encaps": (SEALED[:ENC_BYTES], "which is for decaps"),
    "empty": (b"", "c is empty"),
    "the plain text": (b"Dear all,\n" * 200, "it is text, but not hex or base64"),
}


@pytest.mark.parametrize("how", DAMAGED)
def test_a_damaged_file_leaves_no_output(litepqc, how):
    content, cause = DAMAGED[how]
    Path("c").write_bytes(content)
    Path("old").write_text("kept")
    for target in ("new", "old", "-"):
        out, err = litepqc(f"{DECRYPT} --in c --out {target} --force", 1)
        assert out == b"" and cause in err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("decrypt --key other --in c --out m", "was made for another key"),
        ("decrypt --key mlkem512.key --in c --out m", "was made for another key"),
        (
            "decrypt --key mlkem768/damaged-s.key.pem --in c --out m",
            "key.pem is damaged: it fails a pairwise",
        ),
        ("decrypt --key lightsaber.key --in c --out m", "works with encaps and decaps, not with decrypt"),
        (f"{DECRYPT} --in rlwe512r.ct --out m", "is labelled LITEPQC CIPHERTEXT"),
        ("encrypt --pub invalid --in c --out m", "invalid holds an invalid key"),
        (f"{ENCRYPT} --in mlkem768 --out m", "cannot read mlkem768: Is a directory"),
    ],
)
def test_a_refusal_names_the_cause(litepqc, line, cause):
    litepqc("keygen --set mlkem768 --key other --pub p")
    Path("c").write_bytes(SEALED)
    Path("invalid").write_bytes(b"\xff" * 800)
    assert cause in litepqc(line, 1)[1]


@pytest.mark.parametrize(("line", "size"), [(ENCRYPT, 2**30 + 1), (DECRYPT, 2**30 + ENC_BYTES + 17)])
def test_more_than_1_gib_is_refused_unread(litepqc, tmp_path_factory, monkeypatch, line, size):
    large, pieces = tmp_path_factory.mktemp("sparse") / "large", streams._pieces
    with large.open("wb") as file:
        file.truncate(size)

    def only_keys(name, *others):
        assert str(name).endswith(".pem")
        return pieces(name, *others)

    monkeypatch.setattr(streams, "_pieces", only_keys)
    assert "at most 1 GiB" in litepqc(f"{line} --in {large} --out o", 1, board=False)[1]
    assert "at most 1 GiB" in litepqc(f"{line} --in - --out o", 1, stdin=large, board=False)[1]


def test_the_longest_message_comes_back_and_an_endless_one_is_refused(litepqc, monkeypatch):
    monkeypatch.setattr(hpke, "LONGEST_MESSAGE", 300_000)
    sealed = litepqc(f"{ENCRYPT} --in - --out -", stdin=bytes(300_000))[0]
    assert litepqc(f"{DECRYPT} --in - --out -", stdin=sealed)[0] == bytes(300_000)
    assert "too long" in litepqc(f"{ENCRYPT} --in - --out o", 1, stdin=bytes(300_001))[1]
    assert "too long" in litepqc(f"{ENCRYPT} --in /dev/zero --out o", 1)[1]


def command(line, port):
    return [sys.executable, "-m", "litepqc.host", *line.split(), "--port", port]


def test_output_that_fits_only_in_part_is_a_failure(litepqc, port):
    Path("c").write_bytes(suite().encrypt(bytes(100_000), THEIRS.public_key()))
    with open("m", "wb") as out:
        done = subprocess.run(
            command(f"{DECRYPT} --in c --out -", port),
            stdout=out,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)),
            timeout=native.TIMEOUT,
        )
    assert done.returncode == 1 and b"cannot write standard output" in done.stderr


def test_the_key_and_the_message_may_not_share_a_pipe(litepqc, port):
    done = subprocess.run(
        command("encrypt --pub /dev/stdin --in - --out c", port),
        input=Path("mlkem512.pub").read_bytes() + b"a message",
        capture_output=True,
        timeout=native.TIMEOUT,
    )
    assert done.returncode == 2 and b"are one pipe" in done.stderr


def test_a_pause_in_a_non_blocking_pipe_is_not_its_end(monkeypatch):
    source, sink = os.pipe()
    os.set_blocking(source, False)
    os.write(sink, b"before, ")
    monkeypatch.setattr(streams.select, "select", lambda *_: (os.write(sink, b"after"), os.close(sink)))
    with open(source) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        assert files.read("-") == b"before, after"


@pytest.mark.full
def test_1_gib(litepqc, port, tmp_path_factory):
    message, sealed, opened = (tmp_path_factory.mktemp("large") / name for name in "mco")
    with message.open("wb") as file:
        file.seek(2**30 - 3)
        file.write(b"end")
    try:
        for line in (f"{ENCRYPT} --in {message} --out {sealed}", f"{DECRYPT} --in {sealed} --out {opened}"):
            subprocess.run(command(line, port), check=True, timeout=600)
        assert opened.read_bytes() == message.read_bytes() == suite().decrypt(sealed.read_bytes(), THEIRS)
    finally:
        sealed.unlink(missing_ok=True)
        opened.unlink(missing_ok=True)
