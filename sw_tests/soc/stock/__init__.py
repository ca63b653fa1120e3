"""LiteX's stock simulation target in several shapes, running main.c without the BIOS or a C library."""

import json
import os
import struct
import subprocess
import sys
from pathlib import Path

import litex

from litepqc.soc.software import firmware
from litepqc.toolchain import cache, tools
from litepqc.toolchain.verilog import without_comments
from sw_tests.soc.support import ROOT

HERE = Path(__file__).parent
_VERILATE = "--cc --top-module sim -Wno-fatal -Wno-lint -Wno-style -Wno-BLKANDNBLK --no-timing --x-initial 0"


class Stock:
    """One of `design.SHAPES`, elaborated in a process of its own: LiteX keeps a CPU's options in its class."""

    def __init__(self, shape, folder):
        self.folder = folder
        command = [sys.executable, "-m", "sw_tests.soc.stock.design", shape]
        path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
        tools.run(command, folder, PYTHONPATH=path, PYTHONHASHSEED="0")
        self.facts = json.loads((folder / "facts.json").read_text())

    def run(self, *flags, main="main.c"):
        """What the firmware prints, by the first word of each line."""
        self._compile(flags, main)
        output = subprocess.check_output([self._model()], cwd=self.folder, text=True, timeout=1800)
        return dict(line.split(" ", 1) for line in output.splitlines())

    def _compile(self, flags, main):
        gcc, software = firmware.compiler(), Path(litex.__file__).parent / "soc/software"
        platform = firmware.SOURCES / "platform"
        includes = ["include", "litepqc/include", software / "include", self.facts["cpu"]]
        sources = [HERE / main, platform / "string.c", *sorted(self.folder.glob("litepqc/lib/**/*.c"))]
        command = [
            *(gcc, *self.facts["flags"].split(), *flags, "-Os", "-ffreestanding", "-nostdlib"),
            firmware.PICOLIBC,  # For its headers.
            *("-DPQC_SETS=(1<<PQC_MLKEM768)", "-DPQC_WITH_CPU=0", "-ffunction-sections", "-fdata-sections"),
            *(f"-I{folder}" for folder in includes),
            *("-Wl,--gc-sections", "-T", HERE / "main.ld", *sources, "-o", "main.elf"),
        ]
        tools.run(command, self.folder)
        tools.run([gcc.removesuffix("gcc") + "objcopy", "-Obinary", "main.elf", "main.bin"], self.folder)
        image, size = (self.folder / "main.bin").read_bytes(), self.facts["word_bytes"]
        words = struct.iter_unpack({4: "<I", 8: "<Q"}[size], image + bytes(-len(image) % size))
        (self.folder / "sim_rom.init").write_text("".join(f"{word:x}\n" for (word,) in words))

    def _model(self):
        files = {Path(name).name: without_comments(Path(name).read_text()) for name in self.facts["sources"]}
        files["bench.cpp"] = (HERE / "bench.cpp").read_text()

        def build(folder):
            for name, text in files.items():
                (folder / name).write_text(text)
            # The runs are short, so the time to compile counts for more than their speed.
            make = "OPT_FAST=-Og OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0"
            tools.run(
                ["verilator", *_VERILATE.split(), "--exe", "--build", "-MAKEFLAGS", make, *files], folder
            )

        return (
            cache.cached("stock", (tools.version("verilator"), sorted(files.items())), build) / "obj_dir/Vsim"
        )
