"""Calls of the C API on the SoC as an application makes them: see firmware/exercise.c."""

import hashlib
import math
import random
import struct
from contextlib import ExitStack
from functools import cache

import pytest

from litepqc.host.device.client import PROMPT
from litepqc.model.sets import SETS
from sw_tests.system.support import exercising, profile_for, read_until, slow


@pytest.fixture(scope="module")
def exerciser():
    with ExitStack() as stack:
        yield cache(lambda profile: stack.enter_context(exercising(profile)))


def inputs(s, number):
    """The seed, coins and message of a round."""
    sizes = {"s": s.seed_bytes, "c": 32, "m": s.msg_bytes or 32}
    return [
        hashlib.shake_128(struct.pack("<II", number, ord(tag))).digest(size) for tag, size in sizes.items()
    ]


def expected(name, number):
    """A round's results, from the model."""
    s = SETS[name]
    seed, coins, sent = inputs(s, number)
    pk, sk = s.keygen(seed)
    ct, sent = s.seal(pk, sent, coins)
    received = sent if s.is_kem else s.open(sk, ct)
    values = {"pk": pk, "sk": sk, "ct": ct, "sent": sent, "received": received}
    return {key: value.hex() for key, value in values.items()}


@pytest.mark.parametrize(
    ("name", "path"),
    [("rlwe256", "hw"), ("mlkem512", "hw")]
    + [slow(name, "hw") for name in SETS if name not in ("rlwe256", "mlkem512")]
    + [slow(name, "cpu") for name in ("rlwe256", "mlkem512", "lightsaber")],
)
def test_odd_addresses_and_buffers_used_twice(exerciser, full, name, path):
    layouts = [(1, 2), (3, 2), (2, 0), (0, 0)] if full and path == "hw" else [(1, 2)]
    for offset, step in layouts:
        reply = exerciser(profile_for(name)).request("buffers", set=name, path=path, n=offset, q=step, len=2)
        assert reply.values == expected(name, 1) | {"astray": "0"}


@pytest.mark.parametrize("name", [slow("rlwe512r"), "mlkem768", slow("saber")])
def test_a_call_that_the_uart_interrupts_throughout(name):
    traffic = random.Random(5).randbytes(900)
    with exercising(profile_for(name), baud=1_500_000) as console:  # A byte every 667 cycles.
        console.link.write(f"interrupted set={name} path=hw len={len(traffic)}\n".encode())
        read_until(console.link, b"ready=1\r\n")
        console.link.write(traffic)
        *lines, closing = read_until(console.link, PROMPT).decode().split("\r\n")[:-1]
    values = dict(line.split("=") for line in lines)
    assert closing == "ok"
    assert int(values.pop("during")) >= 15
    assert int(values.pop("after")) > 0, "the traffic ended before the calls did"
    assert values == expected(name, 0) | {"heard": traffic.hex()}


def soak(console, name, rounds):
    """The rounds that came back wrong. Each has a new key, and the last of each batch is checked against the model."""
    wrong, batch = [], min(rounds, 250)
    for first in range(0, rounds, batch):
        reply = console.request("soak", set=name, path="hw", n=first, len=batch)
        assert reply.values["received"] == expected(name, first + batch - 1)["received"]
        wrong += map(int, reply.items("wrong"))
    return wrong


@pytest.mark.full
@pytest.mark.timeout(7200)
@pytest.mark.parametrize(
    ("name", "rounds"), [("rlwe512r", 5000), ("mlkem512", 2000), ("mlkem768", 2000), ("mlkem1024", 1000)]
)
def test_a_soak_has_no_failure(exerciser, name, rounds):
    assert soak(exerciser("default"), name, rounds) == []


@pytest.mark.full
@pytest.mark.timeout(7200)
def test_rlwe256_fails_at_its_predicted_rate(exerciser):
    s, rounds = SETS["rlwe256"], 4000
    wrong = soak(exerciser("default"), s.name, rounds)
    mean = rounds * s.failure_rate
    assert abs(len(wrong) - mean) < 3 * math.sqrt(mean)
    for number in wrong:  # Each is the scheme's failure, not the hardware's.
        results = expected(s.name, number)
        assert results["sent"] != results["received"]
