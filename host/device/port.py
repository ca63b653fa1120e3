"""A board's serial port."""

import errno
import termios
from collections.abc import Iterator
from contextlib import contextmanager

import serial

from litepqc.host.device.client import LinkError

_ADVICE = {
    errno.ENOENT: "there is no such device; check that the board is plugged in",
    errno.EACCES: "permission denied; join the group that owns it (often dialout) and log in again",
    errno.EBUSY: "it is busy; close the other program that has it open",
    errno.EAGAIN: "it is busy; close the other program that has it open",
    errno.EISDIR: "it is not a serial port",
    None: "it is not a serial port",
}


class SerialPort:
    """A link to the console. Every fault of the port becomes a `LinkError` that names it."""

    def __init__(self, device: str, baud: int, timeout: float) -> None:
        self._device = device
        try:
            self._serial = serial.Serial(device, baud, exclusive=True, write_timeout=timeout)
        except (OSError, ValueError) as error:
            advice = _ADVICE.get(error.errno) if isinstance(error, OSError) else None
            raise LinkError(f"cannot open {device}: {advice or error}") from None

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except serial.SerialTimeoutException:
            raise LinkError(f"{self._device} has stopped taking input") from None
        except (OSError, termios.error):
            raise LinkError(
                f"lost {self._device}: it was unplugged, or another program is reading it"
            ) from None

    def write(self, data: bytes) -> None:
        with self._reporting():
            for start in range(0, len(data), 1024):  # In pieces, since the time-out is for each write.
                self._serial.write(data[start : start + 1024])

    def read(self, timeout: float) -> bytes:
        with self._reporting():
            self._serial.timeout = timeout
            return self._serial.read(self._serial.in_waiting or 1)

    def close(self) -> None:
        self._serial.close()
