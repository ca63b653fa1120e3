"""R-LWE sets of the user's own, and a wide ring, on the SoC. Every output is checked against the model."""

from contextlib import contextmanager

import pytest

from litepqc.host.device.client import Client
from litepqc.host.measure.bench.timing import Timer
from litepqc.model.rings import Ring
from litepqc.model.sets import SETS, find
from litepqc.soc import profiles
from litepqc.soc.sim import Simulator
from sw_tests.system.support import TIMEOUT

pytestmark = pytest.mark.full


@contextmanager
def timer_on(name="default", **overrides):
    """The self-test at boot must pass, or the console refuses every operation."""
    with Simulator(profiles.named(name, **overrides)) as simulator:
        yield Timer(Client(simulator, TIMEOUT), runs=1)


def cycles(timer, s, path="hw"):
    return [reply.cycles for reply in timer.round_trip(s, path, run=0)]


def test_twice_the_degree_takes_at_most_2_2_times_the_cycles():
    with timer_on(rlwe="1024:12289:3.2") as timer:
        large, usual = cycles(timer, find("rlwe:1024:12289:3.2")), cycles(timer, SETS["rlwe512r"])
    print(large, usual)
    assert all(x <= 2.2 * y for x, y in zip(large, usual, strict=True))


def test_the_largest_set_and_a_wide_ring_take_nothing_away():
    wide, largest = Ring(256, 8380417), find("rlwe:1024:61441:5")
    with timer_on(rings=["256:3329", str(wide)], rlwe=largest.name) as timer:
        info = timer.client.request("info")
        assert info.items("sets") == [*SETS, largest.name]
        assert info.items("accelerated") == ["mlkem512", "mlkem768", "mlkem1024", largest.name]
        for name in info.items("accelerated"):
            cycles(timer, find(name))
        cycles(timer, largest, "cpu")
        timer.client.request("stats", on=1)
        assert timer.product(wide, ["hw"])["hw"]
        assert timer.product(largest.ring, ["hw", "cpu"])["speedup"] > 10


@pytest.mark.parametrize(
    ("profile", "numbers"), [("mlkem", "256:40961:1"), ("compact", "512:12289:1"), ("mdf", "512:12289:5")]
)
def test_other_builds(profile, numbers):
    with timer_on(profile, rlwe=numbers) as timer:
        cycles(timer, find(f"rlwe:{numbers}"))
