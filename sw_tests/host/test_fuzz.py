"""The console's parser under libFuzzer."""

import shutil
import subprocess

import pytest

from litepqc.host.device.frames import Frame
from litepqc.soc.software.firmware import SOURCES
from sw_tests.support import native

pytestmark = pytest.mark.full

WORDS = "keygen encrypt decrypt encaps decaps polymul hash info seed noise stats echo wipe reboot help"
WORDS += " set= path= alg= n= q= len= on= text= msg= seed= coins= pk= sk= ct= a= b= c= data="
WORDS += " rlwe256 mlkem512 lightsaber shake128 sha3-512 cpu 256 7681 4096 18446744073709551615"
CORPUS = [
    b'keygen set=rlwe256 seed=\xff\x040\nencrypt text="a\\"\xc3\xa9\b"\r\ndecrypt\n',
    b"encaps set=ML-KEM-512 pk=\xff\x640 coins=\xff\x04a\n",
    b"polymul n=256 q=7681 a=\xff\x401 b=\xff\x400 c=\xff\x401\n",
    b"hash alg=shake128 len=9 data=\xff\xff0\xff\xffF\xff\x01\b\x1b[A\xfe\x03\n",
    b'encrypt text="\xff\xff\\\b"\n',
    Frame(0, b'encrypt text="a b\b"').encode(),
]


def fuzz(folder, runs, requests=None):
    assert shutil.which("clang"), "fuzzing needs clang and libclang-rt-dev, which `make test-full` installs"
    (folder / "ignored").write_text("src:*/lib/*\nsrc:*/generated/*\n")
    flags = ("-fsanitize=fuzzer", f"-fsanitize-coverage-ignorelist={folder / 'ignored'}")
    # Debian 12's Clang cannot clear registers, which the library insists on. A fuzzer has no secrets in them.
    flags += ("-Dzero_call_used_regs=annotate",)
    target = native.build("clang", flags, [native.HERE / "fuzz.c"], requests)
    (folder / "corpus").mkdir()
    for i, sample in enumerate(CORPUS):
        (folder / "corpus" / str(i)).write_bytes(sample)
    (folder / "words").write_text("".join(f'"{word}"\n' for word in WORDS.split()))
    command = [target, "-seed=1", f"-runs={runs}", "-max_len=160", "-dict=words", "corpus"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=1500)


def test_no_input_breaks_the_console(tmp_path):
    done = fuzz(tmp_path, 200_000)
    assert done.returncode == 0, done.stderr[-4000:]
    assert "Done 200000 runs" in done.stderr


def test_the_fuzzer_finds_a_planted_fault(tmp_path):
    requests = shutil.copytree(SOURCES / "requests", tmp_path / "requests")
    source = (requests / "request.c").read_text()
    assert source.count("line.count < MAX_TOKENS") == 1
    (requests / "request.c").write_text(
        source.replace("line.count < MAX_TOKENS", "line.count < MAX_TOKENS + 2")
    )
    done = fuzz(tmp_path, 200_000, requests)
    assert done.returncode != 0
    assert "request.c" in done.stderr
