"""The multipliers. A build has one."""

from litepqc.gateware.config import Config, ConfigError
from litepqc.gateware.multipliers.base import Multiplier
from litepqc.gateware.multipliers.lpma import LpmaMultiplier
from litepqc.gateware.multipliers.mdf import MdfMultiplier
from litepqc.gateware.multipliers.ntt import NttMultiplier
from litepqc.gateware.multipliers.schoolbook import SchoolbookMultiplier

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
