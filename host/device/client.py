"""The host's end of the console protocol; see docs/console.md."""

import os
import re
import time
from dataclasses import dataclass
from typing import Protocol

from litepqc.host.errors import Failure

PROMPT = b"pqc> "
CTRL_C = b"\x03"

_CLOSING = re.compile(
    r"ok( cycles=(?P<cycles>\d+) path=(?P<path>\w+))?|error (?P<code>[\w-]+): (?P<cause>.*)"
)
_PATIENCE = 10
"""A reply may take this many time-outs in all, so that a device that babbles is given up on too."""


class Link(Protocol):
    """Bytes to and from a console. `read` returns what has arrived, or nothing after `timeout` seconds."""

    def write(self, data: bytes) -> None: ...
    def read(self, timeout: float) -> bytes: ...


class DeviceError(Failure):
    """The device refused a request. `code` is the console's word for why, and `cause` says more."""

    def __init__(self, code: str, cause: str) -> None:
        super().__init__(code, cause)
        self.code, self.cause = code, cause

    def __str__(self) -> str:
        return f"error {self.code}: {self.cause}"


class LinkError(DeviceError):
    """The device cannot be reached, has gone, or does not talk sense."""

    def __init__(self, cause: str) -> None:
        super().__init__("connection", cause)
        self.args = (cause,)

    def __str__(self) -> str:
        return self.cause


@dataclass(frozen=True)
class Reply:
    """The answer to a request that succeeded. `reply[name]` is a byte string, and `values[name]` its text."""

    values: dict[str, str]
    cycles: int = 0
    path: str = ""

    def __getitem__(self, name: str) -> bytes:
        try:
            return bytes.fromhex(self.values[name])
        except (KeyError, ValueError):
            raise LinkError(f"the device's reply has no sound {name}=; check the cable") from None

    def sized(self, name: str, size: int) -> bytes:
        """A byte string of known size. A line with no flow control may lose a run of digits."""
        if len(value := self[name]) != size:
            raise LinkError(f"the device's {name}= has {len(value)} bytes, not {size}; check the cable")
        return value

    def items(self, name: str) -> list[str]:
        """A comma-separated list."""
        return [item for item in self.values[name].split(",") if item]


class Client:
    """Sends one request at a time, and gives up when `name` has been silent for `timeout` seconds."""

    def __init__(self, link: Link, timeout: float, name: str = "the device") -> None:
        self.link, self.timeout, self._name = link, timeout, name
        self._in_step = False
        self.synchronise()

    def synchronise(self) -> None:
        """Bring the console to a prompt from any state, turn echo off, and mix in the host's randomness.

        An unknown command is quoted in its error, which marks where stale output ends. It is sent again at
        growing intervals, since a device that is booting or busy may lose it.
        """
        self._in_step = False
        deadline, interval, heard = time.monotonic() + self.timeout, 2.0, b""
        while (now := time.monotonic()) < deadline:
            mark = b"sync" + os.urandom(4).hex().encode()
            self.link.write(CTRL_C + b"echo on=0\n" + mark + b"\n")
            answer = re.compile(rb"ok\r\n%serror [^\n]*'%s'[^\n]*\n%s\Z" % (PROMPT, mark, PROMPT))
            retry, interval = min(now + interval, deadline), 2 * interval
            while (left := retry - time.monotonic()) > 0:
                heard = heard[-256:] + self.link.read(left)
                if answer.search(heard):
                    self._exchange(b"seed data=" + os.urandom(32).hex().encode())
                    self._in_step = True
                    return
        if heard:
            raise LinkError(
                f"{self._name} is not answering as a LitePQC console; check the firmware and baud rate"
            )
        raise LinkError(f"{self._name} is silent after {self.timeout:g} s; check that the design is loaded")

    def _exchange(self, line: bytes) -> list[str]:
        self.link.write(line + b"\n")
        deadline, heard = time.monotonic() + _PATIENCE * self.timeout, bytearray()
        while heard != PROMPT and not heard.endswith(b"\n" + PROMPT):
            data = self.link.read(self.timeout)
            if not data:
                raise LinkError(f"{self._name} stopped answering: nothing came for {self.timeout:g} s")
            if time.monotonic() > deadline:
                raise LinkError(f"{self._name} sent a reply that does not end")
            heard += data
        return heard.decode(errors="replace").split("\r\n")[:-1]

    def send(self, line: bytes) -> list[str]:
        """The lines that answer `line`, the closing one included. A blank line gets none."""
        line = line.rpartition(CTRL_C)[2]  # As the console would, but without its second prompt.
        if not self._in_step:  # The last request was cut short, and its reply would pass for this one's.
            self.synchronise()
        self._in_step = False
        lines = self._exchange(line)
        end = next((i + 1 for i, text in enumerate(lines) if _CLOSING.fullmatch(text)), 0)
        # A prompt before the closing line is that of a new start, which has forgotten the keys.
        if (lines and not end) or any(text.startswith(PROMPT.decode()) for text in lines[:end]):
            raise LinkError(f"{self._name} restarted, or its reply was damaged")
        if end < len(lines):  # A banner follows: it rebooted.
            self.synchronise()
        elif re.search(rb"echo|[\x08\x1b\x7f]", line, re.IGNORECASE):
            self._exchange(b"echo on=0")
        self._in_step = bool(lines) or not line.strip()
        return lines[:end]

    def request(self, command: str, **arguments: bytes | str | int | None) -> Reply:
        """Make a request, leaving out arguments that are None. Raises DeviceError if it is refused."""
        words = [
            f"{name}={value.hex() if isinstance(value, bytes) else value}"
            for name, value in arguments.items()
            if value is not None
        ]
        *lines, last = self.send(" ".join([command, *words]).encode()) or [""]
        closing = _CLOSING.fullmatch(last)
        if not closing:
            raise LinkError(f"{self._name} did not answer {command}")
        if closing["code"]:
            raise DeviceError(closing["code"], closing["cause"])
        values = {name: value for name, equals, value in (line.partition("=") for line in lines) if equals}
        return Reply(values, int(closing["cycles"] or 0), closing["path"] or "")
