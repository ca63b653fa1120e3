"""What all the tests share: the public vectors, and the `full` marker."""

import os
from pathlib import Path

import pytest


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run the tests marked `full`")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--full") or "full" in config.getoption("markexpr"):
        return
    config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("full")])
    items[:] = [item for item in items if not item.get_closest_marker("full")]


@pytest.fixture(scope="session")
def full(request):
    """Whether this is `make test-full`, for a test that otherwise takes a sample."""
    return request.config.getoption("--full")


@pytest.fixture(scope="session")
def vectors():
    """The folder of public vectors, with mlkem/, saber/ and sha3/."""
    folder = os.environ.get("LITEPQC_VECTORS")
    if not folder:
        pytest.skip("LITEPQC_VECTORS is not set to a folder of public vectors; see docs/development.md")
    if not Path(folder).is_dir():
        pytest.fail(f"LITEPQC_VECTORS names {folder}, which is not a folder")
    return Path(folder)
