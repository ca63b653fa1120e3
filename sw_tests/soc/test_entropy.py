"""The health tests, against SP 800-90B's tables and at their thresholds."""

import random

import pytest

from litepqc.gateware.entropy.health import WINDOW, Entropy, proportion_cutoff, repetition_cutoff
from litepqc.toolchain.harness import Harness


@pytest.fixture
def source():
    dut = Entropy(period=1)
    status = dut.status.fields
    return Harness(
        dut,
        inputs={"valid": dut.valid, "sample": dut.sample, "read": dut.data.we},
        outputs={
            "failed": status.failed,
            "started": status.started,
            "full": status.valid,
            "data": dut.data.status,
        },
    )


def feed(source, samples):
    for sample in samples:
        source.set(valid=1, sample=sample)
        source.tick()
    source.set(valid=0)
    source.tick()


def window(first, count):
    """A window with `count` of its first value, spread evenly."""
    others = {1 + i * (WINDOW - 1) // (WINDOW - count) for i in range(WINDOW - count)}
    return [first ^ (i in others) for i in range(WINDOW)]


def test_the_cutoffs_are_the_standards():
    assert repetition_cutoff(2.0, alarm_bits=20) == 11
    table = {0.2: 941, 0.4: 840, 0.6: 748, 0.8: 664, 1.0: 589}
    assert {entropy: proportion_cutoff(entropy, alarm_bits=20) for entropy in table} == table


def test_fair_samples_pass_and_come_out_in_order(source):
    rng = random.Random(1)
    for count in range(1, 200):
        word = rng.getrandbits(32)
        feed(source, [word >> i & 1 for i in range(32)])
        assert (source.get("full"), source.get("data")) == (1, word)
        assert source.get("started") == (32 * count >= WINDOW)
        source.set(read=1)
        source.tick()
        source.set(read=0)
        assert (source.get("full"), source.get("data"), source.get("failed")) == (0, 0, 0)


@pytest.mark.parametrize("value", [0, 1])
def test_a_run_fails_at_the_cutoff_for_good(source, value):
    feed(source, [0, 1] * WINDOW + [1 - value] + [value] * (repetition_cutoff() - 1))
    assert not source.get("failed")
    feed(source, [value])
    assert source.get("failed")
    feed(source, [0, 1] * WINDOW)
    assert source.get("failed")


@pytest.mark.parametrize("value", [0, 1])
def test_a_bias_fails_at_the_cutoff(source, value):
    feed(source, window(value, proportion_cutoff() - 1) * 2)
    assert not source.get("failed")
    feed(source, window(value, proportion_cutoff()))
    assert source.get("failed")


def test_a_bad_first_window_has_failed_by_the_time_it_has_started(source):
    feed(source, window(1, proportion_cutoff())[:-1])
    source.set(valid=1, sample=1)
    source.tick()
    source.set(valid=0)
    assert not source.get("failed")
    source.until("started", limit=2)
    assert source.get("failed")
