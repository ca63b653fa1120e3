"""A self-test that fails at boot."""

import re

from litepqc.host.device.client import PROMPT, Client
from litepqc.soc import profiles
from litepqc.soc.sim import Simulator
from sw_tests.system.support import CONSOLE, HERE, TIMEOUT, Runner, read_until


def test_operations_are_locked_out_until_it_passes():
    sources = [HERE / "firmware/spoil.c", *CONSOLE]
    with Simulator(
        profiles.named("default"), sources=sources, flags=["-Wl,--wrap=pqc_hw_polymul"]
    ) as simulator:
        assert b"locked out: the self-test got a wrong product" in read_until(simulator, PROMPT)
        console = Client(simulator, TIMEOUT)
        for run in (Runner(console, "hw"), Runner(console, "cpu")):
            assert run.refusal("keygen") == "hardware"
            assert run.refusal("keygen", set="mlkem512", seed=bytes(64)) == "hardware"
            assert run.refusal("encrypt", set="rlwe256", pk=bytes(448), text="a") == "hardware"
            assert run.refusal("hash", alg="sha3-256", data=b"") == "hardware"
            assert run.refusal("polymul", n=256, q=7681, a=bytes(512), b=bytes(512)) == "hardware"
        console.request("wipe")
        assert console.send(b"keygen") == ["error hardware: the self-test got a wrong product"]
        console.request("selftest")
        assert any(console.request("keygen", set="rlwe256")["pk"])


def test_firmware_for_another_coprocessor_says_so_at_boot():
    preludes = [HERE / "firmware/other_signature.h"]
    with Simulator(profiles.named("default"), preludes=preludes) as simulator:
        assert re.search(rb"locked out: .* built for a different coprocessor", read_until(simulator, PROMPT))
        assert Runner(Client(simulator, TIMEOUT), "hw").refusal("keygen") == "hardware"
