"""Which other programs have a serial port open. Linux lets many do so, and deals its bytes out among them."""

import os
import re
from contextlib import suppress
from pathlib import Path

_PROC = Path("/proc")


def others(device: str) -> list[str]:
    """The programs that would take the port's bytes, as "name (process N)". Other users' cannot be seen."""
    device = os.path.realpath(device)
    if not device.startswith(("/dev/tty", "/dev/pts/")):
        return []
    holders, harmless = set(), {os.getpid()}
    for descriptor, target in _open_files():
        process = int(descriptor.parts[2])
        if target == device:
            holders.add(process)
        elif target.endswith("/ptmx") and _terminal_behind(descriptor) == device:
            harmless |= _lineage(process)  # They are the device, as the simulator is, and only keep it open.
    if os.getpid() in holders:  # We inherited it from a shell that keeps the modem lines steady.
        harmless |= _lineage(os.getpid())
    return [f"{_status(process, 'Name')} (process {process})" for process in sorted(holders - harmless)]


def _open_files() -> list[tuple[Path, str]]:
    found = []
    for folder in _PROC.glob("[0-9]*"):
        with suppress(OSError):  # The process has ended, or is another user's.
            for descriptor in (folder / "fd").iterdir():
                with suppress(OSError):
                    found.append((descriptor, os.readlink(descriptor)))
    return found


def _field(file: Path, name: str) -> str:
    with suppress(OSError):
        if line := re.search(rf"(?m)^{name}:\t(.*)", file.read_text(errors="replace")):
            return line[1]
    return ""


def _status(process: int, name: str) -> str:
    return _field(_PROC / str(process) / "status", name)


def _terminal_behind(master: Path) -> str:
    return f"/dev/pts/{_field(master.parent.with_name('fdinfo') / master.name, 'tty-index')}"


def _lineage(process: int) -> set[int]:
    """A process and its ancestors."""
    return {process} | _lineage(int(_status(process, "PPid") or 0)) if process else set()
