"""The Verilator harness that the other tests stand on."""

import subprocess
import sys

import pytest
from migen import Memory, Module, Signal

from litepqc.toolchain.harness import Harness, HarnessError


def example():
    dut = Module()
    wide, count, table = Signal(100), Signal(8), Memory(12, 4, init=[5, 6, 7, 0xABC], name="lookup")
    port = table.get_port(async_read=True)
    dut.specials += table, port
    dut.sync += count.eq(count + 1)
    outputs = {"inverse": ~wide, "count": count, "entry": port.dat_r}
    return Harness(dut, {"wide": wide, "index": port.adr}, outputs, inspect=True)


def test_inputs_show_at_once_at_any_width():
    sim = example()
    sim.set(wide=1 << 99, index=3)
    assert (sim.get("inverse"), sim.get("entry")) == ((1 << 99) - 1, 0xABC)
    with pytest.raises(ValueError, match="does not fit"):
        sim.set(index=4)


def test_waits_are_counted_and_bounded():
    sim, other = example(), example()
    sim.tick(3)
    assert (sim.until("count", 7, value=10), sim.until("count", 7, value=10), sim.cycles) == (7, 0, 10)
    with pytest.raises(HarnessError, match="within 5 cycles"):
        sim.until("count", 5, value=16)
    assert (sim.get("count"), other.get("count")) == (15, 0)
    sim.set(reset=1)
    sim.tick()
    assert sim.get("count") == 0


def test_state_shows_memories():
    assert example().state()["lookup"] == bytes([5, 0, 6, 0, 7, 0, 0xBC, 0xA])


def test_a_design_made_at_a_scripts_top_level_has_legal_names():
    script = """
dut = Module()
stages = {0: Signal(3), 1: Signal(3)}
stages[2] = (lambda: Signal(3, name="stage"))()
stages[3] = Signal(3, name="stage")
for i in range(3):
    dut.sync += stages[i + 1].eq(stages[i] + 1)
sim = Harness(dut, {"x": stages[0]}, {"y": stages[3]})
sim.set(x=2)
sim.tick(3)
print(sim.get("y"))
"""
    imports = "from migen import Module, Signal\nfrom litepqc.toolchain.harness import Harness"
    assert subprocess.check_output([sys.executable, "-c", imports + script], text=True, timeout=600) == "5\n"
