"""`litepqc console`: the firmware's console, at a terminal or from a pipe."""

import argparse

from litepqc.host import device, files
from litepqc.host.device import terminal

add_arguments = device.add_arguments


def run(args: argparse.Namespace) -> None:
    files.Guard(args, [files.STREAM])
    with device.connect(args) as client:
        terminal.converse(client)
