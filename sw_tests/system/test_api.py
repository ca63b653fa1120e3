"""`litepqc.host.connect` on the simulator."""

import os
import re
import signal
from pathlib import Path

import pytest

from litepqc.host import DeviceError, connect
from litepqc.toolchain import tools
from sw_tests.system.support import KYBER, TIMEOUT


@pytest.mark.full
def test_the_script_in_the_manual(capsys):
    page = (Path(__file__).parents[2] / "docs/python.md").read_text()
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert re.fullmatch(r"decapsulated in \d{4} cycles\nrefused: signature\n", capsys.readouterr().out)


def test_an_exception_ends_the_simulator():
    seed = bytes(range(64))
    with pytest.raises(ZeroDivisionError), connect() as device:
        process = device._client.link._process
        assert device.keygen("mlkem512", seed=seed) == KYBER["mlkem512"].key_derive(seed)
        assert device.info["profile"] == "default"
        assert 1000 < device.cycles < 10_000
        raise ZeroDivisionError
    assert process.wait(TIMEOUT) is not None


def test_a_simulator_that_has_gone():
    with connect() as device:
        os.killpg(device._client.link._process.pid, signal.SIGKILL)
        for _ in range(2):
            with pytest.raises(DeviceError, match="the simulator stopped") as caught:
                device.keygen("mlkem512")
            assert caught.value.code == "connection"


def test_a_simulator_that_cannot_be_built(monkeypatch):
    monkeypatch.setattr(tools, "search_path", lambda: "")
    with pytest.raises(DeviceError, match="is not installed"), connect():
        pass
