"""`litepqc build --board sim`."""

import argparse
import sys

from litex.soc.integration.builder import Builder, builder_args

from litepqc.host import files, flags
from litepqc.host.building import boot_limit, common
from litepqc.host.device import terminal, waveform
from litepqc.host.device.client import Client
from litepqc.host.device.transports import SIMULATOR_TIMEOUT
from litepqc.host.errors import UsageError
from litepqc.host.files import firmware_folder
from litepqc.host.files.firmware_streams import join_streams
from litepqc.host.keys import boot
from litepqc.soc import profiles
from litepqc.soc.sim import Simulator
from litepqc.soc.sim.design import SimSoC, sim_config
from litepqc.soc.system import project

_FOR_A_BOARD = ("--flash", "--variant", "--sys-clk-freq", "--programmer", "--toolchain", "--seed")


def main(argv: list[str]) -> int:
    parser = common.parser_for()
    parser.add_argument("--build", action="store_true", help="also write the Verilog and the firmware out")
    parser.add_argument("--load", action="store_true", help="open the console, which is the default")
    parser.add_argument("--pty", action="store_true", help="offer the console on a pseudo-terminal")
    firmware_folder.add_storage_argument(parser)
    waveform.add_argument(parser)
    builder_args(parser)
    profiles.add_arguments(parser)
    for word in argv:
        if (flag := word.partition("=")[0]) in _FOR_A_BOARD:
            raise UsageError(f"{flag} is for a board; the simulator has no FPGA, and counts in cycles")
    args = parser.parse_args(argv)
    if args.with_dram:
        raise UsageError("the simulator has no DRAM; try --with-bios")
    contents = common.contents_from(parser, args)
    guard = common.guard_for(args, contents)
    runs = parser.builder_argdict["compile_gateware"]  # With --no-compile-gateware, only write the files.
    if args.with_bios and runs and not args.pty:
        raise UsageError("the simulator's BIOS is for litex_term; add --pty")
    if args.storage and not runs:
        raise UsageError(
            "--storage is for a simulator that runs; to write the files only, use --with-storage"
        )
    if not runs:
        reason = "is for a simulator that runs, and this build only writes files"
        flags.refuse(args, ["--load", "--pty", "--trace", "--image"], reason)
    if args.image and not contents.key:
        raise UsageError("--image is for the loader; add --boot-key")
    if contents.key and contents.folder and runs and not args.build:
        raise UsageError(
            "the loader runs only an image; sign the firmware with `litepqc image`, and give --image"
        )
    if args.token and runs and not (args.pty and args.storage):
        raise UsageError("a simulated token needs --storage FILE for its keys, and --pty for its clients")
    image = boot.any_image(args.image) if args.image else b""

    if args.build or not runs:
        soc = SimSoC(contents.profile, args.with_bios, bool(contents.key), contents.settings)
        soc.finalize()
        builder = Builder(soc, **parser.builder_argdict)
        guard.refuse_inputs_in(builder.software_dir)
        project.write(
            builder,
            contents.profile,
            contents.folder,
            contents.key,
            contents.settings,
            run=False,
            sim_config=sim_config(soc),
        )
        boot_limit.check_firmware(contents, builder)
        print(builder.gateware_dir, file=sys.stderr if runs else sys.stdout)
    return _simulate(args, contents, image) if runs else 0


def _simulate(args: argparse.Namespace, contents: common.Contents, image: bytes) -> int:
    has_console = not (args.pty or contents.folder or contents.key)
    if has_console:
        files.Guard(args, [files.STREAM])  # Refuses a --trace file that standard input comes from.
    with Simulator(
        contents.profile,
        folder=None if contents.key else contents.folder,
        settings=contents.settings,
        key=contents.key,
        image=image,
        storage=args.storage,
        trace=args.trace,
        bios=args.with_bios,
        pty=args.pty,
    ) as simulator:
        if args.pty:
            print(simulator.port, flush=True)
            name = "token" if args.token else "console"
            print(f"The {name} is on {simulator.port} until Ctrl-C.", file=sys.stderr)
            simulator.wait()
        if has_console:
            terminal.converse(Client(simulator, SIMULATOR_TIMEOUT, "the simulator"))
            return 0
        return join_streams(simulator)
