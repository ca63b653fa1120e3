"""What one build of the C library holds."""

from dataclasses import dataclass, replace
from functools import cached_property

from litepqc.gateware.config import Config
from litepqc.model.rings import MLDSA, Ring
from litepqc.model.schemes.base import ParameterSet
from litepqc.model.schemes.mldsa import MldsaSet
from litepqc.model.sets import SETS


@dataclass(frozen=True)
class Contents:
    """hw:    The coprocessor, or None for a library with the CPU back end alone.
    sets:  Every set, in the order of their ids.
    signature_sets:  The same for those that sign.
    """

    hw: Config | None
    sets: tuple[ParameterSet, ...]
    signature_sets: tuple[MldsaSet, ...]

    @classmethod
    def of(cls, hw: Config | None, *more: ParameterSet | MldsaSet) -> "Contents":
        """The library for a coprocessor, with any more sets that only the CPU is to run."""
        known = [*hw.known_sets, *hw.signature_sets] if hw else SETS.values()
        every: list[ParameterSet | MldsaSet] = [*dict.fromkeys([*known, *more])]
        every.sort(key=lambda s: s.id)
        return cls(
            hw,
            tuple(s for s in every if isinstance(s, ParameterSet)),
            tuple(s for s in every if isinstance(s, MldsaSet)),
        )

    @cached_property
    def cpu(self) -> Config:
        """The CPU back end, as a coprocessor that has every set: its rings, codings and distributions."""
        rings = dict.fromkeys(s.ring for s in self.sets)
        return Config(rings=tuple(rings), sets=tuple(s.name for s in self.sets))

    @cached_property
    def signing(self) -> Config:
        """The same for the signature sets. It numbers their formats as the coprocessor does."""
        return Config(rings=(MLDSA,), sets=(*self.cpu.sets, *(s.name for s in self.signature_sets)))

    @property
    def sized(self) -> Config:
        """Whose codings have their sizes in a table. Without DMA, the CPU must also know those of signatures."""
        both = replace(self.signing, rings=(*self.cpu.rings, MLDSA))
        return both if self.hw and self.signers and not self.hw.dma else self.cpu

    @property
    def rings(self) -> list[Ring]:
        """Every ring of either path, the CPU's first."""
        return list(dict.fromkeys(self.cpu.rings + (self.hw.rings if self.hw else ())))

    def ids_in(self, ring: Ring) -> list[int]:
        return [s.id for s in self.sets if s.ring == ring]

    @property
    def accelerated(self) -> list[ParameterSet]:
        return self.hw.accelerated if self.hw else []

    @property
    def signers(self) -> list[MldsaSet]:
        return self.hw.signers if self.hw else []

    @property
    def schemes(self) -> dict[str, list[ParameterSet]]:
        """The sets of each scheme, by its name. A scheme's place here is its value in `pqc_scheme`."""
        names = dict.fromkeys(s.scheme for s in self.sets)
        return {name: [s for s in self.sets if s.scheme == name] for name in names}
