"""Libraries that tests may share. A test that changes the generator or the lock-out starts its own."""

from contextlib import ExitStack
from functools import cache

import pytest

from sw_tests.support.firmware.machines import on_host, on_soc


@pytest.fixture(scope="module")
def host():
    """The CPU back end on the host, under the address and undefined-behaviour sanitizers."""
    with on_host() as library:
        yield library


@pytest.fixture(scope="module")
def soc():
    """soc(profile, **overrides) is the library on that simulated SoC."""
    with ExitStack() as stack:
        yield cache(lambda name="default", **overrides: stack.enter_context(on_soc(name, **overrides)))
