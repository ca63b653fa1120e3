"""What a build of the coprocessor contains."""

import zlib
from dataclasses import dataclass

from litepqc.gateware.isa import commands
from litepqc.model.formats import lfsr
from litepqc.model.formats.codings import Coding
from litepqc.model.formats.distributions import Distribution
from litepqc.model.rings import Ring
from litepqc.model.sets import SETS, ParameterSet, RlweSet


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
    def accelerated(self) -> list[ParameterSet]:
        """The sets that run on this build. One with a ring wider than 16 bits only multiplies and adds."""
        return [SETS[name] for name in self.sets if SETS[name].ring in self.rings and self.width <= 16]

    @property
    def hashes(self) -> bool:
        return self.keccak and self.width <= 16

    @property
    def compares(self) -> bool:
        """Whether there is the comparator that a KEM's implicit rejection needs."""
        return self.hashes and any(not isinstance(s, RlweSet) for s in self.accelerated)

    @property
    def codings(self) -> list[tuple[Ring, Coding]]:
        wanted = [(ring, Coding.WORDS) for ring in self.rings]
        return list(dict.fromkeys(wanted + [(s.ring, c) for s in self.accelerated for c in s.codings]))

    @property
    def distributions(self) -> list[tuple[Ring, Distribution]]:
        """A build that is fed by the CPU leaves rejection sampling to it: its length is not known ahead."""
        wanted = dict.fromkeys((s.ring, d) for s in self.accelerated for d in s.distributions)
        return [(r, d) for r, d in wanted if self.keccak or self.insecure_lfsr or not d.is_uniform]

    def fed_bytes(self, ring: Ring, distribution: Distribution) -> int:
        """What a `sample` takes from the port, in a build without Keccak."""
        return lfsr.SEED_BYTES if self.insecure_lfsr else ring.n * distribution.field_bits(ring) // 8

    @property
    def signature(self) -> int:
        """A checksum of the options and the revision, by which firmware recognises the build that it is for."""
        return zlib.crc32(repr(self).encode(), commands.REVISION)
