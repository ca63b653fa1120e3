"""examples/tls: unmodified wolfSSL on the simulated SoC, against OpenSSL on loopback."""

import re
import shutil
import subprocess
import sys

import pytest

from litepqc.toolchain import tools
from sw_tests.soc import wolfssl
from sw_tests.soc.support import ROOT

pytestmark = pytest.mark.full


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    if not shutil.which("openssl") or "ML-DSA" not in tools.run(["openssl", "list", "-signature-algorithms"]):
        pytest.skip("there is no openssl 3.5 or later on PATH; see docs/development.md")
    command = [sys.executable, ROOT / "examples/tls/demo.py", wolfssl.source_tree()]
    command += ["--folder", tmp_path_factory.mktemp("tls")]
    return lambda *flags: subprocess.run([*command, *flags], capture_output=True, text=True, timeout=1500)


def test_the_coprocessor_shortens_a_handshake_after_which_data_passes(demo):
    cycles = {}
    for flags in ([], ["--without-coprocessor"]):
        done = demo(*flags)
        assert done.returncode == 0, done.stdout + done.stderr
        assert "Connected with TLSv1.3, X25519MLKEM768" in done.stdout
        assert "The server says: CoS eht morf olleH\n" in done.stdout
        count, operations = re.search(r"took (\d+) cycles, with (\d+) operations", done.stdout).groups()
        cycles[int(operations)] = int(count)
        print(done.stdout)
    # A key pair, a decapsulation, and the signatures on the certificate and on the handshake.
    assert cycles[4] < 0.75 * cycles[0]


@pytest.mark.parametrize(
    ("certificate", "cause"), [("forged", "sig error, confirm failure"), ("misnamed", "name mismatch")]
)
def test_a_wrong_certificate_fails(demo, certificate, cause):
    done = demo("--certificate", certificate)
    assert done.returncode == 1 and re.fullmatch(f"Could not connect: .*{cause}.*\n", done.stdout), done
