"""The multipliers. A build has one."""

from litepqc.gateware.config import Config, ConfigError
from litepqc.gateware.units.multipliers.base import Multiplier
from litepqc.gateware.units.multipliers.lpma import LpmaMultiplier
from litepqc.gateware.units.multipliers.mdf import MdfMultiplier
from litepqc.gateware.units.multipliers.ntt import NttMultiplier
from litepqc.gateware.units.multipliers.schoolbook import SchoolbookMultiplier

ENGINES: dict[str, type[Multiplier]] = {
    "ntt": NttMultiplier,
    "schoolbook": SchoolbookMultiplier,
    "lpma": LpmaMultiplier,
    "mdf": MdfMultiplier,
}


def engine(config: Config) -> type[Multiplier]:
    if config.multiplier not in ENGINES:
        raise ConfigError(f"there is no multiplier {config.multiplier!r}; choose from {', '.join(ENGINES)}")
    return ENGINES[config.multiplier]
