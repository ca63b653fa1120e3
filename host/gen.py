"""`litepqc gen`: the coprocessor alone, as Verilog with its C library and register map."""

import argparse
import re
from pathlib import Path
from typing import Any

import yaml
from litex.gen.fhdl.verilog import _ieee_1800_2017_verilog_reserved_keywords as _KEYWORDS

from litepqc.host.errors import UsageError
from litepqc.soc import profiles, standalone

_DEFAULTS = {
    "name": "litepqc",
    "profile": "default",
    "bus": "wishbone",
    "bursting": False,
    "base": 0x8000_0000,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "config", type=Path, metavar="CONFIG.yml", help="the options; see docs/integration.md"
    )
    parser.add_argument(
        "--output-dir", type=Path, default=Path("build/gen"), help="where to write (default: %(default)s)"
    )


def _read(path: Path) -> dict[str, Any]:
    try:
        settings = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise UsageError(f"{path} is not YAML: {' '.join(str(error).split())}") from None
    if not isinstance(settings, dict | None):
        raise UsageError(f"{path} must be lines of `key: value`")
    known = [*_DEFAULTS, *profiles.OVERRIDES]
    for key, value in (settings or {}).items():
        if key not in known:
            raise UsageError(f"{path}: there is no key {key!r}; choose from {', '.join(known)}")
        if key in _DEFAULTS:
            profiles.require_kind(key, value, _DEFAULTS[key])
    return _DEFAULTS | (settings or {})


def run(args: argparse.Namespace) -> None:
    settings = _read(args.config)
    name, profile, bus, bursting, base = (settings.pop(key) for key in _DEFAULTS)
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) or name in _KEYWORDS:
        raise UsageError(f"{args.config}: name must be a Verilog identifier, not {name!r}")
    if bus not in standalone.BUSES:
        raise UsageError(f"{args.config}: bus must be {' or '.join(standalone.BUSES)}, not {bus!r}")
    if bursting and bus != "wishbone":
        raise UsageError(f"{args.config}: {bus} has no bursts; leave out `bursting`")
    if not 0 <= base < 1 << 32 or base % (1 << standalone.ADDRESS_BITS):
        raise UsageError(f"{args.config}: base must be a 32-bit multiple of 0x1000, not {base:#x}")
    standalone.write(profiles.named(profile, **settings).config, args.output_dir, name, bus, bursting, base)
    print(args.output_dir / f"{name}.v")
