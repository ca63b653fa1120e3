"""A user's own firmware under `litepqc run`, since 0.2.0."""

import hashlib
from pathlib import Path

from dilithium_py.ml_dsa import ML_DSA_65


def test_the_firmware_runs(litepqc):
    folder = Path(__file__).with_name("firmware")
    done = litepqc("run", folder, "--profile", "nist", stdin=b"echo=typed\n", status=42)
    pk, sk = ML_DSA_65.key_derive(bytes([7]).ljust(32, b"\0"))
    sig = ML_DSA_65.sign(sk, b"hello", b"log", deterministic=True)
    digests = {"pk": pk, "sk": sk, "sig": sig, "sig_of_mu": sig}
    numbers = "numbers=4294967295 -2147483648 00ab z 1099511627776"
    assert done.stdout.decode().split("\n") == [
        *(f"{name}={hashlib.sha3_256(value).hexdigest()}" for name, value in digests.items()),
        *("echo=typed", numbers, f"again_{numbers}", "puts=a line", ""),
    ]
    assert b"warning" not in done.stderr
