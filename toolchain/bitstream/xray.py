"""Getting and running Project X-Ray: its database of the Artix-7's bits, and its tools for bitstream files."""

import shutil
from pathlib import Path

from litepqc.toolchain import tools
from litepqc.toolchain.cache import cached
from litepqc.toolchain.errors import BuildError
from litepqc.toolchain.xc7 import debian

_RELEASE = "forky"
_PACKAGES = ("prjxray", "prjxray-database")
_FAMILIES = "usr/share/prjxray/database"
_FAMILY = "artix7"


def installed() -> Path:
    """The cached folder with the tools, the libraries that they need, and the database."""

    def build(folder: Path) -> None:
        with tools.progress(f"Getting Project X-Ray from Debian {_RELEASE}, once"):
            debian.unpack(_RELEASE, _PACKAGES, folder)
        for family in (folder / _FAMILIES).iterdir():
            if family.is_dir() and family.name != _FAMILY:
                shutil.rmtree(family)

    return cached("xray", (_RELEASE, _PACKAGES, _FAMILY), build)


def database() -> Path:
    """The Artix-7's folder of the database."""
    return installed() / _FAMILIES / _FAMILY


def part(device: str) -> str:
    """The full name of a device such as "xc7a35t" in the Arty's package and speed grade."""
    return f"{device}csg324-1"


def run(program: str, device: str, *arguments: str | Path, folder: Path | None = None) -> str:
    """Run a tool such as bitread, through the loader of its own release since our C library may be older."""
    root = installed()
    loader = next(root.glob("usr/lib/*-linux-gnu*/ld-linux*.so.?"))
    command: tools.Command = [loader, "--library-path", loader.parent, root / "usr/bin" / program]
    try:
        return tools.run(
            [*command, "--part_file", database() / part(device) / "part.yaml", *arguments], folder
        )
    except BuildError as error:
        raise BuildError(str(error).replace(loader.name, program, 1)) from None
