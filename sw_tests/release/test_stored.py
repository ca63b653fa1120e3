"""Files that the release wrote still open. ML-KEM's other forms hold the same keys as its PEM files."""

from pathlib import Path

import pytest

STORED = Path(__file__).with_name("stored")
RLWE = ("rlwe256", "rlwe512", "rlwe512r")
MLKEM = ("mlkem512", "mlkem768", "mlkem1024")
SABER = ("lightsaber", "saber", "firesaber")


def cases(names, quick):
    return [pytest.param(name, marks=[] if name in quick else [pytest.mark.full]) for name in names]


def secret(litepqc, key, ciphertext):
    flags = ["--set", key.partition(".")[0]] if key.endswith(".seed") else []
    return litepqc("decaps", "--key", STORED / key, "--in", ciphertext, "--secret", "-", *flags).stdout


@pytest.mark.parametrize("name", RLWE)
def test_a_message_decrypts(litepqc, name):
    done = litepqc("decrypt", "--key", STORED / f"{name}.key", "--in", STORED / f"{name}.ct", "--out", "-")
    assert done.stdout == (STORED / f"{name}.msg").read_bytes()


@pytest.mark.parametrize(
    "key",
    [f"{name}.key" for name in MLKEM + SABER]
    + cases(
        [
            f"{name}.key.{form}"
            for name in MLKEM
            for form in ("der", "expanded.der", "both.der", "raw", "seed")
        ],
        ("mlkem512.key.der", "mlkem512.key.raw"),
    ),
)
def test_a_ciphertext_gives_its_secret(litepqc, key):
    name = key.partition(".")[0]
    assert secret(litepqc, key, STORED / f"{name}.ct") == (STORED / f"{name}.secret").read_bytes()


@pytest.mark.parametrize(
    "pub",
    cases(
        [f"{name}.pub{form}" for name in MLKEM for form in ("", ".der", ".raw")]
        + [f"{name}.pub" for name in SABER],
        ("mlkem512.pub",),
    ),
)
def test_a_public_key_encapsulates(litepqc, tmp_path, pub):
    name = pub.partition(".")[0]
    sent = litepqc("encaps", "--pub", STORED / pub, "--out", tmp_path / "ct", "--secret", "-").stdout
    assert len(sent) == 32
    assert (tmp_path / "ct").stat().st_size == (STORED / f"{name}.ct").stat().st_size
    assert secret(litepqc, f"{name}.key", tmp_path / "ct") == sent


@pytest.mark.parametrize("name", cases(RLWE, ("rlwe512r",)))
def test_a_public_key_encrypts(litepqc, name):
    message = (STORED / f"{name}.msg").read_bytes()
    made = litepqc(
        "encrypt", "--pub", STORED / f"{name}.pub", "--in", "-", "--out", "-", stdin=message
    ).stdout
    done = litepqc("decrypt", "--key", STORED / f"{name}.key", "--in", "-", "--out", "-", stdin=made)
    assert done.stdout == message
