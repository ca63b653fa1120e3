"""What a build of the coprocessor contains."""

import zlib
from dataclasses import dataclass

from litepqc.gateware.isa import commands
from litepqc.gateware.isa.formats import CodingId, DistributionId, numbering
from litepqc.model import sets
from litepqc.model.formats import lfsr
from litepqc.model.formats.codings import Coding, words
from litepqc.model.formats.distributions import Distribution
from litepqc.model.rings import Ring
from litepqc.model.schemes.base import ParameterSet


class ConfigError(ValueError):
    """A combination of options that cannot be built. The message says why, and what would work."""


@dataclass(frozen=True)
class Config:
    """A build of the coprocessor. What it does not list costs no logic.

    rings:        The rings, in the order in which the `ring` command numbers them.
    sets:         Names of the parameter sets to provide codings and samplers for, where their ring is listed.
    multiplier:   A name in `multipliers.ENGINES`.
    butterflies:  Width of the NTT multiplier.
    schoolbook:   Variant of the schoolbook multiplier.
    channels:     Width of the LPMA multiplier.
    lanes:        Width of the MDF multiplier.
    stage_cycles: Depth of each stage of the MDF multiplier.
    slots:        Polynomials held.
    banks:        Memories that the slots are dealt out to. Units on different banks never wait for each other.
    queue_words:  Depth of the command queue.
    keccak:       Whether there is a hash unit, with its seed registers.
    dma:          Whether bytes move by DMA, or through a port that the CPU reads and writes.
    block_ram:    Whether the slots may be in block RAM, or must be in LUT RAM.
    insecure_lfsr:  Whether an LFSR feeds the samplers, as in the lightweight paper. It keeps no secret.
    profiling:    Whether there are counters of what each unit does.
    """

    rings: tuple[Ring, ...]
    sets: tuple[str, ...] = ()
    multiplier: str = "ntt"
    butterflies: int = 4
    schoolbook: str = "packed"
    channels: int = 128
    lanes: int = 8
    stage_cycles: int = 2
    slots: int = 16
    banks: int = 4
    queue_words: int = 512
    keccak: bool = True
    dma: bool = True
    block_ram: bool = True
    insecure_lfsr: bool = False
    profiling: bool = False

    @property
    def width(self) -> int:
        """Bits in a stored coefficient."""
        return max(ring.bits for ring in self.rings)

    @property
    def n(self) -> int:
        """Coefficients in a slot."""
        return max(ring.n for ring in self.rings)

    @property
    def known_sets(self) -> list[ParameterSet]:
        """The sets of this build's firmware: the built-in ones, and the custom one if there is one."""
        return [sets.find(name) for name in dict.fromkeys([*sets.SETS, *self.sets])]

    @property
    def accelerated(self) -> list[ParameterSet]:
        """The sets that run on the coprocessor."""
        return [s for s in map(sets.find, self.sets) if s.ring in self.rings]

    @property
    def compares(self) -> bool:
        """Whether there is the comparator that a KEM's implicit rejection needs."""
        return self.keccak and any(s.is_kem for s in self.accelerated)

    @property
    def codings(self) -> list[Coding]:
        wanted = [*map(words, self.rings), *(c for s in self.accelerated for c in s.codings)]
        return list(dict.fromkeys(wanted))

    @property
    def distributions(self) -> list[Distribution]:
        """A build that is fed by the CPU leaves rejection sampling to it: its length is not known ahead."""
        wanted = dict.fromkeys(d for s in self.accelerated for d in s.distributions)
        return [d for d in wanted if self.keccak or self.insecure_lfsr or not d.rejection_sampling]

    @property
    def coding_numbers(self) -> dict[str, int]:
        """By name, the `coding` operand of every coding that the firmware knows."""
        return numbering(CodingId, (c.name for s in self.known_sets for c in s.codings))

    @property
    def distribution_numbers(self) -> dict[str, int]:
        """By name, the `distribution` operand of every distribution that the firmware knows."""
        return numbering(DistributionId, (d.name for s in self.known_sets for d in s.distributions))

    def number(self, form: Coding | Distribution) -> int:
        """The operand that names a coding or a distribution in its ring."""
        return (self.coding_numbers if isinstance(form, Coding) else self.distribution_numbers)[form.name]

    def fed_bytes(self, distribution: Distribution) -> int:
        """What a `sample` takes from the port, in a build without Keccak."""
        return lfsr.SEED_BYTES if self.insecure_lfsr else distribution.ring.n * distribution.field_bits // 8

    @property
    def signature(self) -> int:
        """A checksum of the options and the revision, by which firmware recognises the build that it is for."""
        return zlib.crc32(repr(self).encode(), commands.REVISION)
