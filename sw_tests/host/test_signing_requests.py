"""The console's requests for ML-DSA, on the host under sanitizers."""

import random

import pytest

from litepqc.host.device.client import Client, DeviceError
from litepqc.model.schemes.mldsa import MLDSA_SETS
from litepqc.model.sets import SETS
from sw_tests.support import native

SMALLEST, _, LARGEST = MLDSA_SETS
SEED = bytes(range(32))


@pytest.fixture(scope="module")
def executable():
    return native.build(more=MLDSA_SETS)


def error_of(console, line):
    (reply,) = console.send(line.encode())
    return reply.removeprefix("error ")


def test_info_lists_signature_sets_apart(console):
    info = console.request("info")
    assert info.items("signature_sets") == [s.name for s in MLDSA_SETS]
    assert info.items("accelerated_signature_sets") == [] and info.items("sets") == list(SETS)


@pytest.mark.parametrize("s", MLDSA_SETS, ids=lambda s: s.name)
def test_remembered_values_make_a_round_trip(console, s):
    keys = console.request("keygen", set=f"ML-DSA-{s.name[-2:]}", seed=SEED)
    assert (keys["pk"], keys["sk"]) == s.keygen(SEED)
    signed = console.request("sign", text="hello", coins=bytes(32))
    mu = s.mu(s.tr(keys["pk"]), b"hello")
    assert (signed["sig"], int(signed.values["attempts"])) == s.sign_mu(keys["sk"], mu)
    for message in ({"text": "hello"}, {"msg": b"hello", "ctx": b""}, {"mu": mu}):
        console.request("verify", **message)
    assert console.request("sign", mu=mu, coins=bytes(32))["sig"] == signed["sig"]
    assert error_of(console, "verify text=hello ctx=00").startswith("signature: ")


def test_signing_is_hedged_unless_coins_are_given(console):
    pk = console.request("keygen", set="mldsa44")["pk"]
    first, second = (console.request("sign", msg=b"")["sig"] for _ in range(2))
    assert first != second and all(SMALLEST.verify(pk, b"", sig) for sig in (first, second))


@pytest.mark.parametrize("order", range(4))
def test_the_longest_requests_fit_in_any_order(console, order):
    s, rng, msg = LARGEST, random.Random(order), b'"' * 2048
    (pk, sk), ctx = s.keygen(SEED), rng.randbytes(255)
    sig = s.sign(sk, msg, ctx, SEED)
    message = 'text="' + '\\"' * 2048 + '"' if order % 2 else f"msg={msg.hex()}"

    def send(command, **values):
        words = [message, "set=mldsa87", "path=cpu", *(f"{k}={v.hex()}" for k, v in values.items())]
        return console.send(" ".join([command, *rng.sample(words, len(words))]).encode())

    assert send("sign", sk=sk, ctx=ctx, coins=SEED)[0] == f"sig={sig.hex()}"
    console.request("wipe")
    assert send("verify", pk=pk, ctx=ctx, sig=sig)[0].startswith("ok")


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("sign", "syntax: sign needs exactly one of msg=, text= and mu="),
        ("verify msg= text=a", "syntax: verify needs exactly one"),
        ("sign sk= msg= text= mu= ctx= coins= set=mldsa44 path=cpu", "syntax: sign needs exactly one"),
        ("verify pk= sig= msg= text= mu= ctx=", "syntax: verify needs exactly one"),
        ('sign sk= sk= sk= sk= text="a b"', "syntax: sk is repeated"),
        (f"sign mu={'00' * 64} ctx=", "syntax: mu= already covers a context"),
        ("sign set=mlkem768 msg=", "unsupported: mlkem768 has no sign; use encaps and decaps"),
        ("encaps set=mldsa65", "unsupported: mldsa65 has no encaps; use sign and verify"),
        ("decrypt set=mldsa65", "unsupported: mldsa65 has no decrypt"),
        ("sign msg= path=hw", "unsupported: this build does not accelerate mldsa65"),
        ("bench set=mldsa44", "unsupported: one signature says little"),
        (f"sign msg={'00' * 2049}", "length: msg may be at most 2048 bytes, not 2049"),
        (f"sign text={'a' * 2049}", "length: text may be at most 2048 bytes, not 2049"),
        (f"sign msg= ctx={'00' * 256}", "length: ctx may be at most 255 bytes, not 256"),
        (f"verify mu={'00' * 63}", "length: mu must be 64 bytes, not 63"),
        (f"sign msg= sk={'00' * 9000}", "length: sk must be 4032 bytes, not 9000"),
        ("sign msg= coins=00", "length: coins must be 32 bytes"),
        ("verify msg= pk=00", "length: pk must be 1952 bytes"),
        (f"verify msg= sig={'00' * 3310}", "length: sig must be 3309 bytes, not 3310"),
        (f"keygen set=mldsa44 seed={'00' * 64}", "length: seed must be 32 bytes"),
        ("sign msg=", "key: no sk= is given, and none is remembered for mldsa65"),
        ("verify msg=", "key: no pk= is given"),
        (f"sign msg= sk={'ff' * 4032}", "key: sk has a coefficient of s1 or s2 out of range"),
        (f"verify msg= pk={'00' * 1952}", "signature: no sig= is given"),
    ],
    ids=lambda text: text[:32],
)
def test_refusals(console, line, error):
    assert error_of(console, line).startswith(error)


def test_a_failure_changes_nothing_and_another_set_forgets(console):
    console.request("keygen", set="mldsa44")
    console.request("sign", msg=b"1")
    with pytest.raises(DeviceError, match="signature"):
        console.request("verify", msg=b"1", sig=bytes(SMALLEST.sig_bytes))
    console.request("verify", msg=b"1")
    console.request("keygen", set="mlkem1024")
    assert console.request("encaps")["ss"] == console.request("decaps")["ss"]
    assert error_of(console, "verify set=mldsa44 msg=31").startswith("key: no pk=")


def test_only_hedging_needs_entropy(executable):
    with native.Process(executable, entropy="none") as process:
        console = Client(process, native.TIMEOUT)
        console.request("keygen", set="mldsa44", seed=SEED)
        assert error_of(console, "sign msg=").startswith("entropy: ")
        assert error_of(console, "verify msg=").startswith("signature: no sig=")
        console.request("sign", msg=b"", coins=bytes(32))
