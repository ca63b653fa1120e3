"""Out-of-context Vivado projects, for figures from the papers' own tools."""

from pathlib import Path

from litepqc.host.measure.engines.designs import Design
from litepqc.host.measure.parts import Ported
from litepqc.toolchain.verilog import to_verilog

# The paper's family, where Vivado has it. It has no Spartan-6, so the NTT gets the Arty A7-100T's part.
_PARTS = {
    "Spartan-6": "xc7a100tcsg324-1",
    "Kintex-7": "xc7k325tffg900-2",
    "Artix-7": "xc7a12tlcsg325-2L",
    "Virtex-7": "xc7vx485tffg1761-2",
}

_SCRIPT = """\
# {name}, out of context, constrained to its paper's clock rate.
# Run: vivado -mode batch -source synth.tcl [-tclargs PART]
set part [expr {{$argc > 0 ? [lindex $argv 0] : "{part}"}}]
cd [file dirname [file normalize [info script]]]
read_verilog top.v
read_xdc -mode out_of_context clock.xdc
synth_design -mode out_of_context -top top -part $part
opt_design
place_design
route_design
report_utilization -file utilization.rpt
report_timing_summary -file timing.rpt
"""


def write(root: Path, design: Design, ported: Ported) -> Path:
    """Write the design's folder under `root`, and return its script."""
    folder = root / design.name
    folder.mkdir(parents=True, exist_ok=True)
    files = to_verilog(*ported) | {
        "clock.xdc": f"create_clock -name sys -period {1000 / design.published['mhz']:.3f} [get_ports sys_clk]\n",
        "synth.tcl": _SCRIPT.format(name=design.name, part=_PARTS[design.device]),
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder / "synth.tcl"
