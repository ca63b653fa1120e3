"""`litepqc synth`: area from Yosys and, on request, the clock rate from nextpnr."""

import argparse
import logging
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import cast

from litepqc.boards.design import for_synthesis, other_clocks
from litepqc.host import flags
from litepqc.host.errors import UsageError
from litepqc.host.files import STREAM, Guard, Output
from litepqc.host.measure import parts
from litepqc.host.measure.engines import area, vivado
from litepqc.host.measure.engines.designs import DESIGNS, Design
from litepqc.host.measure.engines.measurements import Row
from litepqc.host.measure.reports import charts, paths, results, tables
from litepqc.soc import profiles
from litepqc.toolchain import synthesis, xc7
from litepqc.toolchain.verilog import to_verilog

ECP5 = "ecp5"
_LISTED = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help="a unit, `coprocessor` or `soc` (default: all)"
    )
    parser.add_argument("--with-loader", action="store_true", help="the `soc` that --boot-key builds")
    results.add_formats(parser)
    add = parser.add_argument_group("the clock rate").add_argument
    add("--clock", action="store_true", help="also place and route, which is slow")
    add("--device", choices=[ECP5, *xc7.DEVICES], help=f"on this FPGA (default: {ECP5})")
    add("--seed", type=flags.positive, help="with this seed (default: 1)")
    add(
        "--target",
        type=flags.positive,
        metavar="MHZ",
        help=f"route an Artix-7 for this clock (default: {xc7.USUAL_MHZ})",
    )
    add("--estimate", action="store_true", help="instead guess an Artix-7's from Yosys's netlist")
    add(
        "--paths",
        type=flags.positive,
        metavar="N",
        help=f"list an Artix-7's N worst paths and fan-outs (default: {_LISTED})",
    )
    add("--clock-only", action="store_true", help="leave out the area and the cycles, to save time")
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


@dataclass(frozen=True)
class Clock:
    """How to find a clock rate. With no `device`, it is estimated for an Artix-7."""

    device: str | None = ECP5
    seed: int = 1
    listed: int = _LISTED
    target: int = xc7.USUAL_MHZ

    def measure(
        self, design: synthesis.Design, what: str, top: str = "top", others: dict[str, float] | None = None
    ) -> Row:
        if self.device == ECP5:
            return {"mhz": round(synthesis.clock_mhz(design, what, area.TARGET_MHZ, self.seed), 1)}
        timing = (
            xc7.implement(design, what, self.device, self.seed, top, self.target, others).timing
            if self.device
            else xc7.estimate(design, what, top, others)
        )
        del timing["paths"][self.listed :], timing["fan_outs"][self.listed :]
        method = (
            {"device": self.device, "seed": self.seed, "target": self.target, "router": xc7.version()}
            if self.device
            else {"estimated": True}
        )
        return {**method, **({"other_targets": others} if others else {}), **timing}

    @property
    def title(self) -> str:
        return "ECP5 MHz" if self.device == ECP5 else f"{self.device or 'Estimated'} MHz"

    @property
    def caveat(self) -> str:
        if self.device == ECP5:
            return "Our clock is nextpnr's for the ECP5, a slower fabric than the papers'."
        if self.device:
            return f"Our clock is from open tools, not Vivado, on the {self.device}-1 with seed {self.seed}."
        return "Our clock is a rough guess from Yosys's netlist for an Artix-7: nothing was placed or routed."


def _clock_asked_for(args: argparse.Namespace) -> Clock | None:
    if args.estimate and (args.clock or args.device or args.seed):
        raise UsageError("--estimate routes nothing; leave out --clock, --device and --seed")
    if not args.clock and (args.device or args.seed):
        raise UsageError("--device and --seed are for placing and routing; add --clock")
    if args.paths and not (args.estimate or args.device in xc7.DEVICES):
        raise UsageError("--paths is for an Artix-7; add --clock --device xc7a35t, or --estimate")
    if args.target and args.device not in xc7.DEVICES:
        raise UsageError("--target is for routing on an Artix-7; add --clock --device xc7a35t")
    if args.paths and args.paths > xc7.MOST_LISTED:
        raise UsageError(f"--paths can be at most {xc7.MOST_LISTED}")
    if args.clock_only and (args.plot or not (args.clock or args.estimate)):
        raise UsageError("--clock-only needs --clock or --estimate, and leaves nothing for --plot")
    if args.paths and args.csv:
        raise UsageError("--paths does not go with --csv, which has no room for paths; use --json")
    if args.clock and set(args.parts) == {"soc"} and args.device not in xc7.DEVICES:
        raise UsageError(
            "--clock routes `soc`, which is the Arty's, only on an Artix-7; use --device xc7a35t"
        )
    if not (args.clock or args.estimate):
        return None
    return Clock(
        None if args.estimate else args.device or ECP5,
        args.seed or 1,
        args.paths or _LISTED,
        args.target or xc7.USUAL_MHZ,
    )


def _measure_soc(profile: profiles.Profile, clock: Clock | None, with_area: bool, loader: bool) -> Row:
    """The whole SoC for the Arty. Its clock on the ECP5 comes from building it for the ULX3S."""
    top, design = for_synthesis(profile, loader)
    timed = (
        clock.measure(design, "the SoC", top, other_clocks(profile)) if clock and clock.device != ECP5 else {}
    )
    return (asdict(xc7.area(design, "the SoC", top)) if with_area else {}) | timed


def _measure_part(profile: profiles.Profile, name: str, clock: Clock | None, with_area: bool) -> Row:
    what = f"the {name}"
    timed = (
        clock.measure(synthesis.between_registers(*parts.part(profile.config, name)), what) if clock else {}
    )
    return (
        asdict(synthesis.area(to_verilog(*parts.part(profile.config, name)), what)) if with_area else {}
    ) | timed


def measure(
    profile: profiles.Profile,
    names: list[str],
    clock: Clock | None = None,
    with_area: bool = True,
    loader: bool = False,
) -> dict[str, Row]:
    """The figures of these parts, or of all."""
    known = [*parts.units(profile.config), "coprocessor", "soc"]
    if unknown := [name for name in names if name not in known]:
        raise UsageError(f"this build has no part {unknown[0]!r}; choose from {', '.join(known)}")
    return {
        name: _measure_soc(profile, clock, with_area, loader)
        if name == "soc"
        else _measure_part(profile, name, clock, with_area)
        for name in names or known
    }


def _show(args: argparse.Namespace, rows: list[Row], sections: list[str], name: str) -> None:
    """Print the sections, and after them the paths of each row that has some. CSV has no room for those."""
    sections += [paths.text(row[name], cast(xc7.Timing, row)) for row in rows if "paths" in row]
    if args.csv:
        rows = [
            {key: value for key, value in row.items() if not isinstance(value, list | dict)} for row in rows
        ]
    results.show(args, rows, "\n\n".join(sections))


def _engine_row(design: Design, clock: Clock | None, clock_only: bool) -> Row:
    timed: Row = {}
    if clock and clock.device == ECP5:
        timed = {"mhz": area.clock(design, clock.seed)}
    elif clock:
        try:
            timed = clock.measure(area.registered(design), design.name)
        except xc7.DoesNotFit:
            print(f"{design.name} does not fit the {clock.device}, so it has no clock rate", file=sys.stderr)
    return ({"design": design.name} if clock_only else area.row(design, timed.get("mhz"))) | timed


def _paired(rows: list[Row], titles: dict[str, str], **last: str) -> str:
    pairs = {
        name: title
        for key, ours in titles.items()
        for name, title in ((key, ours), (f"published_{key}", "paper"))
    }
    return tables.table(rows, {"design": "Design", **pairs, **last})


def _run_engines(args: argparse.Namespace, clock: Clock | None) -> None:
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
    rows = [_engine_row(design, clock, args.clock_only) for design in designs]
    if args.plot:
        guard.write({Output(args.plot): charts.svg(charts.cycles_against_area(rows))})
    sections = [
        "Ours from Yosys for the 7-series; the papers' from the vendor's tools.",
        _paired(rows, area.NAMES, limits="Limits", met="Result"),
        _paired(rows, {"cycles": "Cycles", "lut_kcycles": "LUT·kcycles"}),
    ]
    if clock:
        sections = [*([] if args.clock_only else sections), clock.caveat, _paired(rows, area.MEASURES)]
    _show(args, rows, sections, "design")


def run(args: argparse.Namespace) -> None:
    if args.engines and args.vivado:
        reason = "does not go with --vivado, which only writes the projects"
        flags.allow_only(args, ["--engines", "--vivado", "--force"], reason)
    clock = _clock_asked_for(args)
    if args.with_loader and args.parts != ["soc"]:
        raise UsageError("--with-loader is for the part `soc` alone")
    if args.pqc_clk_freq and args.parts != ["soc"]:
        raise UsageError("--pqc-clk-freq is for the part `soc` alone")
    if args.engines:
        reason = (
            "does not go with --engines, which has the papers' designs; leave out the coprocessor options"
        )
        flags.refuse(args, flags.added_by(profiles.add_arguments), reason)
        _run_engines(args, clock)
        return
    if args.vivado or args.plot:
        raise UsageError("--vivado and --plot are for the published designs; add --engines")
    logging.basicConfig(level=logging.WARNING)  # Or LiteX narrates the making of the SoC.
    profile = profiles.from_arguments(args)
    rows = [
        {"profile": profile.name, "part": name, **figures}
        for name, figures in measure(
            profile, args.parts, clock, not args.clock_only, args.with_loader
        ).items()
    ]
    titles = {"part": "Part", "lut": "LUT", "ff": "FF", "dsp": "DSP", "bram": "RAMB36"}
    sections = [tables.table(rows, titles | ({"mhz": clock.title} if clock else {}))]
    _show(args, rows, sections + ([clock.caveat] if clock and clock.device != ECP5 else []), "part")
