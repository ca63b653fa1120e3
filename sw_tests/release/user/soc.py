"""A user's script, with all of the public Python API. It writes a SoC's headers and the library to a folder."""

import sys
from pathlib import Path

from litex.soc.integration.builder import Builder
from litex.tools.litex_sim import SimSoC

from litepqc.soc import add_litepqc, profiles, write_library

folder = Path(sys.argv[1])


def new_soc(**options):
    return SimSoC(cpu_type="vexriscv", uart_name="sim", integrated_main_ram_size=0x20000, **options)


def refused(function, *arguments, **keywords):
    try:
        function(*arguments, **keywords)
    except ValueError as error:
        return bool(str(error))
    return False


profiles.named()
for name in ("default", "mlkem", "saber", "mdf", "compact"):
    profiles.named(name)
for multiplier in ("ntt", "schoolbook", "lpma", "mdf"):
    profiles.named(multiplier=multiplier)
for butterflies in (1, 2, 4, 8, 16):
    profiles.named(name="mlkem", butterflies=butterflies)
for variant in ("plain", "narrow", "packed"):
    profiles.named(multiplier="schoolbook", schoolbook=variant)
for power in range(1, 9):
    profiles.named("saber", channels=1 << power)
for lanes in (2, 4, 8):
    profiles.named("mdf", lanes=lanes)
profiles.named(rings=["256:3329", "512:12289"], dma=True, insecure_lfsr=False)
assert refused(profiles.named, "nosuchprofile")
assert refused(profiles.named, nosuchkeyword=1)
assert refused(profiles.named, butterflies=3)
assert refused(profiles.named, "mlkem", lanes=2)

by_name = new_soc()
add_litepqc(by_name, "compact")
assert "pqc_port" in by_name.bus.regions and not by_name.bus.regions["pqc_port"].cached

by_keyword = new_soc()
add_litepqc(soc=by_keyword, profile=profiles.named("compact", dma=False, insecure_lfsr=True))
write_library(soc=by_keyword, folder=folder / "compact")

soc = new_soc(integrated_rom_size=0x8000)
masters = len(soc.bus.masters)
add_litepqc(soc)
assert soc.pqc is not None and "pqc" in soc.irq.locs and len(soc.bus.masters) > masters
write_library(soc, str(folder / "litepqc"))
Builder(soc, output_dir=str(folder / "soc"), compile_software=False, compile_gateware=False).build(
    build=False
)
