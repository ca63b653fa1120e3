"""Adding the coprocessor to a LiteX SoC."""

from typing import Any

from litex.soc.integration.soc import SoCRegion

from litepqc.gateware.config import ConfigError
from litepqc.gateware.coprocessor import Coprocessor
from litepqc.soc import profiles
from litepqc.soc.profiles import Profile


def add_litepqc(soc: Any, profile: str | Profile = "default") -> None:
    """Add the coprocessor to `soc` as `soc.pqc`, with its CSRs, its interrupt and its bus port.

    `profile` is a profile's name, or what `profiles.named` returned.
    """
    config = (profiles.named(profile) if isinstance(profile, str) else profile).config
    soc.check_if_exists("pqc")
    if soc.csr.data_width != 32:
        raise ConfigError(f"the coprocessor needs a CSR data width of 32, not {soc.csr.data_width}")
    bus = getattr(soc, "dma_bus", soc.bus)
    bursting = bus.bursting and bus.standard == "wishbone" and bus.data_width == 32
    soc.add_module("pqc", Coprocessor(config, bursting=bursting))
    if config.dma:
        bus.add_master("pqc", soc.pqc.bus)
    else:
        soc.bus.add_slave("pqc_port", soc.pqc.bus, SoCRegion(size=0x100, cached=False))
    if soc.irq.enabled:
        soc.irq.add("pqc", use_loc_if_exists=True)
