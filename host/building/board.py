"""`litepqc build` for a board: making its bitstream, and loading or flashing it."""

import argparse
import math
import sys
from pathlib import Path
from typing import Any

from litex.soc.integration.builder import Builder
from litex.soc.integration.soc import SoC

from litepqc.boards import design, fit, loader_record, openxc7, programmers, toolchains, vivado
from litepqc.boards.board import Board
from litepqc.host import flags
from litepqc.host.building import boot_limit, common, litex_flags
from litepqc.host.errors import UsageError, warn
from litepqc.host.keys import boot
from litepqc.soc import profiles
from litepqc.soc.software import firmware, token
from litepqc.soc.system import core_options, project
from litepqc.soc.system.boot.image import BootKey

_CONTENTS = ("--firmware", "--token", "--soc", "--with-storage")
_FOR_THE_LAST_BITSTREAM = {"--board", "--variant", "--toolchain", "--output-dir", "--gateware-dir"}
_FOR_PROGRAMMING = {"--load", "--flash", "--programmer", "--image", "--boot-key", "--min-version"}
_GENERAL = {"--no-compile", "--no-compile-gateware", "--log-filename", "--log-level", "--force"}


def _parser(board: Board, defaults: dict[str, Any]) -> Any:
    parser = common.parser_for(board.platform)
    add = parser.add_target_argument
    add("--flash", action="store_true", help="Write the bitstream to the board's flash.")
    add("--variant", choices=list(board.variants), default=board.default_variant, help="Board variant.")
    add("--sys-clk-freq", type=float, default=board.clock_hz, metavar="HZ", help="System clock frequency.")
    add(
        "--programmer",
        choices=programmers.PROGRAMMERS,
        default=programmers.PROGRAMMERS[0],
        help="Programmer.",
    )
    add(
        "--seed",
        type=flags.positive,
        help="With --toolchain openxc7, the placer's seed. Without it, up to three are tried.",
    )
    profiles.add_arguments(parser)
    # Our SoCCore arguments become the defaults of LiteX's flags. The first two of these have no flag of their name,
    # and the RAM's size is left unset so that litepqc.yml can give it.
    flagless = ("with_timer", "integrated_main_ram_init", "integrated_main_ram_size")
    with_flags = {name: value for name, value in defaults.items() if name not in flagless}
    parser.set_defaults(**with_flags, no_timer=not defaults["with_timer"], no_ident_version=True)
    return parser


def _check_flags_without_a_build(args: argparse.Namespace) -> None:
    """LiteX's users repeat a build's flags with --load, so only those that ask for other contents are refused."""
    needs_a_build = _CONTENTS if args.image else (*_CONTENTS, "--boot-key")
    flags.refuse(args, needs_a_build, "goes into the bitstream; add --build")
    if unused := sorted(set(args.given) - _FOR_THE_LAST_BITSTREAM - _FOR_PROGRAMMING - _GENERAL):
        warn(f"without --build the board gets the last bitstream, whatever {' and '.join(unused)} may say")


def _check_flags(args: argparse.Namespace, board: Board) -> None:
    if not (args.build or args.load or args.flash):
        raise UsageError("nothing to do: give --build, --load or --flash")
    if not args.build:
        _check_flags_without_a_build(args)
    if not (args.load or args.flash):
        flags.refuse(args, ["--programmer"], "is for giving the bitstream to a board; add --load or --flash")
    if args.image and not args.flash:
        raise UsageError("--image goes into the board's flash; add --flash, or send it with litex_term")
    if args.image and args.build and not args.boot_key:
        raise UsageError("--image is for the loader; add --boot-key")
    skips_bitstream = args.no_compile or args.no_compile_gateware
    if args.build and skips_bitstream and (args.load or args.flash) and not args.image:
        raise UsageError(
            "this build makes no bitstream, so the board would get an older one; leave out --no-compile-gateware"
            " and --no-compile, or leave out --build to load the last bitstream"
        )
    if not 0 < args.sys_clk_freq < math.inf:
        raise UsageError(
            f"--sys-clk-freq must be a positive number of hertz, such as {board.clock_hz / 1e6:g}e6"
        )
    if args.toolchain == openxc7.NAME:
        for_vivado = [flag for flag in args.given if flag.startswith("--vivado-")]
        flags.refuse(args, for_vivado, f"is for Vivado, which --toolchain {openxc7.NAME} does not run")
    else:
        flags.refuse(args, ["--seed"], f"is for --build with --toolchain {openxc7.NAME}")
    if skips_bitstream:
        flags.refuse(args, ["--seed"], "is for placing and routing, which this build leaves out")


def _check_ram(contents: common.Contents) -> None:
    """Refuse a RAM that is too small for the console. For a user's firmware, the linker checks that."""
    if not contents.folder and contents.settings.ram_bytes < firmware.RAM_BYTES:
        raise UsageError(f"the console needs --integrated-main-ram-size {firmware.RAM_BYTES:#x} or more")


def _token_baud(args: argparse.Namespace, board: Board) -> int:
    """The rate that --uart-baudrate gives, or else the highest at which a token works."""
    if args.uart_name != "serial" or args.uart_fifo_depth < token.FIFO_DEPTH:
        raise UsageError(f"--token needs the serial port, with a FIFO of at least {token.FIFO_DEPTH} bytes")
    rates = token.baud_rates(args.sys_clk_freq, board.fastest_baud)
    if not rates:
        raise UsageError("--sys-clk-freq is too low for a token's serial line")
    if "--uart-baudrate" not in args.given:
        return rates[0]
    if args.uart_baudrate not in rates:
        raise UsageError(f"--uart-baudrate must be {' or '.join(map(str, rates))} for this token")
    return args.uart_baudrate


def main(board: Board, argv: list[str], bios: bool, dram: bool) -> None:
    parser = _parser(board, core_options(bios, dram))
    if any(word.partition("=")[0] == "--storage" for word in argv):
        raise UsageError("--storage is for the simulator; a board has its own flash, so use --with-storage")
    args = parser.parse_args(argv)
    _check_flags(args, board)
    litex_flags.check_soc(parser, args)
    toolchain_options = litex_flags.toolchain_options(parser)
    contents = common.contents_from(parser, args)
    guard = common.guard_for(args, contents)
    _check_ram(contents)

    image = boot.sound_image(args.image, contents.key) if args.image else b""
    if args.build and image:
        boot_limit.check_image(contents, args.image, image)
    if args.build:
        options = core_options(bios, dram, contents.settings.ram_bytes) | parser.soc_argdict
        soc = _make_soc(board, args, contents, options)
    else:  # The builder needs only the platform to name the last bitstream.
        soc = SoC(board.platform(), board.clock_hz)
    builder = Builder(soc, **parser.builder_argdict)

    # Report a missing tool before any long step.
    if args.build and builder.compile_software:
        firmware.compiler()
    if args.build and builder.compile_gateware:
        toolchains.require(board, args.toolchain)
    if args.load or args.flash:
        programmers.require(args.programmer, board)

    if args.build:
        guard.refuse_inputs_in(builder.software_dir)
        _make_bitstream(board, args, builder, contents, toolchain_options)
    memories = [memory for wanted, memory in ((args.load, "sram"), (args.flash, "flash")) if wanted]
    bitstreams = {memory: builder.get_bitstream_filename(memory) for memory in memories}
    if contents.key or image:
        _check_loaders(set(bitstreams.values()), contents.key)
    for memory, bitstream in bitstreams.items():
        programmers.program(args.programmer, board, args.variant, bitstream, memory == "flash", image)


def _make_soc(
    board: Board, args: argparse.Namespace, contents: common.Contents, options: dict[str, Any]
) -> Any:
    """The finalized SoC, which the toolchain can build and the part can hold."""
    if args.token:
        options["uart_baudrate"] = _token_baud(args, board)
    open_tools = args.toolchain == openxc7.NAME
    if open_tools:
        openxc7.check_options(board, args.with_dram)
    soc = design.make_soc(
        board,
        args.variant,
        contents.profile,
        bool(contents.key),
        contents.settings,
        toolchain=board.toolchain if open_tools else args.toolchain,  # openxc7 reads Vivado's project.
        sys_clk_freq=args.sys_clk_freq,
        **options,
    )
    if open_tools:
        openxc7.check_soc(soc)
    fit.ensure(soc, board, args.variant, may_split=not open_tools)
    return soc


def _check_loaders(bitstreams: set[str], key: BootKey | None) -> None:
    """Refuse a bitstream whose loader has other settings, and warn if they are unknown.

    An old bitstream would go on running what a new key or a higher --min-version is meant to stop.
    """
    for bitstream in map(Path, sorted(bitstreams)):
        if not loader_record.confirms(bitstream, key) and bitstream.exists():
            print(
                f"warning: this command did not build {bitstream}, so its loader is unknown", file=sys.stderr
            )


def _make_bitstream(
    board: Board,
    args: argparse.Namespace,
    builder: Any,
    contents: common.Contents,
    options: dict[str, Any],
) -> None:
    """Write the project, run it unless the user said not to, and print where the result is."""
    if board.toolchain == "trellis":  # By default LiteX lets nextpnr miss the clock.
        options |= {"timingstrict": True}
    project.write(
        builder, contents.profile, contents.folder, contents.key, contents.settings, run=False, **options
    )
    boot_limit.check_firmware(contents, builder)
    gateware, name = Path(builder.gateware_dir), builder.soc.get_build_name()
    if board.toolchain == "vivado":
        vivado.read_settings_when_run(gateware / f"build_{name}.sh")
    if not builder.compile_gateware:
        print(gateware)
        return

    with toolchains.no_bitstream_on_failure(gateware, name):
        if args.toolchain == openxc7.NAME:
            openxc7.run(board, args.variant, contents.profile, builder, args.seed)
        else:
            toolchains.run_script(board, builder.soc, gateware, name)
        if hasattr(builder.soc, "flash_guard"):
            programmers.check_room(board, builder.get_bitstream_filename("flash"))
        for memory in ("sram", "flash"):
            loader_record.write(Path(builder.get_bitstream_filename(memory)), contents.key)
    print(builder.get_bitstream_filename())
