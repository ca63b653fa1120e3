"""Each operation's commands as data, recorded from the C templates so that a scheme is written only once."""

from collections.abc import Sequence
from pathlib import Path

import litepqc.firmware
from litepqc.toolchain import cache, tools

HEADER = "generated/pqc_lists.h"
COMPILERS = ("gcc", "cc")

_SOURCES = Path(litepqc.firmware.__file__).parent


def recorded(include: Path, preludes: Sequence[Path] = ()) -> Path:
    """The cached folder with HEADER, for the build whose other headers are in `include`/generated/.

    It takes a C compiler for this machine. A build in which the CPU moves or hashes bytes has no lists.
    `preludes` are headers that come before every source of the firmware, and so may change its templates.
    """

    def record(folder: Path) -> None:
        paths = (_SOURCES / "recorder", include.absolute(), _SOURCES / "include")
        units = (_SOURCES / "recorder/recorder.c", _SOURCES / "lib/base/sets.c")
        options = [*(f"-I{path}" for path in paths), *(f"-include{path}" for path in preludes)]
        tools.run([tools.require(*COMPILERS), "-std=gnu11", *options, *units, "-o", "record"], folder)
        (folder / HEADER).parent.mkdir()
        (folder / HEADER).write_text(tools.run([folder / "record"], folder))
        (folder / "record").unlink()

    headers = [file for file in sorted(include.glob("generated/pqc_*.h")) if file != include / HEADER]
    sources = [
        f for name in ("recorder", "include", "lib") for f in sorted((_SOURCES / name).rglob("*.[ch]"))
    ]
    return cache.cached("lists", cache.contents([*headers, *preludes, *sources]), record)
