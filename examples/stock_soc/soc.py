#!/usr/bin/env python3
"""LitePQC in someone else's SoC: LiteX's stock simulation target, with firmware on LiteX's C library.

python examples/stock_soc/soc.py [--cpu-type picorv32] [--bus-standard axi-lite]
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from litex.build.sim.config import SimConfig
from litex.soc.integration.builder import Builder
from litex.soc.integration.common import get_mem_data
from litex.tools.litex_sim import SimSoC

from litepqc.soc import add_litepqc, write_library

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--cpu-type", default="vexriscv")
parser.add_argument("--bus-standard", default="wishbone")
parser.add_argument("--output-dir", type=Path, default=Path("build/stock_soc"))
parser.add_argument("--trace", action="store_true", help="write gateware/sim.fst")
args = parser.parse_args()
firmware = args.output_dir.absolute() / "firmware"
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"  # LiteX needs meson.

# A board's BaseSoC from litex-boards would do as well.
soc = SimSoC(
    cpu_type=args.cpu_type,
    bus_standard=args.bus_standard,
    uart_name="sim",
    sim_debug=True,
    integrated_rom_size=0x20000,
    integrated_main_ram_size=0x10000,
    integrated_main_ram_init=[0],
)
soc.add_constant("ROM_BOOT_ADDRESS", soc.mem_map["main_ram"])

add_litepqc(soc, "mlkem")
write_library(soc, firmware / "litepqc")


def init_mems(**_: object) -> None:
    """LiteX calls this once it has built its own libraries."""
    subprocess.run(
        ["make", "-C", firmware, "-f", Path(__file__).absolute().with_name("Makefile")], check=True
    )
    soc.init_ram("main_ram", get_mem_data(str(firmware / "main.bin"), endianness="little"))


soc.init_mems = init_mems
config = SimConfig(default_clk="sys_clk")
config.add_module("serial2console", "serial")
Builder(soc, output_dir=args.output_dir).build(
    sim_config=config, jobs=2, interactive=False, trace=args.trace, trace_fst=args.trace
)
