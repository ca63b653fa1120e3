"""What a SoC with a loader has beyond one without: a ROM, and a window on the SPI flash. Private to LitePQC.

No register moves for them, so one firmware.bin runs on both.
"""

from typing import Any

from litex.gen import LiteXModule
from migen import If, Signal

from litepqc.gateware.config import ConfigError
from litepqc.soc.software.firmware import RAM_BYTES
from litepqc.toolchain import companions

ROM_NAME = "boot_rom"
"""Not "rom", which LiteX would fill with its BIOS."""
ROM_ORIGIN = 0x1000_0000
ROM_BYTES = 64 * 1024
"""Its place in the map. On a board it shrinks to what it holds."""
FLASH_ORIGIN = 0x2000_0000

_BUS_MASTERS = {"cpu_bus0", "cpu_bus1", "pqc", "csr"}
"""The CPU's two, our DMA, and the bridge to the CSRs."""
_MEMORIES = {"main_ram", ROM_NAME, "spiflash"}


def core_options(options: dict[str, Any]) -> dict[str, Any]:
    """These arguments of LiteX's SoCCore, for a CPU that starts in the loader."""
    return options | {"cpu_reset_address": ROM_ORIGIN}


def refuse_ways_around(soc: Any) -> None:
    """Raise ConfigError if the SoC could run code that the loader has not verified, or hide RAM from it.

    Uncached regions do not count, since the CPU cannot fetch from them.
    """
    masters = {*soc.bus.masters, *soc.csr.masters}
    memories = {name for name in soc.bus.slaves if soc.bus.regions[name].cached}
    ways = [
        *(f"the bus master {name}" for name in sorted(masters - _BUS_MASTERS)),
        *(f"the cached memory {name}" for name in sorted(memories - _MEMORIES)),
    ]
    if hasattr(soc.cpu, "debug_bus"):
        ways.append("a CPU that has a debug port")
    if soc.cpu.reset_address != ROM_ORIGIN:
        ways.append(f"a CPU that starts at {soc.cpu.reset_address:#x}")
    if ways:
        raise ConfigError(f"--boot-key does not go with {ways[0]}, which would be a way around the loader")


def flash_chip() -> Any:
    """It stands for any flash, since all have the plain read on one wire, with no set-up."""
    from litespi.modules import S25FL128L  # Hundreds of chips, which only a build with a loader waits for.
    from litespi.opcodes import SpiNorFlashOpCodes

    return S25FL128L(SpiNorFlashOpCodes.READ_1_1_1)


class _ClockStart(LiteXModule):
    """Runs the flash's clock for a few cycles after a reset, long before the loader selects the flash.

    A clock that goes through STARTUPE2 loses its first three cycles. LiteSPI (2024.12 to 2026.04) therefore
    leaves it running until it has counted three, but counts only while the clock is enabled for a transfer.
    The first command would then start at any phase of that clock, and at one of them lose a bit.
    """

    CYCLES = 4

    def __init__(self, clkgen: Any) -> None:
        left = Signal(max=self.CYCLES + 1, reset=self.CYCLES)
        self.comb += If(left != 0, clkgen.en.eq(1))
        self.sync += If((left != 0) & clkgen.negedge, left.eq(left - 1))


def add(soc: Any, image_offset: int, model: Any = None) -> None:
    """Add the ROM, still empty, and a flash that can only be read. `model` stands in for the PHY and the chip."""
    refuse_ways_around(soc)  # Early too, since another memory may lie where the ROM is to go.
    if soc.integrated_main_ram_size < RAM_BYTES:
        raise ConfigError(
            f"--boot-key needs an on-chip RAM of {RAM_BYTES // 1024} KiB or more, for the loader"
        )
    soc.add_rom(ROM_NAME, ROM_ORIGIN, ROM_BYTES)
    soc.mem_map = soc.mem_map | {"spiflash": FLASH_ORIGIN}
    with companions.using("litespi"):
        chip = model.flash if model else flash_chip()
        soc.add_spi_flash(mode="1x", module=chip, phy=model, with_master=False, with_csr=False)
    soc.bus.regions["spiflash"].mode = "rx"
    if not hasattr(soc, "spiflash"):  # LiteX 2024.12 has another name for the module.
        soc.csr.locs["spiflash_phy"] = soc.csr.locs.pop("spiflash")
    soc.add_constant("BOOT_IMAGE_ADDRESS", FLASH_ORIGIN + image_offset)
    if not model:
        pads = soc.platform.lookup_request("spiflash")
        # Both are active low, and LiteSPI lets them float.
        soc.comb += [getattr(pads, name).eq(1) for name in ("wp", "hold") if hasattr(pads, name)]
        if soc.platform.device.startswith("xc7") and not hasattr(pads, "clk"):
            phy = soc.spiflash.phy if hasattr(soc, "spiflash") else soc.spiflash_phy
            soc.flash_clock_start = _ClockStart(phy.spiflash_phy.clkgen)
