"""Opening a device, and cleaning up after it."""

import math
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from litepqc.host.device import transports
from litepqc.host.device.api import Device, Warn, simulator_errors
from litepqc.host.device.client import Client, DeviceError, LinkError
from litepqc.soc import profiles

_WIPE_RETRIES = 2


def _wipe(client: Client, interrupted: bool, warn: Warn) -> None:
    """Wiping twice does no harm, so unlike any other request it is sent again if the line damages it."""
    try:
        if interrupted:  # A request or its reply may be under way.
            client.synchronise()
        for _ in range(_WIPE_RETRIES):
            with suppress(LinkError):
                client.request("wipe")
                return
            client.synchronise()
        client.request("wipe")
    except DeviceError as error:
        warn(f"the board may still hold the key, so reset it: {error}")


@contextmanager
def attach(client: Client, warn: Warn, on_board: bool) -> Iterator[Device]:
    """The device behind `client`, for as long as the block lasts. Private to LitePQC.

    A board outlives the block, so it is wiped however that ends.
    """
    device = Device(client, warn)
    try:
        yield device
    finally:
        device._close()
        if on_board:
            _wipe(client, sys.exception() is not None, warn)


def _python_warning(text: str) -> None:
    warnings.warn(text, RuntimeWarning, stacklevel=4)  # The line that called the device.


@contextmanager
def connect(
    profile: str | None = None,
    *,
    port: str | os.PathLike[str] | None = None,
    baud: int = transports.BAUD,
    timeout: float | None = None,
    **overrides: object,
) -> Iterator[Device]:
    """A device for a `with` block: the simulator, which is built on first use, or the board on `port`.

    profile, overrides:  The simulator's coprocessor, as for `litepqc.soc.profiles.named`.
    timeout:             How many seconds to wait for a reply: by default 600, or 20 from a board.

    Raises ValueError for settings that make no sense, and DeviceError if the device cannot be reached.
    """
    if timeout is not None and not 0 < timeout < math.inf:
        raise ValueError(f"timeout must be a positive number of seconds, not {timeout!r}")
    if port is None:
        name = "default" if profile is None else profile
        transport = transports.simulator(profiles.named(name, **overrides), timeout)
    elif given := [*["profile"] * (profile is not None), *overrides]:
        raise ValueError(f"{given[0]} is for the simulator; a board runs what was loaded into it")
    elif not baud > 0:
        raise ValueError(f"baud must be positive, not {baud!r}")
    else:
        transport = transports.board(os.fspath(port), baud, timeout)
    with ExitStack() as stack:
        with simulator_errors():
            client = stack.enter_context(transport)
        yield stack.enter_context(attach(client, _python_warning, on_board=port is not None))
