"""The number and checksum around a request and its reply; see docs/console.md."""

import re
import zlib
from dataclasses import dataclass

START = b"\x02"

_REPLY = re.compile(
    rb"\x02(?P<covered>(?P<lines>[^\x02]*)next=(?P<next>[0-9a-f]{8})) \*(?P<crc>[0-9a-f]{8})\r\n"
)


@dataclass(frozen=True)
class Answer:
    """A reply that passed its checksum."""

    lines: list[str]
    next_number: int

    @property
    def refused(self) -> bool:
        """Whether the console turned the frame down, and never looked at the request in it."""
        return any(line.startswith(("error checksum:", "error sequence:")) for line in self.lines)


@dataclass(frozen=True)
class Frame:
    """A request, with the number that the console expects next."""

    number: int
    request: bytes

    @property
    def _covered(self) -> bytes:
        return b"%08x %s" % (self.number, self.request)

    def encode(self) -> bytes:
        return b"%s%s *%08x\n" % (START, self._covered, zlib.crc32(self._covered))

    def answer(self, heard: bytes) -> Answer | None:
        """The reply to this request, if `heard` holds it undamaged. Its CRC continues from the request's."""
        for reply in _REPLY.finditer(heard):
            if zlib.crc32(self._covered + reply["covered"]) == int(reply["crc"], 16):
                lines = reply["lines"].decode(errors="replace").split("\r\n")[:-1]
                return Answer(lines, int(reply["next"], 16))
        return None

    def not_understood(self, heard: bytes) -> bool:
        """Whether the console took the frame's start for a command, as one that knows no frames does."""
        return b"unknown command '?%08x'" % self.number in heard
