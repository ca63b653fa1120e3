"""The netlist that nextpnr is given."""

import json
import re
from collections import Counter
from pathlib import Path

from litepqc.toolchain import synthesis
from litepqc.toolchain.cache import cached, contents
from litepqc.toolchain.xc7 import placeholders, rewrite

_BLOCK_RAMS = Path(__file__).with_name("block_rams.txt")

# The step `map_memory` of Yosys's own script, with our list of block RAMs in place of its own.
_MAP_MEMORY = (
    f"memory_libmap -logic-cost-rom 0.015625 -no-auto-huge -lib +/xilinx/lutrams_xc5v.txt -lib {_BLOCK_RAMS.name}",
    "techmap -map +/xilinx/lutrams_xc5v_map.v",
    "techmap -map +/xilinx/brams_xc6v_map.v",
)


def netlist(design: synthesis.Design, what: str, top: str) -> Path:
    """The cached netlist.json, which has placeholders for the design's software."""
    flow = f"{synthesis.XILINX} -top {top}"
    steps = [f"{flow} -run :map_memory", *_MAP_MEMORY, f"{flow} -run map_ffram:"]
    script = "; ".join([*steps, "hierarchy -purge_lib", "write_json netlist.json"])
    library = re.sub(r"(?m)^\s*#.*\n", "", _BLOCK_RAMS.read_text())
    files = {**placeholders.substitute(design), _BLOCK_RAMS.name: library}
    synthesised = synthesis.synthesise(files, script, what)

    def build(folder: Path) -> None:
        (folder / "netlist.json").write_text(rewrite.for_nextpnr((synthesised / "netlist.json").read_text()))

    return (
        cached("xc7-netlist", (synthesised.name, contents([Path(rewrite.__file__)])), build) / "netlist.json"
    )


def area(netlist: Path) -> synthesis.Area:
    modules = json.loads(netlist.read_text())["modules"].values()
    return synthesis.area_of(Counter(cell["type"] for module in modules for cell in module["cells"].values()))
