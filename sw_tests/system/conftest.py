from contextlib import ExitStack
from functools import cache

import pytest

from litepqc.host.device.client import Client
from sw_tests.support import native
from sw_tests.system import support


@pytest.fixture(scope="session")
def soc():
    """Gives a client of the console on a profile. Each is booted once, and sleeps while it is not in use."""
    with ExitStack() as stack:
        yield cache(lambda profile: stack.enter_context(support.booted(profile)))


@pytest.fixture(params=["hw", "cpu", "host"])
def where(request):
    """The coprocessor, the SoC's CPU, or the same C on the host under sanitizers."""
    return request.param


@pytest.fixture
def runner(where, soc):
    """Gives a Runner for a set, or for a hash."""
    if where != "host":
        yield lambda name: support.Runner(
            soc(support.profile_for(name) if where == "hw" else "default"), where
        )
        return
    with native.Process() as process:
        client = Client(process, native.TIMEOUT)
        yield lambda name: support.Runner(client, "cpu")


@pytest.fixture
def sample(where, full):
    """Thins out cases by what they cost: all on the host, and on the SoC `hw` or `cpu` of them, spread evenly and
    ending with the last. `make test-full` takes all on the coprocessor, and `full_cpu` on the SoC's CPU."""

    def thin(cases, hw, cpu, full_cpu=None):
        cases = list(cases)
        count = {"host": None, "hw": None if full else hw, "cpu": full_cpu if full else cpu}[where]
        count = min(count or len(cases), len(cases))
        assert count
        return [cases[(i + 1) * len(cases) // count - 1] for i in range(count)]

    return thin
