"""The how-to on adding a scheme, followed as printed, as far as the CPU path and the console."""

import re
import shutil
from pathlib import Path

import pytest

from litepqc.host.device.client import Client
from litepqc.host.measure.bench.timing import Timer
from litepqc.model import sets
from litepqc.soc.software import firmware
from sw_tests.support import native

PAGE = (Path(__file__).parents[2] / "docs/add-a-scheme.md").read_text()


def printed(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


@pytest.fixture
def toy(monkeypatch, tmp_path):
    module = {"__name__": __name__}
    exec(printed("python"), module)
    (s,) = module["TOY_SETS"]
    sources = Path(shutil.copytree(firmware.SOURCES, tmp_path / "firmware"))
    (sources / f"lib/schemes/{s.scheme}_template.h").write_text(printed("c"))
    monkeypatch.setattr(native, "SOURCES", sources)
    monkeypatch.setitem(sets.SETS, s.name, s)
    yield s
    sets.find.cache_clear()


def test_two_files_and_a_registration_give_a_scheme(toy):
    """Its prime is large and has no 512th root of unity, which no other set's is."""
    with native.Process(native.build()) as link:
        console = Client(link, native.TIMEOUT)
        assert console.request("info").items("sets")[-1] == "toy256"
        console.request("selftest")
        console.request("stats", on=1)
        timer = Timer(console, runs=3)
        assert len(timer.scheme(toy, ["cpu"], 1)) == 3
        assert timer.product(toy.ring, ["cpu"])["cpu"]
