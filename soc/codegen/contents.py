"""What one build of the C library holds."""

from dataclasses import dataclass
from functools import cached_property

from litepqc.gateware.config import Config
from litepqc.model.rings import Ring
from litepqc.model.schemes.base import ParameterSet
from litepqc.model.sets import SETS


@dataclass(frozen=True)
class Contents:
    """hw:    The coprocessor, or None for a library with the CPU back end alone.
    sets:  Every set, in the order of their ids.
    """

    hw: Config | None
    sets: tuple[ParameterSet, ...]

    @classmethod
    def of(cls, hw: Config | None, *more: ParameterSet) -> "Contents":
        """The library for a coprocessor, with any more sets that only the CPU is to run."""
        sets = {*(hw.known_sets if hw else SETS.values()), *more}
        return cls(hw, tuple(sorted(sets, key=lambda s: s.id)))

    @cached_property
    def cpu(self) -> Config:
        """The CPU back end, as a coprocessor that has every set: its rings, codings and distributions."""
        rings = dict.fromkeys(s.ring for s in self.sets)
        return Config(rings=tuple(rings), sets=tuple(s.name for s in self.sets))

    @property
    def rings(self) -> list[Ring]:
        """Every ring of either path, the CPU's first."""
        return list(dict.fromkeys(self.cpu.rings + (self.hw.rings if self.hw else ())))

    @property
    def accelerated(self) -> list[ParameterSet]:
        return self.hw.accelerated if self.hw else []

    @property
    def schemes(self) -> dict[str, list[ParameterSet]]:
        """The sets of each scheme, by its name. A scheme's place here is its value in `pqc_scheme`."""
        names = dict.fromkeys(s.scheme for s in self.sets)
        return {name: [s for s in self.sets if s.scheme == name] for name in names}
