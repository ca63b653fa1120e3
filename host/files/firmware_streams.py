"""A user's firmware on the simulator, with its UART on the standard streams."""

import re
import sys

from litepqc.host import files
from litepqc.host.errors import Failure
from litepqc.soc.sim import Simulator
from litepqc.soc.software import places


def join_streams(simulator: Simulator) -> int:
    """Pass bytes both ways until the firmware ends, and return its status. Ctrl-C tells where it was."""
    try:
        for data in simulator.converse(sys.stdin.fileno()):
            with files.reporting("write", "standard output"):
                files.write_stdout(data)
    except KeyboardInterrupt:
        if place := places.busiest(simulator.firmware, simulator.recent_instructions()):
            print(f"\ninterrupted in {place}", file=sys.stderr)
        raise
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
    place = address and places.locate(simulator.firmware, int(address[1], 16))
    raise Failure(f"{words}, in {place}" if place else words)
