"""pqc_polymul and the public polynomial layer, on the host's CPU and on the coprocessor."""

import random
import struct

import pytest

from litepqc.gateware.isa.formats import CodingId, DistributionId
from litepqc.model import ntt
from litepqc.model.formats.codings import words
from litepqc.model.hashes import Hash
from litepqc.model.rings import MLKEM, RLWE256, RLWE512, SABER, Ring
from litepqc.model.sets import SETS
from sw_tests.firmware.support import CPU_BUILD, refused, slow
from sw_tests.support.firmware.library import AUTO, CPU, HW, Error, Out

RINGS = pytest.mark.parametrize("ring", CPU_BUILD.rings, ids=str)


def drawn(ring, rng, limit=None):
    return [rng.randint(-limit, limit) % ring.q if limit else rng.randrange(ring.q) for _ in range(ring.n)]


def store(library, ring, slot, form=None):
    form = form or words(ring)
    return library.call("pqc_poly_store", Out(form.size), CodingId[form.name], slot)


def read(library, ring, slot):
    return words(ring).decode(store(library, ring, slot))


def write(library, ring, slot, a):
    return library.value("pqc_poly_load", slot, CodingId.WORDS, words(ring).encode(a))


@RINGS
def test_products_of_random_and_extreme_operands(host, ring):
    rng, n, q = random.Random(ring.q), ring.n, ring.q
    operands = [
        drawn(ring, rng),
        drawn(ring, rng, 5),
        *([x % q] * n for x in (0, -1, q // 2, 31, 32, -32, -33)),
    ]
    for number, a in enumerate(operands):
        for b in operands:
            assert host.on(CPU, number % 4).polymul(ring, a, b) == ring.mul(a, b)
        assert host.polymul(ring, a, a, operands[0]) == ring.add(ring.mul(a, a), operands[0])


@RINGS
def test_an_operand_out_of_range_is_refused(host, ring):
    zero = [0] * ring.n
    for bad in ([ring.q, *zero[1:]], [*zero[1:], 65535]):
        for operands in ((bad, zero), (zero, bad), (zero, zero, bad)):
            with refused("RANGE"):
                host.polymul(ring, *operands)


@pytest.mark.parametrize("path", [HW, CPU])
@pytest.mark.parametrize("shared", range(3), ids=list("abc"))
def test_a_product_that_fails_keeps_the_operand_that_it_would_replace(soc, path, shared):
    library, form = soc(), words(MLKEM)
    at = library.value("scratch_address")
    library.call("pqc_poly_begin", MLKEM, HW)
    write(library, MLKEM, 0, [7] * 256)
    library.call("pqc_poly_store", at, CodingId.WORDS, 0)
    before = library.value("memory_sum", at, form.size // 4)

    def product(other):
        operands = [at if i == shared else form.encode([other] * 256) for i in range(3)]
        result = library.value("pqc_polymul", MLKEM, path, at, *operands)
        return result, library.value("memory_sum", at, form.size // 4) == before

    assert product(1) == (Error.BUSY, True)
    library.call("pqc_poly_end")
    assert product(MLKEM.q) == (Error.RANGE, True)
    assert product(1) == (0, False)


def test_rings_are_listed_and_others_refused(host):
    listed = [host.raw("get_ring", Out(16), AUTO, i) for i in range(5)]
    assert [Ring(*struct.unpack("<I4xQ", o.outputs[0])) for o in listed if not o.result] == list(
        CPU_BUILD.rings
    )
    assert host.value("get_ring", Out(16), HW, 0) == Error.UNSUPPORTED
    for ring, path in ((Ring(512, 7681), AUTO), (Ring(256, 2**32 + 7681), CPU), (None, CPU), (MLKEM, HW)):
        assert host.value("pqc_polymul", ring, path, Out(512), None, None, None) == Error.UNSUPPORTED
        assert host.value("pqc_poly_begin", ring, path) == Error.UNSUPPORTED


@RINGS
def test_every_coding_of_every_residue(host, ring):
    codings = {CodingId[c.name]: c for c in CPU_BUILD.codings if c.ring == ring}
    for coding in range(len(CodingId) + 1):
        size = codings[coding].size if coding in codings else 0
        assert host.value("pqc_poly_bytes", ring, coding) == size
    host.call("pqc_poly_begin", ring, CPU)
    for start in range(0, ring.q, ring.n):
        a = [(start + i) % ring.q for i in range(ring.n)]
        write(host, ring, 0, a)
        for coding, form in codings.items():
            assert store(host, ring, 0, form) == form.encode(a)
            if not form.limit:
                host.call("pqc_poly_load", 1, coding, form.encode(a))
                assert read(host, ring, 1) == form.decode(form.encode(a))
    host.call("pqc_poly_end")


@RINGS
def test_every_distribution(host, ring):
    host.call("pqc_poly_begin", ring, CPU)
    for distribution in (d for d in CPU_BUILD.distributions if d.ring == ring):
        for function in (Hash.SHAKE128, Hash.SHAKE256):
            host.call("pqc_poly_sample", 2, DistributionId[distribution.name], function, b"seed!", 5)
            assert read(host, ring, 2) == distribution.sample(function.stream(b"seed!"))
    host.call("pqc_poly_end")


def check_program(library, ring, distribution, transforms):
    """Every kind of step, in the lowest slots and the highest."""
    a = drawn(ring, random.Random(1))
    b = distribution.sample(Hash.SHAKE256.stream(b"abc"))
    library.call("pqc_poly_begin", ring, library.path)
    last = library.value("pqc_poly_slots") - 1
    assert last >= 2
    write(library, ring, 0, a)
    library.call("pqc_poly_sub", 0, 1, 0)  # Slots start as zero.
    library.call("pqc_poly_sample", last, DistributionId[distribution.name], Hash.SHAKE256, b"abc", 3)
    library.call("pqc_poly_mul", 1, 0, last)
    library.call("pqc_poly_sub", 1, 1, 0)
    library.call("pqc_poly_add", 1, 1, last)
    expected = ring.add(ring.sub(a, ring.mul(a, b)), b)
    if transforms:
        library.call("pqc_poly_ntt", 0, 1)
        assert read(library, ring, 0) == ntt.forward(ring, expected)
        library.call("pqc_poly_ntt", last, last)
        library.call("pqc_poly_pointwise", 0, 0, last)
        library.call("pqc_poly_intt", 1, 0)
        expected = ring.mul(expected, b)
    assert read(library, ring, 1) == expected
    assert (
        library.value("pqc_poly_ntt", 0, 0)
        == library.value("pqc_poly_end")
        == (0 if transforms else Error.UNSUPPORTED)
    )


NOISE = {s.ring: s.noise for s in SETS.values()}


@RINGS
def test_a_program_on_the_cpu(host, ring):
    check_program(host.on(CPU, 1), ring, NOISE[ring], ring != SABER)


@pytest.mark.parametrize(
    ("profile", "ring"),
    [
        ("default", MLKEM),
        ("saber", SABER),
        slow("default", RLWE512),
        slow("compact", RLWE256),
        slow("mdf", RLWE512),
    ],
    ids=str,
)
def test_a_program_on_the_coprocessor(soc, profile, ring):
    check_program(soc(profile).on(HW, 1), ring, NOISE[ring], profile == "default")


def test_a_factor_too_large_for_the_multiplier_fails_the_program(soc):
    library = soc("saber").on(HW)
    library.call("pqc_poly_begin", SABER, HW)
    write(library, SABER, 0, [6] * 256)
    library.raw("pqc_poly_mul", 1, 0, 0)
    assert library.value("pqc_poly_end") == Error.RANGE
    assert library.hash(Hash.SHA3_256, b"", 32) == Hash.SHA3_256.digest(b"", 32)


@pytest.mark.parametrize(
    ("step", "error"),
    [
        (("pqc_poly_add", 7, 0, 0), Error.USAGE),
        (("pqc_poly_add", 0, 0, 2**31), Error.USAGE),
        (("pqc_poly_mul", 1, 0, 1), Error.USAGE),
        (("pqc_poly_mul", 1, 1, 0), Error.USAGE),
        (("pqc_poly_load", 0, CodingId.SMALL31, None), Error.UNSUPPORTED),
        (("pqc_poly_load", 0, 99, None), Error.UNSUPPORTED),
        (("pqc_poly_load", 0, CodingId.PACKED, b"\xff" * 384), Error.RANGE),
        (("pqc_poly_sample", 0, DistributionId.BINOMIAL5, Hash.SHAKE128, None, 0), Error.UNSUPPORTED),
        (("pqc_poly_sample", 0, DistributionId.BINOMIAL2, Hash.SHA3_256, None, 0), Error.UNSUPPORTED),
    ],
)
def test_the_first_error_sticks(host, step, error):
    host.call("pqc_poly_begin", MLKEM, CPU)
    assert host.value(*step) == host.value("pqc_poly_add", 0, 1, 2) == error
    with refused(error.name):
        store(host, MLKEM, 0)
    assert host.value("pqc_poly_end") == error
    assert host.value("pqc_poly_end") == host.value("pqc_poly_add", 0, 0, 0) == Error.USAGE
    assert host.value("pqc_poly_slots") == 0


def test_every_other_call_is_busy_meanwhile(host):
    host.call("pqc_poly_begin", MLKEM, CPU)
    write(host, MLKEM, 0, [1] * 256)
    for name in ("pqc_init", "pqc_wipe", "pqc_selftest"):
        assert host.value(name) == Error.BUSY
    assert host.value("pqc_poly_begin", SABER, CPU) == Error.BUSY
    for call in (
        lambda: host.keygen(SETS["rlwe256"], bytes(32)),
        lambda: host.encaps(SETS["saber"], bytes(992)),
        lambda: host.hash(Hash.SHA3_256, b"", 32),
        lambda: host.polymul(MLKEM, [1] * 256, [1] * 256),
    ):
        with refused("BUSY"):
            call()
    assert read(host, MLKEM, 0) == [1] * 256
    host.call("pqc_poly_end")
