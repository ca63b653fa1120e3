"""`litepqc synth`: area from Yosys and, on request, the clock rate from nextpnr."""

import argparse
import logging
import tempfile
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from litepqc.boards.design import write_verilog
from litepqc.host.engines import area, vivado
from litepqc.host.engines.designs import DESIGNS
from litepqc.host.engines.measurements import Row
from litepqc.host.errors import UsageError
from litepqc.host.files import STREAM, Guard, Output
from litepqc.host.reports import charts, results, tables
from litepqc.soc import parts, profiles
from litepqc.toolchain import synthesis
from litepqc.toolchain.verilog import to_verilog, without_comments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help="a unit, `coprocessor` or `soc` (default: all)"
    )
    parser.add_argument("--clock", action="store_true", help="also place and route on an ECP5, which is slow")
    results.add_formats(parser)
    group = parser.add_argument_group("the published designs")
    group.add_argument(
        "--engines",
        action="store_true",
        help="measure those instead; each PART is a filter, as in `reproduce`",
    )
    group.add_argument("--plot", type=Path, metavar="FILE", help="also draw cycles against area, as SVG")
    group.add_argument(
        "--vivado", type=Path, metavar="FOLDER", help="only write an out-of-context Vivado project for each"
    )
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
        figures["mhz"] = round(synthesis.clock_mhz(design, f"the {name}", area.TARGET_MHZ), 1)
    return figures


def measure(profile: profiles.Profile, names: list[str], clock: bool = False) -> dict[str, dict[str, Any]]:
    """The figures of these parts, or of all. The SoC's clock rate comes from building it for a board."""
    config = profile.config
    known = [*parts.units(config), "coprocessor", "soc"]
    if unknown := [name for name in names if name not in known]:
        raise UsageError(f"this build has no part {unknown[0]!r}; choose from {', '.join(known)}")
    found = {}
    for name in names or known:
        if name == "soc":
            found[name] = asdict(soc_area(profile))
        else:
            found[name] = _measure(name, partial(parts.part, config, name), clock)
    return found


def _paired(rows: list[Row], titles: dict[str, str], **last: str) -> str:
    pairs = {
        name: title
        for key, ours in titles.items()
        for name, title in ((key, ours), (f"published_{key}", "paper"))
    }
    return tables.table(rows, {"design": "Design", **pairs, **last})


def _run_engines(args: argparse.Namespace) -> None:
    designs = [DESIGNS[name] for name in results.select(DESIGNS, args.parts)]
    guard = Guard(args, outputs=[Output(name) for name in (STREAM, args.plot) if name])
    if args.vivado:
        for design in designs:
            with tempfile.TemporaryDirectory() as folder:
                script = vivado.write(Path(folder), design, area.circuit(design))
                guard.copy_tree(Path(folder), args.vivado)
            print(args.vivado / script.relative_to(folder))
        return
    if args.plot:
        charts.require()
    rows = [area.row(design, args.clock) for design in designs]
    if args.plot:
        guard.write({Output(args.plot): charts.svg(charts.cycles_against_area(rows))})
    sections = [
        "Ours from Yosys for the 7-series; the papers' from the vendor's tools.",
        _paired(rows, area.NAMES, limits="Limits", met="Result"),
        _paired(rows, {"cycles": "Cycles", "lut_kcycles": "LUT·kcycles"}),
    ]
    if args.clock:
        sections += [
            "Our clock is nextpnr's for the ECP5, a slower fabric than the papers'.",
            _paired(rows, area.MEASURES),
        ]
    results.show(args, rows, "\n\n".join(sections))


def run(args: argparse.Namespace) -> None:
    if args.engines:
        if profiles.from_arguments(args) != profiles.named():
            raise UsageError(
                "--engines measures the papers' configurations; leave out the coprocessor options"
            )
        _run_engines(args)
        return
    if args.vivado or args.plot:
        raise UsageError("--vivado and --plot are for the published designs; add --engines")
    logging.basicConfig(level=logging.WARNING)  # Or LiteX narrates the making of the SoC.
    profile = profiles.from_arguments(args)
    rows = [
        {"profile": profile.name, "part": name, **figures}
        for name, figures in measure(profile, args.parts, args.clock).items()
    ]
    titles = {"part": "Part", "lut": "LUT", "ff": "FF", "dsp": "DSP", "bram": "RAMB36", "mhz": "ECP5 MHz"}
    results.show(args, rows, tables.table(rows, titles))
