"""R-LWE sets of the user's own, on the CPU path as built for the host, against the model."""

import random

import pytest

from litepqc.model.formats.codings import words
from litepqc.model.schemes import rlwe
from litepqc.model.sets import SETS
from sw_tests.firmware.support import refused, round_trip, slow, with_field
from sw_tests.support.custom_sets import random_custom_set
from sw_tests.support.firmware.library import AUTO, CPU, Error, Out
from sw_tests.support.firmware.machines import on_host

FLAGS = ("-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")


# The largest of all; the ends of q and sigma for each n; both sides of 2^14; and a built-in set's ring.
QUICK = ["1024:61441:5", "256:40961:1"]
ENDS = ["256:7681:5", "256:64513:1", "512:12289:1", "512:64513:5", "1024:12289:5", "1024:40961:1"]
EDGES = ["256:15361:2", "256:17921:2"]


@pytest.fixture(
    scope="module", params=[*QUICK, *map(slow, [*ENDS, *EDGES, *map(random_custom_set, range(6))])]
)
def custom(request):
    s = rlwe.custom(request.param)
    with on_host(FLAGS, more=[s]) as library:
        yield s, library


def test_the_ends_are_the_ends():
    assert [(m[0], m[-1]) for m in map(rlwe.custom_moduli, (256, 512, 1024))] == [
        (7681, 64513),
        (12289, 64513),
        (12289, 61441),
    ]


def test_it_agrees_with_the_model_beside_the_built_in_sets(custom):
    s, library = custom
    library.call("pqc_selftest")
    for number in range(3):
        round_trip(library.on(CPU, offset=number), s, number)
    for name in ("rlwe512r", "mlkem512", "lightsaber"):
        round_trip(library, SETS[name], 0)


def test_products_with_the_largest_coefficients(custom):
    s, library = custom
    ring, rng = s.ring, random.Random(0)
    extremes = [rng.choice((0, 1, ring.q - 1)) for _ in range(ring.n)]
    for a in ([ring.q - 1] * ring.n, extremes, [rng.randrange(ring.q) for _ in range(ring.n)]):
        assert library.polymul(ring, a, a, a) == ring.add(ring.mul(a, a), a)
    with refused("RANGE"):
        library.polymul(ring, [ring.q] * ring.n, a)


def test_every_residue_decrypts_to_its_bit(custom):
    """With a key of zero, decryption rounds c2."""
    s, library = custom
    n, q = s.ring.n, s.ring.q
    for start in range(0, q, n):
        c2 = [min(x, q - 1) for x in range(start, start + n)]
        bits = int.from_bytes(library.decrypt(s, bytes(s.sk_bytes), s.packed.encode([0] * n, c2)), "little")
        assert [bits >> i & 1 for i in range(n)] == [q < 4 * x < 3 * q for x in c2]


def test_what_is_out_of_range_is_refused(custom):
    s, library = custom
    n, q, w = s.ring.n, s.ring.q, s.ring.bits
    pk, sk, ct = bytes(s.pk_bytes), bytes(s.sk_bytes), bytes(s.ct_bytes)
    for value in (q, 2**w - 1):
        with refused("KEY"):
            library.encrypt(s, with_field(pk, w, n - 1, value), bytes(s.msg_bytes), bytes(32))
        with refused("CIPHERTEXT"):
            library.decrypt(s, sk, with_field(ct, w, 2 * n - 1, value))
    for value in (32, q - 32, q):
        with refused("KEY"):
            library.decrypt(s, with_field(sk, w, n - 1, value), ct)
    for value in (31, q - 31):
        assert library.decrypt(s, with_field(sk, w, n - 1, value), ct) == bytes(s.msg_bytes)


def test_a_program_has_all_the_slots_that_it_is_told_of(custom):
    s, library = custom
    ring, coding = s.ring, words(s.ring)
    a = [random.Random(i).randrange(ring.q) for i in range(ring.n)]
    library.call("pqc_poly_begin", ring, CPU)
    last = library.value("pqc_poly_slots") - 1
    assert last >= 2
    library.call("pqc_poly_load", 0, 0, coding.encode(a))
    library.call("pqc_poly_mul", last, 0, 0)
    assert library.call("pqc_poly_store", Out(coding.size), 0, last) == coding.encode(ring.mul(a, a))
    library.call("pqc_poly_end")


def test_a_build_without_one_has_no_such_set(host):
    assert not host.value("has_set", rlwe.CUSTOM_ID, AUTO)
    assert host.value("pqc_rlwe_keygen", rlwe.CUSTOM_ID, AUTO, None, None) == Error.UNSUPPORTED
