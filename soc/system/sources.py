"""The files that a SoC's top module needs beside it: the CPU's Verilog, and any of the user's. Private to LitePQC."""

from pathlib import Path
from typing import Any

from litepqc.gateware.config import ConfigError

HEADERS = (".vh", ".svh")
VHDL = (".vhd", ".vhdl", ".vho")


def of(soc: Any) -> list[Path]:
    """Those that were added to the platform, and the headers beside them or on its include paths.

    A project keeps them all in one folder, so that it can be moved. Raises ConfigError if it cannot.
    """
    added = [Path(name) for name, *_ in soc.platform.sources]
    folders = {*(file.parent for file in added), *map(Path, soc.platform.verilog_include_paths)}
    headers = [file for folder in folders for suffix in HEADERS for file in folder.glob(f"*{suffix}")]
    top = f"{soc.get_build_name()}.v"

    by_name: dict[str, Path] = {}
    for file in (*added, *sorted(headers)):
        if not file.is_file():
            raise ConfigError(f"the SoC's source {file} does not exist")
        if file.name == top:
            raise ConfigError(f"{file} has the name of the SoC's top module; rename it")
        if not by_name.setdefault(file.name, file).samefile(file):
            raise ConfigError(f"the SoC's sources {by_name[file.name]} and {file} have one name; rename one")
    return list(by_name.values())


def refuse(files: list[Path], suffixes: tuple[str, ...], tool: str) -> None:
    """Raise ConfigError if there is a file of these kinds, which `tool` would leave out."""
    for file in files:
        if file.suffix in suffixes:
            raise ConfigError(f"{tool} cannot read {file}; give that core in Verilog")
