"""`litepqc run`: a user's own firmware on the simulator, with its UART on the standard streams."""

import argparse
import re
import sys
from pathlib import Path

from litepqc.host import files
from litepqc.host.device import waveform
from litepqc.host.errors import Failure
from litepqc.soc import profiles
from litepqc.soc.sim import Simulator
from litepqc.soc.software import application


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="holds the firmware's C files")
    waveform.add_argument(parser)
    profiles.add_arguments(parser)


def join_streams(simulator: Simulator) -> int:
    """Pass bytes both ways until the firmware ends, and return its status."""
    for data in simulator.converse(sys.stdin.fileno()):
        with files.reporting("write", "standard output"):
            files.write_stdout(data)
    words = simulator.last_words()
    if not words:
        raise Failure("the firmware waits for input, and standard input has ended")
    if status := re.fullmatch(r"exit: status (-?\d+)", words):
        return int(status[1]) & 0xFF
    if words.startswith("boot: "):
        raise Failure(
            "the loader refused the image, as it says above; with --pty it takes one from litex_term"
        )
    address = re.search(r" at (0x\w+)$", words)
    place = address and application.locate(simulator.firmware, int(address[1], 16))
    raise Failure(f"{words}, in {place}" if place else words)


def run(args: argparse.Namespace) -> int:
    files.Guard(args, [files.STREAM, *application.sources(args.folder)], [files.Output(files.STREAM)])
    with Simulator(profiles.from_arguments(args), folder=args.folder, trace=args.trace) as simulator:
        return join_streams(simulator)
