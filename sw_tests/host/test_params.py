"""`litepqc params`."""

import re

import pytest

from litepqc.host.cli import main


def params(capsys, name):
    assert main(["params", name]) == 0
    out, err = capsys.readouterr()
    return dict(re.split(r"  +", line) for line in out.splitlines()), err


def test_a_kem_has_its_sizes_and_no_rate(capsys):
    rows, warning = params(capsys, "ML-KEM-768")
    assert rows == {
        "set": "mlkem768",
        "n": "256",
        "q": "3329",
        "public key": "1184 bytes",
        "private key": "2400 bytes",
        "ciphertext": "1088 bytes",
        "seed": "64 bytes",
        "shared secret": "32 bytes",
    }
    assert not warning


def test_a_papers_set_says_how_often_it_fails(capsys):
    rows, warning = params(capsys, "rlwe256")
    assert rows["failure rate"].startswith("0.89") and "security" not in rows
    assert re.search(r"silently decrypts about 1 message in 11\d wrongly", warning)


def test_a_custom_set_that_is_reliable(capsys):
    rows, warning = params(capsys, "RLWE:512:12289:2.50")
    assert rows["set"] == "rlwe:512:12289:2.5" and "not estimated" in rows["security"]
    assert rows["failure rate"] == params(capsys, "rlwe512r")[0]["failure rate"]
    assert not warning


def test_a_custom_set_that_loses_messages(capsys):
    rows, warning = params(capsys, "rlwe:1024:12289:3.2")
    assert [rows[key] for key in ("public key", "ciphertext", "message")] == [
        "1824 bytes",
        "3584 bytes",
        "128 bytes",
    ]
    assert re.fullmatch(r"2\^-2\d\.\d of messages, at most", rows["failure rate"])
    assert "silently decrypts about 1 message in" in warning


def test_a_rate_past_the_resolution_is_not_called_zero(capsys):
    assert params(capsys, "rlwe:256:61441:1")[0]["failure rate"] == "below 2^-200 of messages"


def test_a_bad_set_is_bad_usage(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["params", "rlwe:1024:12287:3.2"])
    assert "Q is not prime; the nearest primes that work are 12289 and 18433" in capsys.readouterr().err


def test_a_set_that_signs_has_its_attempts(capsys):
    rows, warning = params(capsys, "ML-DSA-65")
    sizes = [rows[key] for key in ("public key", "private key", "signature", "seed")]
    assert sizes == ["1952 bytes", "4032 bytes", "3309 bytes", "32 bytes"]
    assert rows["q"] == "8380417" and rows["attempts"].startswith("5.14 ") and not warning
