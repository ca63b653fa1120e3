"""Standard streams that are closed, full or redirected, and scripts as they are saved."""

import hashlib
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from sw_tests.support import native

DECAPS = "decaps --key mlkem512.key --in mlkem512.ct --secret"


@pytest.fixture
def shell(litepqc, port):
    """Runs a command line with redirections, in the folder of samples."""

    def run(line):
        script = f"{shlex.quote(sys.executable)} -m litepqc.host {line} --port {port}"
        return subprocess.run(
            ["sh", "-c", script], stdin=subprocess.DEVNULL, capture_output=True, timeout=native.TIMEOUT
        )

    return run


def test_a_stream_that_is_not_needed_may_be_closed(shell):
    done = shell(f"{DECAPS} s <&- >&-")
    assert (done.returncode, done.stderr) == (0, b"")
    assert Path("s").read_bytes() == Path("mlkem512.secret").read_bytes()
    done = shell("keygen --set rlwe256 --key k --pub - 2>&-")  # Its warning must not stray into the key.
    assert done.returncode == 0 and done.stdout.startswith(b"-----BEGIN") and b"warning" not in done.stdout


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("encaps --pub - --out c --secret s <&-", 1, "cannot read standard input: it is closed"),
        ("console <&-", 1, "cannot read standard input: it is closed"),
        ("console </dev/zero", 1, "a line of 1,048,576 characters or more"),
        (f"{DECAPS} - >&-", 1, "cannot write standard output: it is closed"),
        (f"{DECAPS} - >/dev/full", 1, "cannot write standard output: No space left on device"),
        (f"{DECAPS} - >>mlkem512.key", 1, "standard output is both an input and an output"),
        ("encaps --pub mlkem512.pub --out - --secret s >s", 2, "both outputs"),
    ],
)
def test_a_bad_stream_is_one_line(shell, line, status, message):
    done = shell(line)
    (said,) = done.stderr.decode().splitlines()
    assert done.returncode == status and message in said


def test_dev_stdout_is_added_to_like_the_stream(shell):
    Path("log").write_bytes(b"before")
    assert shell(f"{DECAPS} /dev/stdout >>log").returncode == 0
    assert Path("log").read_bytes() == b"before" + Path("mlkem512.secret").read_bytes()


def test_a_script_from_powershell(litepqc):
    replies = litepqc("console", stdin=Path("utf16-script.txt"))[0].decode().splitlines()
    digest = hashlib.sha3_256(b"\0").hexdigest()
    assert replies == ["on=0", "ok", f"digest={digest}", "ok cycles=1 path=cpu"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_text_reaches_the_console_as_utf_8(litepqc, encoding):
    script = 'keygen set=rlwe512r\r\nencrypt text="é€"\r\ndecrypt'.encode(encoding)
    assert "text=é€" in litepqc("console", stdin=script)[0].decode().splitlines()


def test_bytes_that_are_not_text_pass_as_they_are(litepqc):
    assert b"\nmsg=e9fd00" in litepqc("console", stdin=b"keygen\nencrypt text=\xe9\xfd\ndecrypt\n")[0]


def test_a_script_that_is_cut_in_a_character(litepqc):
    assert "begins as utf-16" in litepqc("console", 1, stdin="wipe\n".encode("utf-16")[:-1])[1]
