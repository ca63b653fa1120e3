"""Helpers for the tests of the C library."""

import random

import pytest

from litepqc.model.formats.codings import pack, unpack
from litepqc.soc.software.codegen.contents import Contents
from sw_tests.support.firmware.library import RefusedError

CPU_BUILD = Contents.of(None).cpu
KEY_OFFSET, CIPHERTEXT_OFFSET = 1600, 4800


def over(sets):
    return pytest.mark.parametrize("s", sets, ids=lambda s: s.name)


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.full)


def refused(name):
    return pytest.raises(RefusedError, match=f"^{name}$")


def with_field(data, bits, index, value):
    """`data` with one packed coefficient replaced."""
    start = index // 8 * bits
    fields = unpack(data[start : start + bits], bits)
    fields[index % 8] = value
    return data[:start] + pack(fields, bits) + data[start + bits :]


def round_trip(library, s, number):
    """Runs a set's three operations on seeded inputs, and checks each against the model."""
    rng = random.Random(number)
    seed, coins = rng.randbytes(s.seed_bytes), rng.randbytes(32)
    pk, sk = s.keygen(seed)
    assert library.keygen(s, seed) == (pk, sk)
    if not s.is_kem:
        msg = rng.randbytes(s.msg_bytes)
        ct = s.encrypt(pk, msg, coins)
        assert library.encrypt(s, pk, msg, coins) == ct
        assert library.decrypt(s, sk, ct) == s.decrypt(sk, ct)
    else:
        ct, ss = s.encaps(pk, coins)
        assert library.encaps(s, pk, coins) == (ct, ss)
        assert library.decaps(s, sk, ct) == ss
        spoilt = ct[:-1] + bytes([ct[-1] ^ 0x80])
        assert library.decaps(s, sk, spoilt) == s.decaps(sk, spoilt) != ss


def calls_in_place(s, path, scratch, number):
    """A set's three calls on seeded secrets, each as its name and arguments, with the buffers on the SoC."""
    rng = random.Random(number)
    pk, sk, ct, out = (scratch + offset for offset in (0, KEY_OFFSET, CIPHERTEXT_OFFSET, 6600))
    seed, coins = rng.randbytes(s.seed_bytes), rng.randbytes(32)
    if not s.is_kem:
        return [
            ("pqc_rlwe_keygen_derand", s.id, path, pk, sk, seed),
            ("pqc_rlwe_encrypt_derand", s.id, path, ct, pk, rng.randbytes(s.msg_bytes), coins),
            ("pqc_rlwe_decrypt", s.id, path, out, sk, ct),
        ]
    return [
        ("pqc_kem_keygen_derand", s.id, path, pk, sk, seed),
        ("pqc_kem_encaps_derand", s.id, path, ct, out, pk, coins),
        ("pqc_kem_decaps", s.id, path, out, sk, ct),
    ]
