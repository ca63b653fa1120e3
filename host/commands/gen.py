"""`litepqc gen`: the coprocessor alone, as Verilog with its C library and register map."""

import argparse
import re
import tempfile
from pathlib import Path
from typing import Any

from litex.gen.fhdl.verilog import _ieee_1800_2017_verilog_reserved_keywords as _KEYWORDS

from litepqc.host.errors import UsageError
from litepqc.host.files import Guard, Output, settings_file
from litepqc.soc import profiles
from litepqc.soc.integration import library, standalone

_DEFAULTS = {
    "name": "litepqc",
    "profile": "default",
    "bus": "wishbone",
    "bursting": False,
    "base": 0x8000_0000,
    "core_clock": False,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "config", type=Path, metavar="CONFIG.yml", help="the options; see docs/integration.md"
    )
    parser.add_argument(
        "--output-dir",
        type=Path,
        metavar="FOLDER",
        default=Path("build/gen"),
        help="where to write (default: %(default)s)",
    )


def _read(path: Path) -> dict[str, Any]:
    settings = settings_file.read(path, [*_DEFAULTS, *profiles.OVERRIDES])
    for key, value in settings.items():
        if key in _DEFAULTS:
            profiles.require_kind(key, value, _DEFAULTS[key])
    return _DEFAULTS | settings


def run(args: argparse.Namespace) -> None:
    guard = Guard(args, [args.config], regenerates=True)
    settings = _read(args.config)
    name, profile, bus, bursting, base, core_clock = (settings.pop(key) for key in _DEFAULTS)
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) or name in _KEYWORDS:
        raise UsageError(f"{args.config}: name must be a Verilog identifier, not {name!r}")
    if bus not in standalone.BUSES:
        raise UsageError(f"{args.config}: bus must be {' or '.join(standalone.BUSES)}, not {bus!r}")
    if bursting and bus != "wishbone":
        raise UsageError(f"{args.config}: {bus} has no bursts; leave out `bursting`")
    if not 0 <= base < 1 << 32 or base % (1 << standalone.ADDRESS_BITS):
        raise UsageError(f"{args.config}: base must be a 32-bit multiple of 0x1000, not {base:#x}")
    config = profiles.named(profile, **settings).config
    with tempfile.TemporaryDirectory() as folder:
        standalone.write(config, Path(folder), name, bus, bursting, base, core_clock)
        outdated = library.outdated_sources(args.output_dir)
        guard.check([Output(file, parents=True) for file in outdated])
        guard.copy_tree(Path(folder), args.output_dir)
    for file in outdated:
        file.unlink(missing_ok=True)
    print(args.output_dir / f"{name}.v")
