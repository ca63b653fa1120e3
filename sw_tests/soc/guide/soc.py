"""Builds LiteX's stock simulation target around printed.py, the integration guide's lines, and runs main.c."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

from litex.build.sim.config import SimConfig
from litex.soc.integration.builder import Builder
from litex.soc.integration.common import get_mem_data
from litex.tools.litex_sim import SimSoC

os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"  # LiteX needs meson.
firmware = Path("firmware").absolute()


def base_soc(_):
    soc = SimSoC(
        uart_name="sim",
        sim_debug=True,
        integrated_rom_size=0x20000,
        integrated_main_ram_size=0x10000,
        integrated_main_ram_init=[0],
    )
    assert soc.bus.regions["sram"].size == 8192
    soc.add_constant("ROM_BOOT_ADDRESS", soc.mem_map["main_ram"])
    return soc


def init_mems(**_):
    subprocess.run(["make", "-C", firmware, "main.bin", "selftest_stack.bin"], check=True)
    soc.init_ram("main_ram", get_mem_data(str(firmware / "main.bin"), endianness="little"))


soc = runpy.run_path("printed.py", {"BaseSoC": base_soc}, "printed")["soc"]
soc.init_mems = init_mems
config = SimConfig(default_clk="sys_clk")
config.add_module("serial2console", "serial")
Builder(soc, output_dir=".").build(sim_config=config, jobs=2, interactive=False)
