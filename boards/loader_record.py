"""Which loader a bitstream holds. That cannot be read from the file, so a build notes it beside it."""

import hashlib
from pathlib import Path

from litepqc.soc.system.boot import loader
from litepqc.soc.system.boot.image import BootKey
from litepqc.toolchain.errors import BuildError


def _file(bitstream: Path) -> Path:
    return bitstream.with_name(f"{bitstream.name}.loader")


def _note(bitstream: Path, key: BootKey | None) -> tuple[str, str]:
    settings = hashlib.sha256(loader.settings(key)).hexdigest() if key else "none"
    return hashlib.sha256(bitstream.read_bytes()).hexdigest(), settings


def write(bitstream: Path, key: BootKey | None) -> None:
    _file(bitstream).write_text(" ".join(_note(bitstream, key)) + "\n")


def confirms(bitstream: Path, key: BootKey | None) -> bool:
    """Whether the bitstream is known to have a loader, and with these settings if a key is given.

    Nothing is known of one that was made by hand. Raises BuildError if it is known to differ.
    """
    if not (bitstream.is_file() and _file(bitstream).is_file()):
        return False
    noted, _, settings = _file(bitstream).read_text(errors="replace").strip().partition(" ")
    actual, wanted = _note(bitstream, key)
    if noted != actual:
        return False
    if settings == "none":
        raise BuildError(f"{bitstream} has no loader, and would ignore the image; build it with --boot-key")
    if key and settings != wanted:
        raise BuildError(
            f"{bitstream} was built with another --boot-key or --min-version; add --build to make it anew"
        )
    return True
