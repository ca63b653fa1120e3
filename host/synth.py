"""`litepqc synth`: area from Yosys and, on request, the clock rate from nextpnr."""

import argparse
import json
import tempfile
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from litepqc.boards.design import write_verilog
from litepqc.host.errors import UsageError
from litepqc.soc import parts, profiles, synthesis
from litepqc.soc.harness import to_verilog, without_comments

TARGET_MHZ = 60


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help="a unit, `coprocessor` or `soc` (default: all)"
    )
    parser.add_argument("--clock", action="store_true", help="also place and route on an ECP5, which is slow")
    parser.add_argument("--json", action="store_true", help="print JSON")
    profiles.add_arguments(parser)


def soc_area(profile: profiles.Profile) -> synthesis.Area:
    """The whole SoC for the Arty."""
    with tempfile.TemporaryDirectory() as folder:
        top, sources = write_verilog(profile, Path(folder))
        files = [*sources, *sources[0].parent.glob("*.init")]
        return synthesis.area(
            {file.name: without_comments(file.read_text()) for file in files}, "the SoC", top
        )


def _measure(name: str, ported: Callable[[], parts.Ported], clock: bool) -> dict[str, Any]:
    figures = asdict(synthesis.area(to_verilog(*ported()), f"the {name}"))
    if clock:
        design = synthesis.between_registers(*ported())
        figures["mhz"] = round(synthesis.clock_mhz(design, f"the {name}", TARGET_MHZ), 1)
    return figures


def measure(profile: profiles.Profile, names: list[str], clock: bool = False) -> dict[str, dict[str, Any]]:
    """The figures of these parts, or of all. The SoC's clock rate comes from building it for a board."""
    config = profile.config
    known = [*parts.units(config), "coprocessor", "soc"]
    if unknown := [name for name in names if name not in known]:
        raise UsageError(f"this build has no part {unknown[0]!r}; choose from {', '.join(known)}")
    results = {}
    for name in names or known:
        if name == "soc":
            results[name] = asdict(soc_area(profile))
        else:
            results[name] = _measure(name, partial(parts.part, config, name), clock)
    return results


def run(args: argparse.Namespace) -> None:
    profile = profiles.from_arguments(args)
    results = measure(profile, args.parts, args.clock)
    if args.json:
        print(
            json.dumps(
                {"profile": profile.name, "tools": synthesis.tool_versions(), "parts": results}, indent=2
            )
        )
        return
    columns = {"lut": "LUT", "ff": "FF", "dsp": "DSP", "bram": "RAMB36"} | (
        {"mhz": "ECP5 MHz"} if args.clock else {}
    )
    print(f"{'part':<12}" + "".join(f"{title:>10}" for title in columns.values()))
    for name, figures in results.items():
        print(
            f"{name:<12}"
            + "".join(f"{figures[key]:>10g}" if key in figures else f"{'-':>10}" for key in columns)
        )
