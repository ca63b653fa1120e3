"""`litepqc build` and build.py: LiteX's usual command line, for a board or the simulator."""

import argparse
import math
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from litex.soc.integration.builder import Builder, builder_args

# isort: split
from litex.build.parser import LiteXArgumentParser  # A circular import, if it is LiteX's first.

from litepqc.boards import design, fit, loader_record, programmers, toolchains, vivado
from litepqc.boards.board import Board
from litepqc.boards.catalogue import BOARDS
from litepqc.host import files, flags
from litepqc.host.commands import console, run
from litepqc.host.device import waveform
from litepqc.host.errors import UsageError
from litepqc.host.files import litex_outputs
from litepqc.host.keys import boot
from litepqc.soc import application, firmware, profiles, project
from litepqc.soc.boot import loader
from litepqc.soc.boot.image import BootKey
from litepqc.soc.sim import Simulator
from litepqc.soc.sim.design import SimSoC, sim_config
from litepqc.soc.system import core_options


class _LiteXParser(flags.Parser, LiteXArgumentParser):
    """LiteX's flags, with our rule on repeating one."""


def _add_choices(parser: Any) -> None:
    """The options that decide what the others are, and their defaults."""
    parser.add_argument("--board", choices=["sim", *BOARDS], help="the target; give it with --help for more")
    parser.add_argument("--with-bios", action="store_true", help="boot through LiteX's BIOS")
    parser.add_argument("--with-dram", action="store_true", help="the BIOS, and firmware in the board's DRAM")


def _parser(platform: Any = None) -> Any:
    parser = _LiteXParser(platform=platform)
    parser.prog, parser.usage = "litepqc build", "%(prog)s --board BOARD [options]"
    parser.description = "Build, load and flash the LitePQC SoC."
    parser.set_defaults(log_level="warning")
    _add_choices(parser)
    parser.add_argument(
        "--firmware", type=Path, metavar="FOLDER", help="your own C files, in place of the console"
    )
    boot.add_arguments(parser)
    files.add_arguments(parser)
    return parser


@dataclass(frozen=True)
class _Contents:
    """What the flags put into the SoC."""

    profile: profiles.Profile
    folder: Path | None
    key: BootKey | None


def _guard(args: argparse.Namespace) -> files.Guard:
    sources = application.sources(args.firmware) if args.firmware else []
    return litex_outputs.guard_for(args, [*sources, *filter(None, [args.boot_key, args.image])])


def _contents(args: argparse.Namespace) -> _Contents:
    for flag, value in (("--firmware", args.firmware), ("--boot-key", args.boot_key)):
        if value and (args.no_compile or args.no_compile_software):
            raise UsageError(f"{flag} needs the compiler; to skip only synthesis, use --no-compile-gateware")
    if args.boot_key and (args.with_bios or args.with_dram):
        raise UsageError("--boot-key does not go with the BIOS, which runs whatever it is sent")
    key = boot.key_from(args)
    profile = profiles.from_arguments(args)
    if key:
        loader.check(profile.config, key)
    return _Contents(profile, args.firmware, key)


def _build_board(board: Board, argv: list[str], bios: bool, dram: bool) -> None:
    parser = _parser(board.platform)
    add = parser.add_target_argument
    add("--flash", action="store_true", help="Write the bitstream to the board's flash.")
    add("--variant", choices=list(board.variants), default=board.default_variant, help="Board variant.")
    add("--sys-clk-freq", type=float, default=board.clock_hz, help="System clock frequency.")
    add(
        "--programmer",
        choices=programmers.PROGRAMMERS,
        default=programmers.PROGRAMMERS[0],
        help="Programmer.",
    )
    profiles.add_arguments(parser)
    defaults = core_options(bios, dram)
    flagless = ("with_timer", "integrated_main_ram_init")
    with_flags = {name: value for name, value in defaults.items() if name not in flagless}
    parser.set_defaults(**with_flags, no_timer=not defaults["with_timer"], no_ident_version=True)
    args = parser.parse_args(argv)
    guard = _guard(args)
    if not (args.build or args.load or args.flash):
        raise UsageError("nothing to do: give --build, --load or --flash")
    if args.firmware and not args.build:
        raise UsageError("--firmware goes into the bitstream; add --build")
    if args.image and not args.flash:
        raise UsageError("--image goes into the board's flash; add --flash, or send it with litex_term")
    if args.image and args.build and not args.boot_key:
        raise UsageError("--image is for the loader; add --boot-key")
    if args.boot_key and not (args.build or args.image):
        raise UsageError("--boot-key goes into the bitstream; add --build")
    if args.build_backend != "litex":
        raise UsageError(
            f"--build-backend {args.build_backend} is not supported, since nothing would check its timing"
        )
    if not 0 < args.sys_clk_freq < math.inf:
        raise UsageError(
            f"--sys-clk-freq must be a positive number of hertz, such as {board.clock_hz / 1e6:g}e6"
        )
    if not 0 < args.uart_baudrate <= args.sys_clk_freq / 8:
        raise UsageError("--uart-baudrate must be positive, and at most an eighth of --sys-clk-freq")

    contents = _contents(args)
    image = boot.sound_image(args.image, contents.key) if args.image else b""
    options = defaults | parser.soc_argdict
    options["bus_bursting"] &= args.bus_standard == "wishbone"
    soc = design.make_soc(
        board,
        args.variant,
        contents.profile,
        bool(contents.key),
        toolchain=args.toolchain,
        sys_clk_freq=args.sys_clk_freq,
        **options,
    )
    fit.ensure(soc, board, args.variant)
    builder = Builder(soc, **parser.builder_argdict)

    if args.build and builder.compile_software:
        firmware.compiler()
    if args.build and builder.compile_gateware:
        toolchains.programs(board.toolchain)
    if args.load or args.flash:
        programmers.require(args.programmer, board)

    if args.build:
        guard.refuse_inputs_in(builder.software_dir)
        _make_bitstream(board, builder, contents, parser.toolchain_argdict)
    memories = [memory for wanted, memory in ((args.load, "sram"), (args.flash, "flash")) if wanted]
    bitstreams = {memory: builder.get_bitstream_filename(memory) for memory in memories}
    if contents.key or image:
        _check_loaders(set(bitstreams.values()), contents.key)
    for memory, bitstream in bitstreams.items():
        programmers.program(args.programmer, board, args.variant, bitstream, memory == "flash", image)


def _check_loaders(bitstreams: set[str], key: BootKey | None) -> None:
    """An old bitstream would go on running what a new key or a higher --min-version is meant to stop."""
    for bitstream in map(Path, sorted(bitstreams)):
        if not loader_record.confirms(bitstream, key) and bitstream.exists():
            print(
                f"warning: this command did not build {bitstream}, so its loader is unknown", file=sys.stderr
            )


def _make_bitstream(board: Board, builder: Any, contents: _Contents, options: dict[str, Any]) -> None:
    """Write the project, run it unless the user said not to, and print where the result is."""
    if board.toolchain == "trellis":
        options |= {"ignoreloops": True, "timingstrict": True}
    project.write(builder, contents.profile, contents.folder, contents.key, run=False, **options)
    gateware, name = Path(builder.gateware_dir), builder.soc.get_build_name()
    if board.toolchain == "vivado":
        vivado.read_settings_when_run(gateware / f"build_{name}.sh")
    if builder.compile_gateware:
        toolchains.run(board, hasattr(builder.soc, "sdram"), gateware, name)
        for memory in ("sram", "flash"):
            loader_record.write(Path(builder.get_bitstream_filename(memory)), contents.key)
    print(builder.get_bitstream_filename() if builder.compile_gateware else gateware)


def _build_simulator(argv: list[str]) -> int:
    parser = _parser()
    parser.add_argument("--build", action="store_true", help="also write the Verilog and the firmware out")
    parser.add_argument("--load", action="store_true", help="open the console, which is the default")
    parser.add_argument("--pty", action="store_true", help="offer the console on a pseudo-terminal")
    waveform.add_argument(parser)
    builder_args(parser)
    profiles.add_arguments(parser)
    for word in argv:
        if (flag := word.partition("=")[0]) in ("--flash", "--variant", "--sys-clk-freq", "--programmer"):
            raise UsageError(f"{flag} is for a board; the simulator has no FPGA, and counts in cycles")
    args = parser.parse_args(argv)
    guard = _guard(args)
    if args.with_dram:
        raise UsageError("the simulator has no DRAM; try --with-bios")
    contents = _contents(args)
    runs = parser.builder_argdict["compile_gateware"]
    if args.with_bios and runs and not args.pty:
        raise UsageError("the simulator's BIOS is for litex_term; add --pty")
    if args.image and not contents.key:
        raise UsageError("--image is for the loader; add --boot-key")
    if contents.key and contents.folder and runs and not args.build:
        raise UsageError(
            "the loader runs only an image; sign the firmware with `litepqc image`, and give --image"
        )
    image = boot.any_image(args.image) if args.image else b""

    if args.build or not runs:
        soc = SimSoC(contents.profile, args.with_bios, image if contents.key else None)
        soc.finalize()
        builder = Builder(soc, **parser.builder_argdict)
        guard.refuse_inputs_in(builder.software_dir)
        project.write(
            builder, contents.profile, contents.folder, contents.key, run=False, sim_config=sim_config()
        )
        print(builder.gateware_dir, file=sys.stderr if runs else sys.stdout)
    return _simulate(args, contents, image) if runs else 0


def _simulate(args: argparse.Namespace, contents: _Contents, image: bytes) -> int:
    if not (args.pty or contents.folder or contents.key):
        plain = argparse.ArgumentParser()
        console.add_arguments(plain)
        console.run(plain.parse_args([], args))  # Adds the defaults of the console's own options.
        return 0
    with Simulator(
        contents.profile,
        folder=None if contents.key else contents.folder,
        key=contents.key,
        image=image,
        trace=args.trace,
        bios=args.with_bios,
        pty=args.pty,
    ) as simulator:
        if args.pty:
            print(simulator.port, flush=True)
            print(f"The console is on {simulator.port} until Ctrl-C.", file=sys.stderr)
            simulator.wait()
        return run.join_streams(simulator)


def main(argv: list[str]) -> int:
    first = flags.Parser("litepqc build", add_help=False, allow_abbrev=False)
    _add_choices(first)
    choices = first.parse_known_args(argv)[0]
    if choices.board is None and not {"-h", "--help"} & set(argv):
        first.error(f"choose a --board: sim, {', '.join(BOARDS)}")
    if choices.board == "sim":
        return _build_simulator(argv)
    bios = choices.with_bios or choices.with_dram
    _build_board(BOARDS[choices.board or "arty"], argv, bios, choices.with_dram)
    return 0
