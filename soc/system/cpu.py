"""Making the CPU trap on an address that has no memory behind it. Private to LitePQC.

VexRiscv ignores Wishbone's ERR and does not wait for its stores, so nothing on the bus can stop a stray access.
An interrupt would come some instructions late, and not at all while interrupts are off.

But each of its caches asks an MMU whether an access is allowed, and LiteX's variants without an MMU tie the answer
to yes. We bring the question and the answer out as ports, and answer from the SoC's memory map. A refused access
never reaches the bus. It raises a page fault, with the instruction in `mepc` and the address in `mtval`.
The address and the answer are both registers inside the CPU, so the check takes no cycle.
"""

import re
from pathlib import Path
from typing import Any

from litex import get_data_mod
from litex.gen import LiteXModule
from litex.soc.cores.cpu.vexriscv.core import CPU_VARIANTS
from migen import Signal

from litepqc.gateware.config import ConfigError
from litepqc.soc.integration import reach
from litepqc.toolchain import cache

CACHE_LINE_BYTES = 32

_NEW_PORTS = """
  output [31:0] fetchAddress,
  input fetchAllowed,
  output [31:0] dataAddress,
  input loadAllowed,
  input storeAllowed,"""

# Only with `isPaging` is a refusal heard before a cache miss is filled, and for uncached addresses at all.
_ANSWERS = {
    "IBusCachedPlugin_mmuBus_rsp_isPaging": "1'b1",
    "IBusCachedPlugin_mmuBus_rsp_allowExecute": "fetchAllowed",
    "DBusCachedPlugin_mmuBus_rsp_isPaging": "1'b1",
    "DBusCachedPlugin_mmuBus_rsp_allowRead": "loadAllowed",
    "DBusCachedPlugin_mmuBus_rsp_allowWrite": "storeAllowed",
}
_QUESTIONS = {
    "IBusCachedPlugin_mmuBus_rsp_physicalAddress": "fetchAddress",
    "DBusCachedPlugin_mmuBus_rsp_physicalAddress": "dataAddress",
}


def with_permission_ports(verilog: str) -> str:
    """VexRiscv's Verilog with the five new ports. Raises ConfigError if it is not written as we expect."""
    edits = {r"module VexRiscv \(": rf"\g<0>{_NEW_PORTS}"}
    for signal, answer in _ANSWERS.items():
        edits[rf"assign {signal} = 1'b[01];"] = f"assign {signal} = {answer};"
    for signal, port in _QUESTIONS.items():
        edits[rf"assign {signal} = \w+;"] = rf"\g<0>\n  assign {port} = {signal};"

    for pattern, replacement in edits.items():
        verilog, count = re.subn(pattern, replacement, verilog)
        if count != 1:
            raise ConfigError(
                f"this version of pythondata-cpu-vexriscv is not supported: its Verilog has {count} lines "
                f"like `{pattern}`, where one is expected; use the version in uv.lock"
            )
    return verilog


def _source(variant: str) -> Path:
    """The variant's changed Verilog, under its usual file name."""
    original = Path(get_data_mod("cpu", "vexriscv").data_location, f"{CPU_VARIANTS[variant]}.v")
    verilog = with_permission_ports(original.read_text())
    return cache.folder_with("cpu", original.name, verilog) / original.name


class AddressCheck(LiteXModule):
    """Lets the CPU of `soc` reach only what the SoC has when it is finalized.

    A memory counts with its true size, though the bus decodes a power of two. Of the CSRs' region, only the pages
    that a peripheral has count. Nothing may be stored to a ROM, or fetched from a peripheral.
    """

    def __init__(self, soc: Any) -> None:
        self.fetch_address, self.fetch_allowed = Signal(32), Signal()
        self.data_address, self.load_allowed, self.store_allowed = Signal(32), Signal(), Signal()
        self._soc = (soc,)  # In a tuple, or it would become a submodule of this one.

        # # #

        soc.cpu.use_external_variant(str(_source(soc.cpu.variant)))
        soc.cpu.cpu_params.update(
            o_fetchAddress=self.fetch_address,
            i_fetchAllowed=self.fetch_allowed,
            o_dataAddress=self.data_address,
            i_loadAllowed=self.load_allowed,
            i_storeAllowed=self.store_allowed,
        )

    def do_finalize(self) -> None:
        (soc,) = self._soc
        _refuse_short_memories(soc)
        slaves = [soc.bus.regions[name] for name in soc.bus.slaves if name != "csr"]
        pages = [range(page.origin, page.origin + soc.csr.paging) for page in soc.csr.regions.values()]

        code = [_span(region) for region in slaves if region.cached]
        readable = [_span(region) for region in slaves] + pages
        writable = [_span(region) for region in slaves if "w" in region.mode] + pages
        self.comb += [
            self.fetch_allowed.eq(_is_in(code, self.fetch_address)),
            self.load_allowed.eq(_is_in(readable, self.data_address)),
            self.store_allowed.eq(_is_in(writable, self.data_address)),
        ]


def _refuse_short_memories(soc: Any) -> None:
    """A cache reads a whole line, and what lies outside the region would time out on the bus."""
    for name in soc.bus.slaves:
        region = soc.bus.regions[name]
        if region.cached and region.size < CACHE_LINE_BYTES:
            raise ConfigError(
                f"the cached region {name} has {region.size} bytes, and the CPU's caches read "
                f"{CACHE_LINE_BYTES} at a time; make it at least that large"
            )


def _span(region: Any) -> range:
    return range(region.origin, region.origin + region.size)


def _is_in(spans: list[range], address: Any) -> Any:
    return reach.contains(spans, address, address)
