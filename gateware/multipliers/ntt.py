"""The scalable NTT multiplier."""

from litepqc.gateware.config import Config, ConfigError
from litepqc.gateware.multipliers.base import Multiplier
from litepqc.model import ntt

BUTTERFLIES = (1, 2, 4, 8, 16)


class NttMultiplier(Multiplier):
    features = frozenset({"transforms"})

    @classmethod
    def check(cls, config: Config) -> None:
        if config.butterflies not in BUTTERFLIES:
            nearest = min(BUTTERFLIES, key=lambda b: abs(b - config.butterflies))
            raise ConfigError(
                f"the NTT has 1, 2, 4, 8 or 16 butterflies, not {config.butterflies}; the nearest is {nearest}"
            )
        for ring in config.rings:
            if not ntt.has_transform(ring):
                raise ConfigError(
                    f"ring {ring} has no NTT: q must be a prime that is 1 modulo n; "
                    f"the nearest is {ntt.nearest_ring(ring)}"
                )

    @classmethod
    def row(cls, config: Config) -> int:
        return 2 * config.butterflies
