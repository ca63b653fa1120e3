"""pqc_hash_begin, _update and _end. A context goes to the rig and back with each call, so it is always a copy."""

import random

import pytest

from litepqc.model.hashes import Hash
from litepqc.model.sets import SETS
from sw_tests.firmware.support import refused, round_trip, slow
from sw_tests.firmware.test_constant_time import under_valgrind
from sw_tests.firmware.test_leftovers import Watcher
from sw_tests.support.firmware.library import CPU, HW, In, Out, secret

SECRET_BYTES, CONTEXT_BYTES = 368, 372
RAM, UNMAPPED = 0x4000_0000, 0x2000_0000


def begin(library, function):
    return library.call("pqc_hash_begin", Out(CONTEXT_BYTES), function, library.path)


def update(library, context, piece):
    sent = In(context, head=SECRET_BYTES, echo=True)
    return library.call("pqc_hash_update", sent, secret(piece) if piece else None, len(piece))


def end(library, context, size):
    left, digest = library.call("pqc_hash_end", In(context, head=SECRET_BYTES, echo=True), Out(size), size)
    assert not any(left)
    return digest


def check(library, function, lengths):
    """Hashes pieces of these lengths, each at another alignment."""
    rng = random.Random(str(lengths))
    pieces = [rng.randbytes(length) for length in lengths]
    context = begin(library, function)
    for piece in pieces:
        context = update(library.on(library.path, offset=rng.randrange(8)), context, piece)
    size = rng.randint(1, 400) if function.is_extendable else int(function.name[-3:]) // 8
    assert end(library, context, size) == function.digest(b"".join(pieces), size), lengths


def edges(rate):
    return [[], [0], [rate - 1], [rate], [rate - 1, 1, 0, rate], [5, 3 * rate - 5, 2], [1, rate, rate - 2, 3]]


@pytest.mark.parametrize("function", Hash)
def test_every_cut_of_two_blocks(host, function):
    total = 2 * function.rate + 1
    for lengths in [*edges(function.rate), *([first, total - first] for first in range(total + 1))]:
        check(host, function, lengths)


def test_pieces_beyond_one_command(host):
    for length in (32768, 32769, 65536, 100_003):
        check(host, Hash.SHAKE256, [7, length, 200])


@pytest.mark.parametrize(
    ("profile", "overrides", "path"),
    [
        ("default", {}, HW),
        slow("default", {}, CPU),
        slow("fast", {}, HW),
        slow("mlkem", {"dma": False}, HW),
        slow("compact", {}, CPU),
    ],
    ids=str,
)
@pytest.mark.parametrize("function", Hash)
def test_on_the_soc(soc, full, profile, overrides, path, function):
    rng = random.Random(function)
    drawn = [[rng.randrange(2 * function.rate) for _ in range(6)] for _ in range(4 if full else 1)]
    for lengths in [*edges(function.rate), *drawn]:
        check(soc(profile, **overrides).on(path), function, lengths)


def test_a_piece_longer_than_one_command_on_the_coprocessor(soc):
    """The piece is the firmware's own code and constants."""
    library = soc().on(HW)
    piece = (library.link.simulator.firmware / "firmware.bin").read_bytes()[1 : 32768 + 300]
    context = update(library, begin(library, Hash.SHA3_256), b"abc")
    context = library.call("pqc_hash_update", In(context, echo=True), RAM + 1, len(piece))
    assert end(library, context, 32) == Hash.SHA3_256.digest(b"abc" + piece, 32)


def test_other_calls_and_other_hashes_may_come_between(soc):
    hardware, cpu, data = soc().on(HW), soc().on(CPU), random.Random(1).randbytes(200)
    first = update(hardware, begin(hardware, Hash.SHAKE128), data)
    second = update(hardware, begin(hardware, Hash.SHA3_512), data)
    third = update(cpu, begin(cpu, Hash.SHA3_256), data)
    round_trip(hardware, SETS["rlwe256"], 0)
    hardware.call("pqc_wipe")
    assert end(cpu, update(cpu, third, data), 32) == Hash.SHA3_256.digest(2 * data, 32)
    assert end(hardware, update(hardware, first, data), 9) == Hash.SHAKE128.digest(2 * data, 9)
    assert end(hardware, second, 64) == Hash.SHA3_512.digest(data, 64)


def test_bad_requests(host):
    for library, function in ((host, 4), (host.on(HW), Hash.SHA3_256), (host.on(3), Hash.SHA3_256)):
        with refused("UNSUPPORTED"):
            begin(library, function)
    for function, size in ((Hash.SHA3_256, 64), (Hash.SHA3_512, 32), (Hash.SHAKE128, 0)):
        with refused("LENGTH"):
            end(host, begin(host, function), size)


@pytest.mark.parametrize(
    "fields",
    [(0, 0, 0, 0), (4, CPU, 0, 0), (0, HW, 0, 0), (0, 3, 0, 0), (Hash.SHA3_512, CPU, 0, 72)],
    ids=str,
)
def test_a_context_that_is_not_open(host, fields):
    context = bytes(SECRET_BYTES) + bytes(fields)
    with refused("USAGE"):
        update(host, context, b"more")
    with refused("USAGE"):
        end(host, context, 64)


def test_a_piece_that_was_refused_leaves_no_hash_to_end(soc):
    """`call` checks that the context comes back as zeros, which are not open."""
    library = soc().on(HW)
    context = update(library, begin(library, Hash.SHA3_256), b"abc")
    with refused("HARDWARE"):
        library.call("pqc_hash_update", In(context, echo=True), UNMAPPED, 1000)
    library.call("pqc_poly_begin", SETS["rlwe256"].ring, HW)
    try:
        with refused("BUSY"):
            update(library, context, b"d")
        with refused("BUSY"):
            end(library, context, 32)
    finally:
        library.call("pqc_poly_end")
    assert end(library, context, 32) == Hash.SHA3_256.digest(b"abc", 32)


def test_valgrind_finds_no_use_of_the_data():
    with under_valgrind("-Os") as library:
        check(library, Hash.SHAKE256, [5, 300, 1])


@pytest.mark.parametrize("path", [HW, CPU])
def test_nothing_of_the_data_stays_outside_the_context(soc, path):
    watcher = Watcher(soc())
    at = watcher.library.value("scratch_address")

    def traces(byte):
        watcher.library.call("pqc_hash_begin", at, Hash.SHAKE256, path)
        return watcher.after("pqc_hash_update", at, byte * 200, 200), watcher.after(
            "pqc_hash_end", at, at + 512, 32
        )

    assert traces(b"a") == traces(b"b")
