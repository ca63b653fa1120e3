"""The console as a terminal sees it, byte for byte."""

import hashlib
import random

import pytest

from sw_tests.support import native

OVERRUN = b"\xfe"
EMPTY_DIGEST = b"digest=%s\r\nok cycles=1 path=cpu\r\n" % hashlib.sha3_256().hexdigest().encode()
HASH = b"hash alg=sha3-256 data="


@pytest.fixture
def replies(executable):
    """What follows each prompt, with echo off."""
    return lambda typed: native.transcript(b"echo on=0\n" + typed, executable).split(b"pqc> ")[2:-1]


@pytest.mark.parametrize("ending", [b"\n", b"\r", b"\r\n"])
def test_a_line_is_echoed_and_answered_once(executable, ending):
    assert native.transcript((b"Wipe" + ending) * 2, executable) == b"pqc> Wipe\r\nok\r\n" * 2 + b"pqc> "


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (b"\n \t\r\n", b"\r\npqc>   \r\npqc> "),
        (b"\b\x7fwipx\be\n", b"wipx\b \be\r\nok\r\npqc> "),
        (b"nonsense\x03wipe\n", b"nonsense^C\r\npqc> wipe\r\nok\r\npqc> "),
        (b"\x1b[Awi\x1b[1;5C\x1bOPp\x1b[200~\x1b(B\x1bxe\x1b[\n", b"wipe\r\nok\r\npqc> "),
        ("wipe€\b\n".encode(), "wipe€\b \b\r\nok\r\npqc> ".encode()),
        (b"echo on=0\nwipe\necho\necho on=1\nwipe\n", b"echo on=0\r\nok\r\npqc> ok\r\npqc> on=0\r\nok\r\n"
            b"pqc> ok\r\npqc> wipe\r\nok\r\npqc> "),
    ],
)  # fmt: skip
def test_what_the_screen_shows(executable, typed, shown):
    assert native.transcript(typed, executable) == b"pqc> " + shown


def test_an_escape_sequence_within_hex_adds_no_digits(replies):
    assert replies(HASH + b"\x1b[1A\x1b[15;2D\n") == [EMPTY_DIGEST]


@pytest.mark.parametrize("line", [HASH + b"00" + OVERRUN + b"00", OVERRUN, b"wipe" + OVERRUN + b"x\b"])
def test_an_overrun_spoils_one_request(replies, line):
    spoiled, sound = replies(line + b"\n" + HASH + b"\n")
    assert spoiled.startswith(b"error syntax: bytes were lost")
    assert sound == EMPTY_DIGEST


def test_ctrl_c_clears_an_overrun(replies):
    assert replies(b"ha" + OVERRUN + b"\x03" + HASH + b"\n") == [b"", EMPTY_DIGEST]


def test_the_longest_line_and_one_more(replies):
    longest = HASH.ljust(32768)
    fits, too_long, erased, with_overrun = replies(
        longest + b"\n" + longest + b" \n" + longest + b"xyz\b\b\b\n" + OVERRUN + longest + b" \n"
    )
    assert fits == erased == EMPTY_DIGEST
    assert too_long == with_overrun == b"error too-long: a line may have at most 32768 characters\r\n"


FRAGMENTS = [
    " ",
    "  ",
    "=",
    '"',
    "\\",
    '\\"',
    "\\\\",
    "0",
    "f",
    "A7",
    "g",
    "é",
    "€",
    "hash",
    "keygen",
    " len=9",
]
FRAGMENTS += [' text="a b', " data=12", " pk=ff", " msg=", " a=1 b=2 c=3 sk=4 ct=5 n=6 q=7 ", "x" * 40]
LONG_FRAGMENTS = ["ab" * 4200, ' text="' + "\\" * 4301, "z" * 33000]
KEYGEN = "keygen set=rlwe256 seed=" + "5a" * 32
LINES = [
    "hash alg=shake128 data=00112233445566778899aAbBcCdDeEfF len=7",
    'encrypt text="a \\"é\\" \\\\ b\\n" coins=' + "c3" * 32,
    'encrypt coins=' + "c3" * 32 + ' text="\\\\"',
    'encrypt text="open\\"',
    "hash alg=sha3-512 data=012",
    "hash data=0g alg=sha3-256",
    "hash alg=sha3-256 data=00 data=00",
    "hash alg=sha3-256 data",
]  # fmt: skip


def test_erasing_is_as_if_never_typed(replies):
    rng = random.Random(1)
    plain, edited = [KEYGEN], [KEYGEN]
    for round_ in range(600):
        line, keys = LINES[round_ % len(LINES)], []
        for i in range(len(line) + 1):
            if rng.random() < 0.08:  # Go back some way, type rubbish, erase it, and type the way again.
                back = rng.randint(0, min(i, 20))
                rubbish = "".join(rng.choices(FRAGMENTS, k=rng.randint(1, 5)))
                rubbish += rng.choice(LONG_FRAGMENTS) if rng.random() < 0.01 else ""
                keys += ["\b" * back, rubbish, rng.choice("\b\x7f") * len(rubbish), line[i - back : i]]
            keys.append(line[i : i + 1])
        plain.append(line)
        edited.append("".join(keys))
    expected = replies("\n".join(plain).encode() + b"\n")
    assert [b"error" not in reply for reply in expected[1:9]] == [True] * 3 + [False] * 5
    assert replies("\n".join(edited).encode() + b"\n") == expected


def test_every_byte_is_a_hex_digit_or_is_refused(replies):
    others = [c for c in range(0xFE) if c not in b"\x03\b\t\n\r\x1b \x7f"]
    for c, reply in zip(others, replies(b"".join(HASH + bytes([c, c, 10]) for c in others)), strict=True):
        if c in b"0123456789abcdefABCDEF":
            assert hashlib.sha3_256(bytes.fromhex(chr(c) * 2)).hexdigest().encode() in reply
        else:
            assert reply == b"error syntax: character 1 of data is not a hex digit\r\n"
