"""The places where ML-DSA runs. A test that takes `library` runs in each."""

import pytest

from litepqc.model.schemes.mldsa import MLDSA_SETS
from sw_tests.support.firmware.library import CPU, HW
from sw_tests.support.firmware.machines import on_host, on_soc


@pytest.fixture(scope="session")
def host():
    """The CPU path's C on the host, under the address and undefined-behaviour sanitizers."""
    with on_host(more=MLDSA_SETS) as library:
        yield library.on(CPU)


@pytest.fixture(scope="session")
def soc():
    with on_soc("nist") as library:
        yield library


@pytest.fixture(params=["hw", "cpu", "host"])
def where(request):
    """The coprocessor, the SoC's CPU, or the host."""
    return request.param


@pytest.fixture
def library(request, where):
    return request.getfixturevalue("host" if where == "host" else "soc").on(HW if where == "hw" else CPU)


@pytest.fixture
def sample(where, full):
    """Thins out cases by what they cost, spread evenly and ending with the last.

    The host takes all. The coprocessor takes `hw`, and all in the full tests. The SoC's CPU takes `cpu`.
    """

    def thin(cases, hw, cpu):
        cases = list(cases)
        count = min({"host": len(cases), "hw": len(cases) if full else hw, "cpu": cpu}[where], len(cases))
        assert cases
        return [cases[(i + 1) * len(cases) // count - 1] for i in range(count)]

    return thin
