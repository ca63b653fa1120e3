"""The C API, run on the simulated SoC; and the Python API, with the library that it writes."""

import hashlib
import json
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from sw_tests.support import release_adapter

HERE = Path(__file__).parent
PROGRAM = sorted((HERE / "program").glob("*.c"))


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]


@pytest.mark.parametrize(
    "saber", [False, pytest.param(True, marks=pytest.mark.full)], ids=["accelerated", "all"]
)
def test_the_program_runs(saber):
    lines = release_adapter.run_c(PROGRAM, ["-DEVERY_SET=1"] * saber, "done").splitlines()
    assert [line for line in lines if line.startswith("failed")] == []
    printed = dict(line.split("=") for line in lines if "=" in line)

    expected = json.loads((HERE / "polynomial_digests.json").read_text())
    for name, digests in json.loads((HERE / "console_digests.json").read_text()).items():
        if saber or "saber" not in name:
            expected |= {f"{name} {part}": digest for part, digest in digests.items()}
    expected |= {
        "sha3 256": hashlib.sha3_256(b"abc").hexdigest(),
        "sha3 512": hashlib.sha3_512(b"abc").hexdigest(),
        "shake 128": hashlib.shake_128(b"abc").hexdigest(40),
        "shake 256": hashlib.shake_256(b"abc").hexdigest(40),
    }
    assert {name: printed.get(name) for name in expected} == expected


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("user")
    run(sys.executable, HERE / "user/soc.py", folder, cwd=folder)
    return folder


def test_the_script_writes_libraries(written):
    for folder in ("litepqc", "compact"):
        assert {file.name for file in (written / folder).iterdir()} >= {"include", "lib", "litepqc.mk"}
    assert "PQC_INTERRUPT" in (written / "soc/software/include/generated/soc.h").read_text()


def test_the_program_links_with_the_makefile(written, tmp_path):
    litex = Path(find_spec("litex").origin).parent / "soc"
    folders = (
        HERE / "user",
        written / "soc/software/include",
        litex / "software/include",
        litex / "cores/cpu/vexriscv",
    )
    gcc = release_adapter.c_compiler()

    def size(name, options):
        folder = tmp_path / name
        shutil.copytree(written / "litepqc", folder / "litepqc")
        sources = [Path(shutil.copy(file, folder)).name for file in (*PROGRAM, HERE / "user/machine.c")]
        for header in (HERE / "program").glob("*.h"):
            shutil.copy(header, folder)
        includes = " ".join(f"-I'{path}'" for path in folders)
        variables = (
            f"CC={gcc}",
            f"INCLUDES={includes}",
            f"OPTIONS={options}",
            f"SOURCES={' '.join(sources)}",
        )
        run("make", "-f", HERE / "user/Makefile", *variables, cwd=folder)
        return (folder / "main.elf").stat().st_size

    whole = size("whole", "")
    one_set = size("one_set", "-DPQC_SETS='(1<<PQC_MLKEM768)' -DPQC_BURN_BYTES=1024")
    no_cpu = size("no_cpu", "-DPQC_SETS='(1<<PQC_MLKEM768)' -DPQC_WITH_CPU=0")
    assert whole > one_set > no_cpu
