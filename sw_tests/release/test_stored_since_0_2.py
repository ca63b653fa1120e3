"""The formats that 0.2.0 added still open."""

import subprocess
import sys
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization

STORED = Path(__file__).with_name("stored")
DOCUMENT = STORED / "document"
MLDSA = ["mldsa44", *(pytest.param(name, marks=pytest.mark.full) for name in ("mldsa65", "mldsa87"))]


@pytest.mark.parametrize("name", ["mlkem512", "mlkem768", "mlkem1024"])
def test_an_encrypted_file_decrypts(litepqc, name):
    done = litepqc("decrypt", "--key", STORED / f"{name}.key", "--in", STORED / f"{name}.hpke", "--out", "-")
    assert done.stdout == DOCUMENT.read_bytes()


@pytest.mark.full
def test_a_message_of_a_custom_set_decrypts(litepqc):
    done = litepqc("decrypt", "--key", STORED / "custom.key", "--in", STORED / "custom.ct", "--out", "-")
    assert done.stdout == DOCUMENT.read_bytes()


@pytest.mark.parametrize("name", MLDSA)
def test_a_signature_verifies(litepqc, name):
    flags = ["--pub", STORED / f"{name}.pub", "--sig", STORED / f"{name}.sig"]
    litepqc("verify", *flags, "--in", DOCUMENT)
    litepqc("verify", *flags, "--in", "-", stdin=b"another document", status=1)


def test_a_signature_with_a_context_verifies(litepqc):
    flags = ["--pub", STORED / "mldsa44.pub", "--sig", STORED / "mldsa44.release.sig"]
    litepqc("verify", *flags, "--in", DOCUMENT, "--context", "release")


@pytest.mark.parametrize("name", MLDSA)
def test_a_private_key_signs(litepqc, name):
    signature = litepqc("sign", "--key", STORED / f"{name}.key", "--in", DOCUMENT, "--out", "-").stdout
    public = serialization.load_pem_public_key((STORED / f"{name}.pub").read_bytes())
    public.verify(signature, DOCUMENT.read_bytes())


@pytest.mark.parametrize("name", MLDSA)
def test_the_loader_verifies_an_image(name):
    """Its firmware is one instruction that jumps to itself, so the simulator has to be stopped."""
    flags = ["--boot-key", STORED / f"{name}.pub", "--image", STORED / f"{name}.img", "--min-version", "7"]
    command = [Path(sys.executable).with_name("litepqc"), "build", "--board", "sim", *flags]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as device:
        try:
            assert device.stdout.readline().startswith(b"boot: version 7, verified in ")
        finally:
            device.terminate()
