"""A design's clock on an Artix-7, from open tools. Private to LitePQC.

Yosys synthesises it, nextpnr places and routes it, and we time the result ourselves, since nextpnr leaves out
too much. Each of the three steps is cached apart. docs/timing.md has the method and its limits.
"""

import json
from collections.abc import Callable
from pathlib import Path

from litepqc.toolchain import synthesis
from litepqc.toolchain.cache import cached, contents
from litepqc.toolchain.xc7 import nextpnr, routed, unrouted
from litepqc.toolchain.xc7.names import Names
from litepqc.toolchain.xc7.netlist import Netlist
from litepqc.toolchain.xc7.nextpnr import DEVICES, DoesNotFit, version
from litepqc.toolchain.xc7.report import MOST_LISTED, Timing, summarise

__all__ = ["DEVICES", "MOST_LISTED", "DoesNotFit", "Timing", "estimate", "route", "version"]

# Pins of the Arty for the ports of `synthesis.between_registers`. No path through them is timed.
_PINS = {"sys_clk": "E3", "sys_rst": "C2", "io_data": "A8", "io_load": "C11", "io_result": "H5"}
_CONSTRAINTS = "".join(
    f"set_property LOC {pin} [get_ports {{{port}}}]\nset_property IOSTANDARD LVCMOS33 [get_ports {{{port}}}]\n"
    for port, pin in _PINS.items()
)


def route(design: synthesis.Design, what: str, device: str, seed: int = 1, top: str = "top") -> Timing:
    """Place, route and time a design. `what` names it in the progress display.

    The design is from `synthesis.between_registers`, or else has its pins in a file `top`.xdc.
    """
    nextpnr.installed()  # Before Yosys takes its minutes.
    synthesised = synthesis.for_xilinx(design, what, top)
    folder = nextpnr.place_and_route(synthesised, design.get(f"{top}.xdc", _CONSTRAINTS), what, device, seed)

    def analyse() -> Timing:
        names = Names(Netlist.read(synthesised / "netlist.json"), design)
        netlist = Netlist.read(folder / "routed.json.gz")
        return summarise(routed.graph(netlist, folder), netlist, names)

    return _remembered(folder, analyse)


def estimate(design: synthesis.Design, what: str, top: str = "top") -> Timing:
    """Time Yosys's netlist with typical delays for its wires. That finds deep logic and large fan-outs."""
    synthesised = synthesis.for_xilinx(design, what, top)

    def analyse() -> Timing:
        netlist = Netlist.read(synthesised / "netlist.json")
        return summarise(unrouted.graph(netlist), netlist, Names(netlist, design))

    return _remembered(synthesised, analyse)


def _remembered(source: Path, analyse: Callable[[], Timing]) -> Timing:
    def build(folder: Path) -> None:
        (folder / "timing.json").write_text(json.dumps(analyse()))

    folder = cached("xc7-timing", (source.name, contents(sorted(Path(__file__).parent.glob("*.py")))), build)
    timing: Timing = json.loads((folder / "timing.json").read_text())
    return timing
