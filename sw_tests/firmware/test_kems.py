"""ML-KEM and Saber in the CPU back end, against the model. sw_tests/system has the public vectors."""

import hashlib
import random
import struct

import pytest

from litepqc.gateware.isa.formats import DistributionId
from litepqc.model.formats.codings import pack
from litepqc.model.hashes import Hash
from litepqc.model.rings import MLKEM
from litepqc.model.schemes.mlkem import MLKEM_SETS, MlkemSet
from litepqc.model.schemes.saber import SABER_SETS
from sw_tests.firmware.support import CPU_BUILD, over, refused, round_trip, with_field
from sw_tests.support.firmware.library import CPU, Out

KEMS = MLKEM_SETS + SABER_SETS


@over(KEMS)
def test_at_every_alignment(host, s):
    for offset in range(4):
        round_trip(host.on(CPU, offset), s, offset)


@over(MLKEM_SETS)
def test_the_modulus_check_sees_every_position(host, s):
    pk, _ = host.keygen(s, bytes(64))
    for i in range(256 * s.rank):
        with refused("KEY"):
            host.encaps(s, with_field(pk, 12, i, (3329, 4095)[i % 2]), bytes(32))
    largest = pack([3328] * 256 * s.rank, 12) + pk[-32:]
    assert host.encaps(s, largest, bytes(32)) == s.encaps(largest, bytes(32))


@over(MLKEM_SETS)
def test_the_hash_check(host, s):
    _, sk = host.keygen(s, bytes(64))
    host.check_sk(s, sk)
    pk_at = s.sk_bytes - s.pk_bytes - 64
    for position in (pk_at, s.sk_bytes - 65, *range(s.sk_bytes - 64, s.sk_bytes - 32)):
        with refused("KEY"):
            host.check_sk(s, with_field(sk, 8, position, sk[position] ^ 1))


@over(MLKEM_SETS)
def test_decapsulation_reduces_the_key_as_the_standard_does(host, s):
    pk, sk = host.keygen(s, bytes(64))
    ct, _ = host.encaps(s, pk, bytes(32))
    for position in (0, 256 * s.rank):  # In s, and in the copy of t.
        odd = with_field(sk, 12, position, 4095)
        assert host.decaps(s, odd, ct) == s.decaps(odd, ct)


@over(SABER_SETS)
def test_a_saber_secret_is_checked_at_every_position(host, s):
    pk, sk = host.keygen(s, bytes(96))
    ct, _ = host.encaps(s, pk, bytes(32))
    limit = s.noise.eta
    for i in range(256 * s.rank):
        with refused("KEY"):
            host.decaps(s, with_field(sk, 13, i, (limit + 1, 8191 - limit, 4096)[i % 3]), ct)
    for value in (limit, 8192 - limit):  # With these the sums of products are the largest that can be.
        extreme = pack([value] * 256 * s.rank, 13) + sk[416 * s.rank :]
        halves = pack([512] * 256 * s.rank, 10) + ct[320 * s.rank :]
        assert host.decaps(s, extreme, halves) == s.decaps(extreme, halves)


def rejection_secret(s, sk, ct):
    if isinstance(s, MlkemSet):
        return hashlib.shake_256(sk[-32:] + ct).digest(32)
    return hashlib.sha3_256(sk[-32:] + hashlib.sha3_256(ct).digest()).digest()


@over(KEMS)
def test_a_change_in_any_byte_of_a_ciphertext_gives_the_rejection_secret(host, full, s):
    rng = random.Random(s.id)
    pk, sk = host.keygen(s, rng.randbytes(s.seed_bytes))
    ct = next(ct for ct, _ in iter(lambda: host.encaps(s, pk, rng.randbytes(32)), None) if 0 in ct[:-1])
    edges = {i + d for size in (320, 352) for i in range(size, len(ct), size) for d in (-1, 0)}
    some = {0, len(ct) - 1, ct.index(0) + 1, *edges, *range(0, len(ct), 17)}
    for position in range(len(ct)) if full else some:
        for bit in (1, 0x80):
            spoilt = with_field(ct, 8, position, ct[position] ^ bit)
            assert host.decaps(s, sk, spoilt) == rejection_secret(s, sk, spoilt)


@pytest.mark.parametrize("rejected", [0, 81, 112 * 40])
def test_the_uniform_sampler_takes_as_many_blocks_as_it_needs(host, rejected):
    rng = random.Random(rejected)
    accepted = [3328, *(rng.randrange(3329) for _ in range(255))]
    fields = accepted[:-1]
    for _ in range(rejected):
        fields.insert(rng.randrange(len(fields)), rng.choice((3329, 4095)))
    fields += accepted[-1:]
    blocks = -(-len(fields) * 12 // 8 // Hash.SHAKE128.rate)
    stream = pack(fields + [0] * 7, 12).ljust((blocks + 1) * Hash.SHAKE128.rate, b"\0")
    ring = CPU_BUILD.rings.index(MLKEM)
    outcome = host.raw("sample_stream", Out(512), ring, DistributionId.UNIFORM, stream, blocks + 1)
    assert list(struct.unpack("<256H", outcome.outputs[0])) == accepted
    assert outcome.result == blocks == {0: 3, 81: 4, 4480: 43}[rejected]
