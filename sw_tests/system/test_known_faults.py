"""Kinds of fault that other implementations of these schemes have had."""

import hashlib
import itertools
import random

import pytest

from litepqc.model.formats.codings import pack, unpack
from litepqc.model.hashes import Hash
from litepqc.model.schemes.mlkem import MLKEM_SETS
from litepqc.model.schemes.saber import SABER_SETS
from litepqc.model.sets import SETS
from sw_tests.system.support import CONSOLE, HERE, KYBER, Runner, booted, flipped, places, rejection_secret

COINS = bytes(range(32))


@places(MLKEM_SETS, hw="mlkem512")
def test_a_public_key_coefficient_of_q_or_more(runner, sample, where, full, name):
    s, run = SETS[name], runner(name)
    count = 256 * s.rank
    edges = [
        at for start in range(0, count, 256) for at in (*range(start, start + 4), start + 254, start + 255)
    ]
    positions = range(count) if where == "host" and (full or s.rank == 2) else edges
    for at in sample(positions, hw=2, cpu=1, full_cpu=2):
        pk = pack([(4095, 3329)[at % 2 or at % 3 > 0] if i == at else 3328 for i in range(count)], 12) + COINS
        assert run.refusal("encaps", set=name, pk=pk, coins=COINS) == "key"
    pk = pack([3328] * count, 12) + COINS
    sealed = run("encaps", set=name, pk=pk, coins=COINS)
    assert (sealed["ss"], sealed["ct"]) == KYBER[name]._encaps_internal(pk, COINS)


def needs_a_fourth_block(s, d):
    rho = hashlib.sha3_512(d + bytes([s.rank])).digest()[:32]
    streams = (
        hashlib.shake_128(rho + bytes(ij)).digest(3 * 168)
        for ij in itertools.product(range(s.rank), repeat=2)
    )
    return any(sum(value < 3329 for value in unpack(stream, 12)) < 256 for stream in streams)


@places(MLKEM_SETS, hw="mlkem512 mlkem768 mlkem1024")
def test_a_matrix_that_needs_a_fourth_block(runner, name):
    run = runner(name)
    d = next(d for i in range(1000) if needs_a_fourth_block(SETS[name], d := i.to_bytes(32)))
    keys = run("keygen", set=name, seed=d + COINS)
    assert (keys["pk"], keys["sk"]) == KYBER[name].key_derive(d + COINS)
    sealed = run("encaps", coins=COINS)
    assert (sealed["ss"], sealed["ct"]) == KYBER[name]._encaps_internal(keys["pk"], COINS)
    assert run("decaps")["ss"] == sealed["ss"]


@places(MLKEM_SETS + SABER_SETS, hw="mlkem512 lightsaber")
def test_a_ciphertext_changed_in_one_bit(runner, sample, where, name):
    s, run = SETS[name], runner(name)
    sk = run("keygen", set=name, seed=bytes(s.seed_bytes))["sk"]
    sealed = next(r for i in range(50) if 0 in (r := run("encaps", coins=i.to_bytes(32)))["ct"][:-200])
    ct, bits = sealed["ct"], 8 * s.ct_bytes
    v = s.v
    part = (bits - 8 * v.size) // s.rank
    after_zero = -(-8 * (ct.index(0) + 1) // (part // 256)) * (part // 256)  # The low bit of the next field.
    boundaries = [part * i + offset for i in range(1, s.rank + 1) for offset in (-1, 0)]
    honest = run("decaps", ct=ct)  # Sent like the others, so that it lies on the same cache lines.
    assert honest["ss"] == sealed["ss"]
    chosen = [0, bits - 1, after_zero, *sample([bits - v.bits, *boundaries], hw=1, cpu=1, full_cpu=1)]
    for bit in chosen:
        rejected = run("decaps", ct=flipped(ct, bit))
        assert rejected["ss"] == rejection_secret(name, sk, flipped(ct, bit)), bit
        assert rejected.cycles == honest.cycles


@pytest.mark.full
def test_a_comparison_that_stops_early_shows_in_the_cycles():
    sources = [HERE / "firmware/early_exit.c", *CONSOLE]
    with booted(sources=sources, flags=["-Wl,--wrap=pqc_seed_compare"]) as console:
        console.request("keygen", set="mlkem512", seed=bytes(64))
        sealed, run = console.request("encaps", coins=COINS), Runner(console, "cpu")
        honest, rejected = (run("decaps", ct=ct) for ct in (sealed["ct"], flipped(sealed["ct"], 0)))
    assert rejected["ss"] != honest["ss"] == sealed["ss"]
    assert rejected.cycles < honest.cycles


@places(SABER_SETS)
def test_a_saber_secret_out_of_range(runner, sample, name):
    s, run = SETS[name], runner(name)
    sk = run("keygen", set=name, seed=bytes(s.seed_bytes))["sk"]
    size, limit = s.rank * 416, s.noise.eta
    for at, value in sample([(0, 4096), (256, 8192 - limit - 1), (256 * s.rank - 1, limit + 1)], hw=1, cpu=1):
        secret = unpack(sk[:size], 13)
        secret[at] = value
        assert run.refusal("decaps", sk=pack(secret, 13) + sk[size:], ct=bytes(s.ct_bytes)) == "key"


@pytest.mark.parametrize("function", Hash, ids=lambda function: function.name)
def test_lengths_around_a_block(runner, sample, function):
    alg, rng, rate = function.name.lower().replace("_", "-"), random.Random(4), function.rate
    around = [rate - 1, rate, rate + 1]
    further = [
        0,
        1,
        *(2 * rate + i for i in (-1, 0, 1)),
        *(rate + i for i in (-8, -4, -3, -2, 2, 3, 4, 8)),
        4096,
    ]
    for size in around + sample(further[::-1], hw=2, cpu=1):
        data = rng.randbytes(size)
        length = size or 32 if function.is_extendable else None
        digest = runner(alg)("hash", alg=alg, data=data, len=length)["digest"]
        assert digest == function.digest(data, length or 64), size
