"""R-LWE through the console of the simulated SoC."""

import json
import random

import pytest

from litepqc.model.formats import codings
from litepqc.model.formats.codings import pack
from litepqc.model.schemes.rlwe import RLWE_SETS
from litepqc.model.sets import SETS
from sw_tests.system.support import HERE, KYBER, Runner, booted, places

VECTORS = json.loads((HERE.parent / "vectors/rlwe.json").read_text())


def cases(name):
    return [{key: bytes.fromhex(value) for key, value in case.items()} for case in VECTORS[name]["cases"]]


def check_case(run, name, case):
    keys = run("keygen", set=name, seed=case["seed"])
    assert (keys["pk"], keys["sk"]) == (case["pk"], case["sk"])
    assert run("encrypt", msg=case["msg"], coins=case["coins"])["ct"] == case["ct"]
    assert run("decrypt")["msg"] == case["decrypted"]


def check_product(run, ring, small=None):
    rng, words = random.Random(ring.q), codings.words(ring)
    a, b, c = ([ring.q - 1] + [rng.randrange(ring.q) for _ in range(ring.n - 1)] for _ in range(3))
    if small:
        b = [small] + [rng.randint(-small, small) % ring.q for _ in b[1:]]
    operands = {"n": ring.n, "q": ring.q, "a": words.encode(a), "b": words.encode(b)}
    assert run.refusal("polymul", **operands, c=words.encode([*c[1:], ring.q])) == "range"
    assert run("polymul", **operands, c=words.encode(c))["d"] == words.encode(ring.add(ring.mul(a, b), c))


@places(RLWE_SETS, hw="rlwe256 rlwe512 rlwe512r", cpu="rlwe256 rlwe512r")
def test_vectors(runner, sample, name):
    for case in sample(cases(name), hw=8, cpu=1):
        check_case(runner(name), name, case)


@pytest.mark.parametrize(
    ("name", "edges"), [("rlwe256", (1920, 1921, 5760, 5761)), ("rlwe512r", (3072, 3073, 9216, 9217))]
)
def test_the_edges_of_decryption(runner, name, edges):
    s = SETS[name]
    c2 = [0, s.ring.q - 1, *edges, s.ring.q // 2, 1] * (s.ring.n // 8)
    ct = bytes(s.sk_bytes) + pack(c2, s.ring.bits)
    assert runner(name)("decrypt", set=name, sk=bytes(s.sk_bytes), ct=ct)["msg"] == b"\x58" * s.msg_bytes


@places(RLWE_SETS[:2], hw="rlwe256")
def test_coefficients_out_of_range(runner, sample, name):
    s, run, case = SETS[name], runner(name), cases(name)[0]
    n, q, bits = s.ring.n, s.ring.q, s.ring.bits

    def poly(value, at):
        return pack([value * (i == at) for i in range(n)], bits)

    run("keygen", set=name, seed=case["seed"])
    for at, value in sample([(0, (1 << bits) - 1), (n // 2, q + 1), (n - 1, q)], hw=1, cpu=1):
        assert (
            run.refusal("encrypt", pk=poly(value, at) + bytes(32), msg=case["msg"], coins=case["coins"])
            == "key"
        )
        assert run.refusal("decrypt", ct=poly(value, at) + poly(0, 0)) == "ciphertext"
        assert run.refusal("decrypt", ct=poly(0, 0) + poly(value, at)) == "ciphertext"
        assert run.refusal("decrypt", sk=poly(value, at), ct=poly(value, at) * 2) == "key"
    assert run("decrypt", ct=case["ct"])["msg"] == case["decrypted"]
    for inside, outside in ((31, 32), (q - 31, q - 32)):
        assert run.refusal("decrypt", sk=poly(outside, n - 1)) == "key"
        assert len(run("decrypt", sk=poly(inside, n - 1))["msg"]) == s.msg_bytes


@places([SETS[n] for n in ("rlwe256", "rlwe512", "mlkem512", "saber")], hw="mlkem512", cpu="rlwe256")
def test_polymul(runner, where, name):
    run, ring = runner(name), SETS[name].ring
    small = 5 if (name, where) == ("saber", "hw") else None
    check_product(run, ring, small)
    if small:
        assert run.refusal("polymul", n=256, q=8192, a=bytes(512), b=pack([0] * 255 + [6], 16)) == "range"


def test_bad_input_is_named_and_the_next_request_works(soc, full):
    console = soc("default")
    console.request("keygen", set="rlwe256", seed=bytes(32))
    console.request("encrypt", text='"still here"', coins=bytes(32))
    for line, error in [
        (b"decrypt ct=00", "length: ct must be 832 bytes, not 1"),
        (b"decrypt ct=0g", "syntax: character 2 of ct is not a hex digit"),
        (b"decrypt set=rlwe1024", "unsupported: there is no set 'rlwe1024'"),
        (b"keygen set=saber path=hw", "unsupported: this build does not accelerate saber"),
        (b"polymul n=256 q=18446744073709551615 a= b=", "unsupported: there is no ring"),
        *[(b"decrypt ct=" + b"0" * 32758, "too-long: ")] * full,
    ]:
        (reply,) = console.send(line)
        assert reply.startswith(f"error {error}")
        assert console.request("decrypt").values["text"] == "still here"


def test_the_generator_gives_new_keys(soc):
    first, second = (soc("default").request("keygen", set="rlwe256") for _ in range(2))
    assert first.path == "hw"
    assert first["pk"] != second["pk"]


def test_an_unseeded_generator_fails():
    with booted(noise="none") as console:
        run, case = Runner(console, "hw"), cases("rlwe256")[1]
        assert run.refusal("keygen") == "entropy"
        check_case(run, "rlwe256", case)
        assert run.refusal("encrypt", msg=case["msg"]) == "entropy"


def test_a_build_without_dma(full):
    with booted(overrides={"dma": False, "butterflies": 2}) as console:
        run = Runner(console, "hw")
        for name in VECTORS if full else ["rlwe256"]:
            for case in cases(name)[0 if full else -1 :]:
                check_case(run, name, case)
        if full:
            check_product(run, SETS["rlwe256"].ring)
        run("keygen", set="mlkem768", seed=bytes(64))
        sealed = run("encaps", coins=bytes(32))
        assert sealed["ss"] == run("decaps")["ss"]
        kyber = KYBER["mlkem768"]
        assert kyber.decaps(kyber.key_derive(bytes(64))[1], sealed["ct"]) == sealed["ss"]
