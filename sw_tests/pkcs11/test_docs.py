"""The commands of docs/token.md that need no board, and those of docs/pkcs11.md, as a user types them."""

import os
import re
import select
import signal
import socket
import subprocess
import termios
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.serialization import load_pem_public_key

from sw_tests.pkcs11 import tokens
from sw_tests.pkcs11.cryptoki import PIN
from sw_tests.support import native
from sw_tests.support.waiting import eventually

pytestmark = pytest.mark.full

ROOT = Path(__file__).parents[2]
_PROMPT = re.compile(r"(PIN|pass phrase|again)[^\n]*: ?\Z", re.IGNORECASE)


def blocks(page, heading):
    """The code blocks between this heading and the next."""
    section = (ROOT / "docs" / page).read_text().split(f"# {heading}\n")[1].split("\n#")[0]
    return re.findall(r"```\w+\n(.*?)```", section, re.DOTALL)


def echoes(terminal):
    _, _, _, local_modes, *_ = termios.tcgetattr(terminal)
    return local_modes & termios.ECHO


@contextmanager
def typed(script, folder):
    """Runs the script at a terminal. Gives a function that answers its prompts until it prints a pattern."""
    with native.terminal() as (keyboard, name), open(name, "r+b", buffering=0) as screen:
        command = ["setsid", "--ctty", "sh", "-c", 'sh -ec "$0"; echo "status $?"; read -r _', script]
        environment = os.environ | {"LITEPQC_TIMEOUT": str(tokens.TIMEOUT)}
        subprocess.run(["stty", "sane"], stdin=screen, check=True)
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdin=screen, stdout=screen, stderr=screen
        )

        def until(pattern):
            shown = ""
            while not (found := re.search(pattern, shown)):
                assert not re.search(r"status \d+\s", shown), shown
                assert select.select([keyboard], [], [], tokens.TIMEOUT)[0], shown
                shown += keyboard.read(4096).decode()
                if _PROMPT.search(shown):
                    # pkcs11-tool prompts first. It then turns the echo off, which discards what was typed.
                    eventually(lambda: not echoes(screen))
                    keyboard.write(PIN + b"\n")
            return found

        try:
            yield until
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def run(script, folder):
    with typed(script, folder) as until:
        return until(r"(?s)(.*)status 0\s")[1]


@pytest.fixture
def clone(tmp_path):
    for name in (".venv", "build.py", "README.md", "sw_tests"):
        (tmp_path / name).symlink_to(ROOT / name)
    return tmp_path


def test_from_a_clone_to_a_certificate_and_a_server(clone):
    start, first_steps = blocks("token.md", "With no board")
    get_openssl, certificates = blocks("token.md", "A certificate with OpenSSL")
    serve, connect = blocks("pkcs11.md", "Serving TLS")
    (clone / "example.py").write_text(*blocks("pkcs11.md", "Python"))

    with typed(start, clone) as started:
        port = started(r"(/dev/pts/\d+)\s")[1]
        tokens.request(port, "info")  # It has booted by the time that a user has opened a second terminal.
        with socket.create_server(("127.0.0.1", 0)) as free:
            address = f"127.0.0.1:{free.getsockname()[1]}"

        def with_ours(script):
            return re.sub(r"/dev/(pts/3|ttyUSB1)", port, script).replace("127.0.0.1:4433", address)

        assert "server.crt: OK" in run(with_ours(first_steps + get_openssl + certificates), clone)
        exports = "".join(re.findall(r"(?m)^(?:\.|export) .*\n", first_steps + get_openssl + certificates))
        with typed(with_ours(exports + serve), clone) as until:
            until("ACCEPT")
            assert "Verification: OK" in run(with_ours(exports + connect), clone)
        (opening,) = blocks("pkcs11.md", "The PKCS#11 module")
        assert "True" in run(with_ours(exports + opening + "python example.py"), clone)

    authority, server = (
        x509.load_pem_x509_certificate((clone / f"{n}.crt").read_bytes()) for n in ("ca", "server")
    )
    assert server.public_key() == load_pem_public_key((clone / "server.pub").read_bytes())
    signer = load_pem_public_key((clone / "ca.pub").read_bytes())
    for certificate in (authority, server):
        signer.verify(certificate.signature, certificate.tbs_certificate_bytes)
