"""Keys, secrets and signatures passed both ways between the simulated SoC and others: OpenSSL 3.5 or later,
and `cryptography`."""

import random
import shutil
import subprocess
from contextlib import nullcontext
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization

from litepqc.host import cli, device
from sw_tests.system.support import TIMEOUT, slow


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def openssl():
    def run(line):
        return subprocess.run(
            ["openssl", *line.split()], stdout=subprocess.PIPE, timeout=TIMEOUT, check=True
        ).stdout

    if not shutil.which("openssl") or b"ML-DSA" not in run("list -signature-algorithms"):
        pytest.skip("there is no openssl 3.5 or later on PATH; see docs/development.md")
    return run


@pytest.fixture
def litepqc(soc, monkeypatch):
    """Runs a command line in this process, on the SoC that is already booted."""
    monkeypatch.setattr(device, "connect", lambda args: nullcontext(soc(args.profile or "default")))
    return lambda line: cli.main(line.split())


def make_keys(openssl, litepqc, name, maker):
    if maker == "us":
        assert litepqc(f"keygen --set {name} --key key.pem --pub pub.pem") == 0
        assert openssl("pkey -in key.pem -pubout") == Path("pub.pem").read_bytes().partition(b"\n")[2]
    else:
        openssl(f"genpkey -algorithm {name} -out key.pem")
        openssl("pkey -in key.pem -pubout -out pub.pem")


@pytest.mark.parametrize("name", ["ML-DSA-44", slow("ML-DSA-65"), slow("ML-DSA-87")])
@pytest.mark.parametrize("maker", ["us", slow("them")])
def test_signatures(openssl, litepqc, name, maker):
    make_keys(openssl, litepqc, name, maker)
    Path("file").write_bytes(random.Random(1).randbytes(100_000))
    context = "-pkeyopt context-string:release"
    assert litepqc("sign --key key.pem --in file --out our.sig --context release") == 0
    openssl(f"pkeyutl -verify -pubin -inkey pub.pem -in file -sigfile our.sig {context}")
    openssl(f"pkeyutl -sign -inkey key.pem -in file -out their.sig {context}")
    openssl("req -x509 -key key.pem -subj /CN=signer -out cert.pem")
    assert litepqc("verify --pub cert.pem --in file --sig their.sig --context release") == 0
    assert litepqc("verify --pub pub.pem --in file --sig their.sig") == 1


@pytest.mark.full
@pytest.mark.parametrize("name", ["mldsa44", "mldsa65", "mldsa87"])
def test_signatures_with_cryptography(litepqc, name):
    assert litepqc(f"keygen --set {name} --key key.pem --pub pub.pem") == 0
    key = serialization.load_pem_private_key(Path("key.pem").read_bytes(), None)
    public = serialization.load_pem_public_key(Path("pub.pem").read_bytes())
    message = random.Random(2).randbytes(100_000)
    Path("file").write_bytes(message)
    assert litepqc("sign --key key.pem --in file --out our.sig --context release") == 0
    public.verify(Path("our.sig").read_bytes(), message, b"release")
    Path("their.sig").write_bytes(key.sign(message, b"release"))
    assert litepqc("verify --pub pub.pem --in file --sig their.sig --context release") == 0
    assert litepqc("verify --pub pub.pem --in file --sig their.sig") == 1


@pytest.mark.full
@pytest.mark.parametrize("name", ["ML-KEM-512", "ML-KEM-768", "ML-KEM-1024"])
@pytest.mark.parametrize("maker", ["us", "them"])
def test_shared_secrets(openssl, litepqc, name, maker):
    make_keys(openssl, litepqc, name, maker)
    assert litepqc("encaps --pub pub.pem --out our.ct --secret sent") == 0
    openssl("pkeyutl -decap -inkey key.pem -in our.ct -secret received")
    assert Path("sent").read_bytes() == Path("received").read_bytes()
    openssl("pkeyutl -encap -pubin -inkey pub.pem -out their.ct -secret theirs")
    assert litepqc("decaps --key key.pem --in their.ct --secret ours") == 0
    assert Path("theirs").read_bytes() == Path("ours").read_bytes()
