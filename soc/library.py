"""Handing the C library to someone else's firmware build."""

import re
import shutil
from pathlib import Path
from typing import Any

from litepqc.gateware.config import Config, ConfigError
from litepqc.soc.codegen.headers import headers
from litepqc.soc.firmware import SOURCES

_MAKEFILE = """\
# Include this in a Makefile, and link $(LITEPQC_OBJECTS), compiled with $(LITEPQC_CFLAGS).
LITEPQC_DIR := $(dir $(lastword $(MAKEFILE_LIST)))
LITEPQC_CFLAGS := -I$(LITEPQC_DIR)include
LITEPQC_SOURCES := $(addprefix $(LITEPQC_DIR), \\
    {sources})
LITEPQC_OBJECTS := $(LITEPQC_SOURCES:.c=.o)
"""


def write_library(soc: Any, folder: str | Path) -> None:
    """Write the C library for the coprocessor in `soc`: include/, lib/, and litepqc.mk, which lists them."""
    if not hasattr(soc, "pqc"):
        raise ConfigError("this SoC has no coprocessor; call add_litepqc(soc) first")
    write_for(soc.pqc.config, Path(folder))


def _remove_old_sources(folder: Path) -> None:
    """Those that an earlier version listed and this one lacks, which would define its functions twice."""
    if (folder / "litepqc.mk").is_file():
        for name in re.findall(r"^    (lib/[\w/]+\.c)\b", (folder / "litepqc.mk").read_text(), re.MULTILINE):
            if not (SOURCES / name).exists():
                (folder / name).unlink(missing_ok=True)


def write_for(config: Config, folder: Path) -> None:
    """`write_library` without a SoC. Private to LitePQC."""
    _remove_old_sources(folder)
    for name in ("include", "lib"):
        shutil.copytree(SOURCES / name, folder / name, copy_function=shutil.copyfile, dirs_exist_ok=True)
    (folder / "include/generated").mkdir(exist_ok=True)
    for name, text in headers(config).items():
        (folder / "include/generated" / name).write_text(text)
    sources = [str(file.relative_to(SOURCES)) for file in sorted((SOURCES / "lib").rglob("*.c"))]
    (folder / "litepqc.mk").write_text(_MAKEFILE.format(sources=" \\\n    ".join(sources)))
