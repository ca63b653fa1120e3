"""The two ways to a console. Each gives a client, and closes what it opened however the work ends."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from litepqc.host.device.client import CTRL_C, Client, LinkError
from litepqc.host.device.port import SerialPort
from litepqc.soc.profiles import Profile
from litepqc.soc.sim import Simulator

BAUD = 115200
PORT_TIMEOUT = 20
SIMULATOR_TIMEOUT = 600


@contextmanager
def simulator(profile: Profile, timeout: float | None = None, trace: Path | None = None) -> Iterator[Client]:
    with Simulator(profile, trace=trace) as running:
        yield Client(running, timeout or SIMULATOR_TIMEOUT, "the simulator")


@contextmanager
def board(port: str, baud: int = BAUD, timeout: float | None = None) -> Iterator[Client]:
    timeout = timeout or PORT_TIMEOUT
    with closing(SerialPort(port, baud, timeout)) as link:
        client = Client(link, timeout, port)
        try:
            yield client
        finally:
            with suppress(LinkError):  # Leave no half of a request for whoever opens a terminal next.
                link.write(CTRL_C)
