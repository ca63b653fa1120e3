"""One migen module as Verilog whose text depends only on the design. Private to LitePQC."""

import re
from collections.abc import Mapping
from typing import Any

from litex.gen.fhdl import verilog
from migen import ClockDomain, Module, Signal


def without_comments(source: str) -> str:
    """LiteX's comments hold dates, which would spoil a cache's key. Verilator's directives stay."""
    return re.sub(r"(?m)^\s*//.*\n|/\*(?! verilator )(?s:.*?)\*/", "", source)


def to_verilog(module: Any, inputs: Mapping[str, Any], outputs: Mapping[str, Any]) -> dict[str, str]:
    """`top.v` and its memory images, free of dates. Ports are `sys_clk`, `sys_rst` and `io_<name>`."""
    top = Module()
    top.submodules.dut = module
    top.clock_domains.cd_sys = ClockDomain("sys")
    ports = {top.cd_sys.clk, top.cd_sys.rst}
    for name, value in (*inputs.items(), *outputs.items()):
        port = Signal(len(value), name_override=f"io_{name}")
        top.comb += value.eq(port) if name in inputs else port.eq(value)
        ports.add(port)
    converted = verilog.convert(top, ports, "top")
    files = {
        "top.v": without_comments(converted.main_source),
        **converted.data_files,
    }
    # Migen names signals after variables, and inside an `assert` pytest's own begin with "@".
    return {name.replace("@py", "py"): text.replace("@py", "py") for name, text in files.items()}
