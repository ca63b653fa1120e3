"""Run as a program, this writes the shape of SoC that its argument names into the current folder."""

import inspect
import json
import sys
from pathlib import Path

from litex.build.sim.config import SimConfig
from litex.soc.cores.cpu.vexriscv_smp import VexRiscvSMP
from litex.soc.integration.soc import SoCRegion
from litex.tools.litex_sim import SimSoC

from litepqc.soc import add_litepqc, profiles, write_library
from litepqc.soc.software import firmware
from sw_tests.soc.stock.noise import Noise
from sw_tests.soc.stock.slave import Slave

SMP = {"cpu_type": "vexriscv_smp", "with_sdram": True}
SHAPES = {
    "dram-64-bit": {"with_sdram": True, "bus_data_width": 64, "bus_timeout": 10_000, "dead": True},
    "axi": {"bus_standard": "axi", "integrated_main_ram_size": 0x4000, "slow": True},
    "smp-dram": SMP | {"bus_bursting": True, "bus_interconnect": "crossbar"},
    "smp-dma-bus": SMP | {"coherent": True, "bus_timeout": 10_000, "dead": True},
    "entropy": {"integrated_main_ram_size": 0x4000, "noise": True},
    "signer": {"signs": True},
}


def write(folder, coherent=False, dead=False, slow=False, noise=False, signs=False, **options):
    VexRiscvSMP.coherent_dma = coherent
    soc = SimSoC(
        uart_name="sim",
        with_timer=False,
        integrated_rom_size=0x10000,
        integrated_sram_size=0x8000,
        **options,
    )
    soc.rom.mem.init = [0]  # So that the simulator reads the ROM from a file.
    profile = profiles.named("nist" if signs else "mlkem", butterflies=1)
    add_litepqc(soc, profile, entropy=noise and Noise())
    if dead or slow:
        soc.extra = Slave(70_000 if slow else None)
        soc.bus.add_slave(
            "slow" if slow else "dead", soc.extra.bus, SoCRegion(0x9000_0000, 256, cached=False)
        )
    write_library(soc, folder / "litepqc")
    soc.build(build_dir=str(folder), build_name="sim", sim_config=SimConfig(default_clk="sys_clk"), run=False)
    firmware.write_headers(soc, soc.pqc.config, folder / "include")
    facts = {
        "sources": [str(folder / source) for source, *_ in soc.platform.sources],
        "cpu": str(Path(inspect.getfile(type(soc.cpu))).parent),
        "flags": soc.cpu.gcc_flags,
        "word_bytes": soc.bus.data_width // 8,
    }
    (folder / "facts.json").write_text(json.dumps(facts))


if __name__ == "__main__":
    write(Path.cwd(), **SHAPES[sys.argv[1]])
