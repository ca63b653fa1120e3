"""A short conversation with the console, which has run its self-test by the time that it prompts."""

import hashlib
import re

from sw_tests.bitstream.simulation import converse

PROMPT = "pqc> "
_REQUEST = "hash alg=shake128 data=5a len=4"
_DIGEST = hashlib.shake_128(b"\x5a").hexdigest(4)
_MOST_CYCLES = 8_000_000


def boot(design):
    return converse(design, [("", PROMPT)], _MOST_CYCLES)


def ask(design):
    return converse(design, [("", PROMPT), (f"{_REQUEST}\n", PROMPT)], _MOST_CYCLES)


def is_right(heard, profile):
    """Whether `ask` heard the right answer. A failed self-test or entropy source would add a line to the banner."""
    banner = rf"\r\nLitePQC \S+, profile {profile}\. Type help for the requests\.\r\n"
    return re.fullmatch(rf"{banner}{PROMPT}{_REQUEST}\r\ndigest={_DIGEST}\r\nok .*\r\n{PROMPT}", heard)
