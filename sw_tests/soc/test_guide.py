"""The first examples of the integration and programmer's guides, as printed, in LiteX's 8 KiB of SRAM."""

import hashlib
import re
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import pytest
from kyber_py.ml_kem import ML_KEM_768

from litepqc.soc.software import firmware

pytestmark = pytest.mark.full

GUIDE = Path(__file__).with_name("guide")
DOCS = Path(__file__).parents[2] / "docs"
PATIENCE = 3000


def printed(page, language):
    return re.search(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)[1]


def run(command, folder):
    done = subprocess.run(
        command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE, check=False
    )
    assert done.returncode == 0, done.stderr.decode()[-3000:]
    return done.stdout.decode(errors="replace")


def exchanges():
    """The private key and the shared secret that the documented generator gives for each of three seeds."""
    key = bytes(32)

    def advance(purpose, data, size):
        nonlocal key
        stream = hashlib.shake_256(key + struct.pack("<I", purpose) + data).digest(32 + size)
        key = stream[:32]
        return stream[32:]

    for k in (1, 2, 3):
        advance(1, bytes([k]) + bytes(31), 0)
        pk, sk = ML_KEM_768.key_derive(advance(2, bytes(32), 64))
        yield sk, ML_KEM_768._encaps_internal(pk, advance(2, bytes(32), 32))[0]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The folder of the build, and what its first run printed."""
    folder = tmp_path_factory.mktemp("guide")
    shutil.copytree(GUIDE, folder / "firmware")
    (folder / "printed.py").write_text(printed("integration.md", "python"))
    (folder / "firmware/printed.mk").write_text(printed("integration.md", "make"))
    (folder / "firmware/exchange.c").write_text(printed("programming.md", "c"))
    return folder, run([sys.executable, GUIDE / "soc.py"], folder)


def test_the_printed_exchange(built):
    _, output = built
    expected = [("ok", secret.hex(), secret.hex()) for _, secret in exchanges()]
    assert re.findall(r"^\r?exchange (\w+) (\w+) (\w+)", output, re.MULTILINE) == expected


def test_three_seeds_give_three_keys_across_a_self_test(built, tmp_path):
    folder, _ = built
    shutil.copy(folder / "firmware/selftest_stack.bin", tmp_path / "firmware.bin")
    image = "".join(f"{word:08x}\n" for word in firmware.words(tmp_path))
    (folder / "gateware/sim_main_ram.init").write_text(image)
    output = run(["obj_dir/Vsim"], folder / "gateware")
    expected = [("0", sk[:4].hex()) for sk, _ in exchanges()]
    assert re.findall(r"status (\S+) sk (\w+)", output) == expected
