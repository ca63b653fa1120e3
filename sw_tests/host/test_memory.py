"""A limit on memory ends a command with one line."""

import subprocess
import sys
from pathlib import Path

import pytest

from litepqc.toolchain import tools

SAMPLES = Path(__file__).parent / "samples"
DECRYPT = "decrypt --key rlwe512r.key --in rlwe512r.ct --out -"


@pytest.mark.parametrize("kib", [35_000, 60_000])
def test_too_little_memory_is_one_line(kib):
    script = f'ulimit -v {kib}; exec "$0" -m litepqc.host {DECRYPT}'
    done = subprocess.run(["sh", "-c", script, sys.executable], cwd=SAMPLES, capture_output=True, timeout=300)
    (line,) = (line for line in done.stderr.splitlines() if not line.endswith(b" ..."))  # Progress aside.
    assert done.returncode == 1 and line.startswith(b"litepqc decrypt: ") and not done.stdout


def test_a_step_in_another_process_runs_out_of_memory_too():
    with pytest.raises(MemoryError):
        tools.run([sys.executable, "-c", "bytes(1 << 60)"])
