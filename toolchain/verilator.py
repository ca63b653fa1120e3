"""What it takes to compile Verilator's output with g++. Private to LitePQC."""

import re
from functools import cache
from pathlib import Path

from litepqc.toolchain import tools
from litepqc.toolchain.errors import BuildError

_HEADERS = {"-lz": ("zlib.h", "zlib1g-dev"), "-llz4": ("lz4.h", "liblz4-dev")}


def versions() -> list[str]:
    """Of Verilator and g++, for a cache's key."""
    if re.match(r"Verilator [0-4]\.", tools.version("verilator")):
        raise BuildError(f"simulating needs Verilator 5 or later, not {tools.version('verilator')}")
    return [tools.version("verilator"), tools.version("g++")]


@cache
def _include() -> Path:
    return Path(tools.run(["verilator", "--getenv", "VERILATOR_ROOT"]).strip(), "include")


def compiler(trace: bool) -> list[str]:
    """The command, for a model verilated with `--trace-fst` or without."""
    folders = [f"-I{_include()}", f"-I{_include() / 'vltstd'}"]
    return ["g++", "-std=c++17", "-w", "-pthread", f"-DVM_TRACE={trace:d}", *folders]


def libraries(trace: bool) -> list[str]:
    """What a model links. Recent versions of Verilator no longer bring their own LZ4, and their makefile says so."""
    if not trace:
        return []
    return ["-lz", "-llz4"] if "-llz4" in (_include() / "verilated.mk").read_text() else ["-lz"]


def compile_runtime(folder: Path, trace: bool, *flags: str) -> None:
    """Write `folder`/verilator.o, the library that every model links."""
    require_headers(folder, dict(_HEADERS[library] for library in libraries(trace)))
    parts = ["verilated", "verilated_threads"] + ["verilated_fst_c"] * trace
    (folder / "verilator.cpp").write_text("".join(f'#include "{part}.cpp"\n' for part in parts))
    tools.run([*compiler(trace), *flags, "-O1", "-c", "verilator.cpp"], folder)


def require_headers(folder: Path, packages: dict[str, str]) -> None:
    """Raise BuildError, naming the Debian package, if the compiler cannot find one of these headers."""
    for header, package in packages.items():
        (folder / "probe.cpp").write_text(f"#include <{header}>\n")
        try:
            tools.run(["g++", "-E", "probe.cpp"], folder)
        except BuildError as error:
            raise BuildError(f"simulating needs Debian's {package}; run `make setup`\n{error}") from None
