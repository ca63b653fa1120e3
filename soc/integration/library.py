"""Handing the C library to someone else's firmware build."""

import re
import shutil
from pathlib import Path
from typing import Any

from litepqc.gateware.config import Config, ConfigError
from litepqc.soc.software.codegen import lists
from litepqc.soc.software.codegen.headers import headers
from litepqc.soc.software.firmware import SOURCES

_MAKEFILE = """\
# Include this in a Makefile, and link $(LITEPQC_OBJECTS), compiled with $(LITEPQC_CFLAGS).
LITEPQC_DIR := $(dir $(lastword $(MAKEFILE_LIST)))
LITEPQC_CFLAGS := -I$(LITEPQC_DIR)include
LITEPQC_SOURCES := $(addprefix $(LITEPQC_DIR), \\
    {sources})
LITEPQC_OBJECTS := $(LITEPQC_SOURCES:.c=.o)
"""

_NO_LISTS = '#error "PQC_LISTS needs a library that was written on a machine with gcc or cc"\n'


def write_library(soc: Any, folder: str | Path) -> None:
    """Write the C library for the coprocessor in `soc`: include/, lib/, and litepqc.mk, which lists them."""
    if not hasattr(soc, "pqc"):
        raise ConfigError("this SoC has no coprocessor; call add_litepqc(soc) first")
    write_for(soc.pqc.config, Path(folder))


def outdated_sources(folder: Path) -> list[Path]:
    """Those that an earlier version wrote to `folder` and this one lacks, which would define its functions twice."""
    makefile = folder / "litepqc.mk"
    listed = re.findall(r"(?m)^    (lib/[\w/]+\.c)\b", makefile.read_text()) if makefile.is_file() else []
    return [folder / name for name in listed if not (SOURCES / name).exists()]


def write_for(config: Config, folder: Path) -> None:
    """`write_library` without a SoC. Private to LitePQC."""
    for file in outdated_sources(folder):
        file.unlink(missing_ok=True)
    for name in ("include", "lib"):
        shutil.copytree(SOURCES / name, folder / name, copy_function=shutil.copyfile, dirs_exist_ok=True)
    (folder / "include/generated").mkdir(exist_ok=True)
    for name, text in headers(config).items():
        (folder / "include/generated" / name).write_text(text)
    # Only a firmware that asks for them needs the lists, so a machine with no compiler of its own can do without.
    if any(map(shutil.which, lists.COMPILERS)):
        shutil.copyfile(lists.recorded(folder / "include") / lists.HEADER, folder / "include" / lists.HEADER)
    else:
        (folder / "include" / lists.HEADER).write_text(_NO_LISTS)
    sources = [str(file.relative_to(SOURCES)) for file in sorted((SOURCES / "lib").rglob("*.c"))]
    (folder / "litepqc.mk").write_text(_MAKEFILE.format(sources=" \\\n    ".join(sources)))
