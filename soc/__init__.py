"""The coprocessor inside a LiteX SoC. `add_litepqc`, `write_library` and `profiles.named` are public."""

from litepqc.soc import profiles
from litepqc.soc.integration import add_litepqc
from litepqc.soc.integration.library import write_library

__all__ = ["add_litepqc", "profiles", "write_library"]
