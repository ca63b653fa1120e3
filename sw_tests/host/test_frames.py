"""The console's side of a checked request. Frames are made here as docs/console.md describes them."""

import hashlib
import random
import re
import zlib

import pytest

from sw_tests.support import native
from sw_tests.support.native.noise import converse

CTRL_C, ESC, OVERRUN = b"\x03", b"\x1b", b"\xfe"


def frame(number, request):
    covered = b"%08x %s" % (number, request)
    return b"\x02%s *%08x\n" % (covered, zlib.crc32(covered))


def framed_reply(number, request, reply, following):
    covered = reply + b"next=%08x" % following
    return b"\x02%s *%08x\r\npqc> " % (covered, zlib.crc32(b"%08x %s" % (number, request) + covered))


@pytest.fixture
def say(executable):
    with native.Process(executable) as process:
        converse(process, b"")
        yield lambda data: converse(process, data)


def test_the_manuals_example(say):
    manual = (native.HERE.parents[2] / "docs/console.md").read_text()
    request, reply = re.search(r"(?s)```\n<STX>([^\n]*\n)```.*?```\n<STX>(.*?)\n```", manual).groups()
    assert say(b"\x02" + request.encode()) == b"\x02" + reply.replace("\n", "\r\n").encode() + b" "


def test_a_frame_is_not_echoed_and_leaves_plain_lines_as_they_were(say):
    assert say(frame(0, b"wipe")) == framed_reply(0, b"wipe", b"ok\r\n", 1)
    assert say(b"wipe\n") == b"wipe\r\nok\r\npqc> "
    assert say(frame(2, b"")) == framed_reply(2, b"", b"", 3)


def test_the_crc_is_zlibs_for_every_byte(say):
    for number, byte in enumerate(set(range(0xFE)) - set(b"\x03\r\n")):
        assert b"next=%08x" % (number + 1) in say(frame(number, bytes([byte])))
    data = random.Random(1).randbytes(4096)
    request = b"hash alg=shake128 len=4096 data=" + data.hex().encode()
    reply = b"digest=%s\r\nok cycles=1 path=cpu\r\n" % hashlib.shake_128(data).hexdigest(4096).encode()
    assert say(frame(number + 1, request)) == framed_reply(number + 1, request, reply, number + 2)


@pytest.mark.parametrize(
    "line",
    [
        b"\b\bwipx\be",
        b"wipe\x1b[",
        b'encrypt text="open',
        b"wipe *00000000",
        b"wipe".ljust(32768),
        b"x" * 32769,
    ],
    ids=lambda line: ascii(line[:20]),
)
def test_a_request_means_the_same_in_a_frame(say, line):
    say(b"echo on=0\n")
    plain = say(line + b"\n").removesuffix(b"pqc> ")
    assert say(frame(2, line)) == framed_reply(2, line, plain, 3)


def test_a_repeated_or_stale_request_is_refused(say):
    on, off = frame(0, b"stats on=1"), frame(1, b"stats on=0")
    assert b"\x02ok\r\n" in say(on)
    assert b"\x02error sequence: " in say(on)
    assert b"\x02ok\r\n" in say(off)
    assert b"\x02error sequence: " in say(on)
    assert b"\x02on=0\r\n" in say(frame(2, b"stats"))


def test_what_came_before_a_frame_does_not_change_its_request(say):
    assert say(ESC + frame(0, b"wipe")) == framed_reply(0, b"wipe", b"ok\r\n", 1)
    assert say(OVERRUN + frame(1, b"wipe")).startswith(b"\x02error checksum: ")


def damages(size):
    """Each way to damage a line of `size` bytes at one place, as a span and a function of its bytes."""
    for start in range(size):
        for value in range(0xFF):
            yield start, start + 1, lambda _, value=value: bytes([value])
        for control in b"\x02\x03\b\t\n\r\x1b \x7f":
            yield start, start, lambda _, control=control: bytes([control])
        for end in range(start + 1, size + 1):
            yield start, end, lambda _: b""
            yield start, end, lambda span: 2 * span


@pytest.mark.parametrize("line", [b"wipe", b"stats on=1", b'encrypt text=" wipe "'])
def test_no_damage_at_one_place_gets_a_request_carried_out(say, line):
    """Any byte changed to any other, any control character put in, and any run of bytes lost or repeated."""

    def next_number(heard):
        return int(re.findall(rb"next=(\w{8})", heard)[-1], 16)

    ask_for_the_number = CTRL_C + frame(0xFFFFFFFF, b"")
    say(b"keygen set=rlwe256\n")
    number = next_number(say(ask_for_the_number))
    for start, end, change in damages(len(frame(0, line))):
        sound = frame(number, line)
        sent = sound[:start] + change(sound[start:end]) + sound[end:]
        if sound in sent.replace(b"\r", b"\n"):  # The frame itself is whole.
            continue
        heard = say(sent + ask_for_the_number)
        assert not re.search(rb"ok( |\r)", heard), sent
        number = next_number(heard)
    assert b"on=0" in say(b"stats\n")
    assert b"ct=" in say(b"encrypt text=a\n"), "the key was wiped"
    assert re.search(rb"ok( |\r)", say(frame(number + 2, line)))
