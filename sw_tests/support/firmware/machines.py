"""Where the library runs for a test: as a host program, or as firmware on the simulated SoC."""

import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from litepqc.soc import profiles
from litepqc.soc.sim import Simulator
from litepqc.soc.software import firmware
from litepqc.soc.software.codegen.headers import headers
from litepqc.toolchain import cache, tools
from sw_tests.support.firmware.library import Library

RIG = Path(__file__).with_name("rig")
SANITIZED = ("-O2", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
PATIENCE = 600


def copy_library(folder, config=None, plant=None, more=()):
    """Copy the library beside its generated headers. `plant` is (file, old, new): a fault to put in.

    `more` are sets to give a library that has no coprocessor.
    """
    for name in ("include", "lib"):
        shutil.copytree(firmware.SOURCES / name, folder / name)
    (folder / "include/generated").mkdir()
    for name, text in headers(config, *more).items():
        (folder / "include/generated" / name).write_text(text)
    if plant:
        name, old, new = plant
        text = (folder / name).read_text()
        assert text.count(old) == 1, f"{name} no longer has one {old!r}"
        (folder / name).write_text(text.replace(old, new))


def host_program(sources, flags=SANITIZED, config=None, plant=None, more=()):
    """The cached executable made of these files and the library."""

    def build(folder):
        copy_library(folder, config, plant, more)
        units = [*sorted(folder.glob("lib/**/*.c")), *sources]
        warnings = ("-std=gnu11", "-g", "-Wall", "-Wextra", "-Werror")
        tools.run(["gcc", *warnings, *flags, "-Iinclude", "-Ilib", *units, "-o", "program"], folder)

    files = [
        f
        for top in (firmware.SOURCES / "include", firmware.SOURCES / "lib", RIG)
        for f in top.rglob("*.[ch]")
    ]
    inputs = (
        tools.version("gcc"),
        flags,
        plant,
        headers(config, *more),
        cache.contents([*sorted(files), *sources]),
    )
    return cache.cached("host-program", inputs, build) / "program"


def cross_compile(folder, design, *flags, sources=None):
    """One RV32 object file of the library in `folder`, or of `sources`, for the SoC whose headers are in `design`."""
    litex = Path(find_spec("litex").origin).parent / "soc"
    system = (design / "include", litex / "software/include", litex / "cores/cpu/vexriscv")
    target = ("-march=rv32im", "-misa-spec=2.2", "-mabi=ilp32", "-D__vexriscv__", "-ffreestanding")
    command = [firmware.compiler(), *target, "-Wall", "-Wextra", "-Werror", *flags, "-Iinclude"]
    command += [
        *(f"-isystem{path}" for path in system),
        "-nostdlib",
        "-r",
        *(sources or sorted(folder.glob("lib/**/*.c"))),
    ]
    tools.run([*command, "-Wl,-melf32lriscv", "-o", "library.o"], folder)
    return folder / "library.o"


class _Pipe:
    def __init__(self, process, log):
        self.process, self.log = process, log

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def read(self, count):
        data = self.process.stdout.read(count)
        if len(data) < count:
            self.log.seek(0)
            raise ChildProcessError(self.log.read().decode())
        return data


@contextmanager
def on_host(flags=SANITIZED, config=None, plant=None, sources=(), runner=(), more=()):
    """A fresh library. A call that kills it raises ChildProcessError with what it printed."""
    flags = (*flags, "-Wl,--wrap=pqc_keccak_permute")
    program = host_program([RIG / "serve.c", RIG / "host.c", *sources], flags, config, plant, more)
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(
            [*runner, program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log
        ) as process,
    ):
        try:
            yield Library(_Pipe(process, log))
        finally:
            process.kill()


class Serial:
    def __init__(self, simulator):
        self.simulator, self.write, self.held = simulator, simulator.write, b""

    def read(self, count):
        while len(self.held) < count:
            chunk = self.simulator.read(PATIENCE)
            assert chunk, f"silence after {self.held[-200:]!r}"
            self.held += chunk
        data, self.held = self.held[:count], self.held[count:]
        return data


@contextmanager
def on_soc(name="default", flags=(), preludes=(), **overrides):
    sources = [RIG / "serve.c", RIG / "soc.c", RIG / "registers.S"]
    flags = [*flags, *firmware.CONSOLE_FLAGS]
    with Simulator(
        profiles.named(name, **overrides), sources=sources, flags=flags, preludes=preludes
    ) as simulator:
        link = Serial(simulator)
        link.read(1)  # The rig is ready.
        yield Library(link)
