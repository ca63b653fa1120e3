import pytest

from litepqc.host.client import Client
from sw_tests.support import native


@pytest.fixture(scope="session")
def executable():
    return native.build()


@pytest.fixture
def console(executable):
    """A client of a new console on the host."""
    with native.Process(executable) as process:
        yield Client(process, native.TIMEOUT)


@pytest.fixture(scope="module")
def port():
    with native.board() as name:
        yield name
