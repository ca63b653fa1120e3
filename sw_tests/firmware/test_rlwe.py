"""R-LWE in the model and in the CPU back end."""

import json
import math
from pathlib import Path

import pytest

from litepqc.model.formats.codings import pack
from litepqc.model.schemes.rlwe import RLWE_SETS, RlweSet
from litepqc.model.sets import SETS
from sw_tests.firmware.support import over, refused, with_field
from sw_tests.support.firmware.library import CPU

VECTORS = json.loads((Path(__file__).parents[1] / "vectors/rlwe.json").read_text())


@over(RLWE_SETS)
def test_vectors(host, s):
    for number, texts in enumerate(VECTORS[s.name]["cases"]):
        case = {name: bytes.fromhex(text) for name, text in texts.items()}
        for scheme in (RlweSet, host.on(CPU, offset=number % 4)):
            assert scheme.keygen(s, case["seed"]) == (case["pk"], case["sk"])
            assert scheme.encrypt(s, case["pk"], case["msg"], case["coins"]) == case["ct"]
            assert scheme.decrypt(s, case["sk"], case["ct"]) == case["decrypted"]


@over(RLWE_SETS[:2])
def test_every_residue_decodes_to_its_bit(host, s):
    n, q, bits = s.ring.n, s.ring.q, s.ring.bits
    for start in range(0, q, n):
        d = [(start + i) % q for i in range(n)]
        expected = pack([q < 4 * x < 3 * q for x in d], 1)
        assert host.decrypt(s, bytes(s.sk_bytes), bytes(s.sk_bytes) + pack(d, bits)) == expected


@over(RLWE_SETS[:2])
def test_invalid_coefficients_are_refused_at_every_position(host, s):
    n, q, bits = s.ring.n, s.ring.q, s.ring.bits
    pk, sk, ct, msg = (bytes(size) for size in (s.pk_bytes, s.sk_bytes, s.ct_bytes, s.msg_bytes))
    too_large = (q, 2**bits - 1)
    for i in range(n):
        with refused("KEY"):
            host.encrypt(s, with_field(pk, bits, i, too_large[i % 2]), msg, bytes(32))
        for value in (32, q - 32, *too_large):
            with refused("KEY"):
                host.decrypt(s, with_field(sk, bits, i, value), ct)
        for position in (i, n + i):
            with refused("CIPHERTEXT"):
                host.decrypt(s, sk, with_field(ct, bits, position, too_large[i % 2]))
    with refused("KEY"):
        host.decrypt(s, with_field(sk, bits, n - 1, 32), with_field(ct, bits, 0, q))


@over(RLWE_SETS[:2])
def test_the_extremes_are_valid(host, s):
    n, q, bits = s.ring.n, s.ring.q, s.ring.bits
    top = pack([q - 1] * n, bits)
    arguments = (s, top + bytes(32), b"\xff" * s.msg_bytes, bytes(32))
    assert host.encrypt(*arguments) == RlweSet.encrypt(*arguments)
    for value in (31, q - 31):
        arguments = (s, pack([value] * n, bits), top + top)
        assert host.decrypt(*arguments) == RlweSet.decrypt(*arguments)


def test_failure_rates_are_those_of_the_manual():
    rates = {s.name: s.failure_rate for s in RLWE_SETS}
    assert rates["rlwe256"] == pytest.approx(0.0089, abs=0.00005)
    assert rates["rlwe512"] == pytest.approx(0.026, abs=0.0005)
    assert 0 < rates["rlwe512r"] < 2**-150
    manual = (Path(__file__).parents[2] / "docs/schemes.md").read_text()
    for name, rate in rates.items():
        figure = f"2^{math.ceil(math.log2(rate))}" if SETS[name].reliable else f"{100 * rate:.2g}%"
        (row,) = (line for line in manual.splitlines() if line.startswith(f"| `{name}` |"))
        assert figure in row
