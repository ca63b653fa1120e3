"""Turning the bytes of a user's file into text, and text into the bytes that it spells."""

import base64
import json
import re

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)")


def encoding(start: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, told by a file's first four bytes."""
    return json.detect_encoding(start)


def decode(data: bytes) -> str:
    return data.decode(encoding(data), "replace")


def is_legible(text: str) -> bool:
    """Whether it all decoded to spaces and printable characters, as a key's worth of random bytes never does."""
    return "\ufffd" not in text and "".join(text.split()).isprintable()


def is_plain(data: bytes | bytearray) -> bool:
    """Whether a terminal would only show this: it is UTF-8, with no control character but tabs and line ends."""
    try:
        return not _CONTROL.search(data.decode())
    except UnicodeDecodeError:
        return False


def from_hex(text: str) -> bytes | None:
    try:
        return bytes.fromhex("".join(text.split()))
    except ValueError:
        return None


def from_base64(text: str) -> bytes | None:
    try:
        return base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        return None
