"""The netlist that nextpnr is given."""

import json
import re
from collections import Counter
from pathlib import Path

from litepqc.toolchain import synthesis
from litepqc.toolchain.cache import cached, contents
from litepqc.toolchain.xc7 import fast_pins, numbering, placeholders, rewrite, spacers
from litepqc.toolchain.xc7.netlist import top_module

_HERE = Path(__file__).parent
_LISTS = ("block_rams.txt", "luts.txt")

# Yosys's own script in pieces, with two changes. Its step `map_memory` gets our list of block RAMs. And ABC gets our
# list of LUTs, and a wire of 1 ns between two of them where Yosys has 0.3: that takes the CPU from nine levels to six.
_SCRIPT = (
    "{flow} -run :map_memory",
    "memory_libmap -logic-cost-rom 0.015625 -no-auto-huge -lib +/xilinx/lutrams_xc5v.txt -lib block_rams.txt",
    "techmap -map +/xilinx/lutrams_xc5v_map.v",
    "techmap -map +/xilinx/brams_xc6v_map.v",
    "scratchpad -set synth_xilinx.abc9.W 1000",
    "scratchpad -set abc9.script +read_lut,luts.txt;&scorr;&sweep;&dc2;&dch,-f,-r;&if,{{W}};&mfs",
    "{flow} -run map_ffram:",
    "hierarchy -purge_lib",
    "write_json netlist.json",
)


def netlist(design: synthesis.Design, what: str, top: str) -> Path:
    """The cached netlist.json, which has placeholders for the design's software."""
    script = "; ".join(_SCRIPT).format(flow=f"{synthesis.XILINX} -top {top}")
    lists = {name: re.sub(r"(?m)^\s*#.*\n", "", (_HERE / name).read_text()) for name in _LISTS}
    numbered = numbering.number(placeholders.substitute(design), top)
    synthesised = synthesis.synthesise({**numbered.design, **lists}, script, what)

    def build(folder: Path) -> None:
        whole = json.loads((synthesised / "netlist.json").read_text())
        rewrite.for_nextpnr(top_module(whole))
        fast_pins.assign(top_module(whole))
        (folder / "netlist.json").write_text(json.dumps(whole))

    sources = contents(sorted(_HERE.glob("*.py")))
    return cached("xc7-netlist", (synthesised.name, sources), build) / "netlist.json"


def with_spacers(netlist: Path) -> Path:
    """The cached netlist.json that is placed."""

    def build(folder: Path) -> None:
        whole = json.loads(netlist.read_text())
        spacers.add(top_module(whole))
        (folder / "netlist.json").write_text(json.dumps(whole))

    return cached("xc7-spaced", netlist.parent.name, build) / "netlist.json"


def area(netlist: Path) -> synthesis.Area:
    modules = json.loads(netlist.read_text())["modules"].values()
    return synthesis.area_of(Counter(cell["type"] for module in modules for cell in module["cells"].values()))
