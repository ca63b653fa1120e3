"""The interface that every multiplier has."""

from enum import IntEnum
from typing import ClassVar

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from migen import Signal

from litepqc.gateware.config import Config
from litepqc.gateware.storage.ports import Geometry, Port


class Operation(IntEnum):
    """What a job asks of a multiplier; each is the command of the same name."""

    NTT = 0
    INTT = 1
    POINTWISE = 2
    POINTWISE_ADD = 3
    MUL = 4
    MUL_ADD = 5
    MUL_ADD2 = 6


class Multiplier(LiteXModule):
    """A polynomial multiplier that works on the slot memory.

    It may take a job before the last one is done, but must then keep their accesses in order itself.

    job:     The next operation and its slots. Held until `ready`.
    done:    One pulse per job, in order, no earlier than the cycle of its last write.
    fault:   Raised if a second factor has a coefficient beyond `limit`.
    ring:    Position of the current ring in `config.rings`. It changes only while no job is under way.
    reads, writes:  Ports to the slots. They come before every other unit's, so the first of each is always
             ready; a later one waits only for an earlier one on the same bank.
    wipe, clean:  A wipe holds the multiplier in reset and raises `wipe`. A multiplier with memories of its own,
             or registers without reset, zeroes them meanwhile, and raises `clean` when it has.
    """

    features: ClassVar[frozenset[str]]
    """Its commands: any of "transforms", "products" and "twin_products"."""

    @classmethod
    def check(cls, config: Config) -> None:
        """Raise ConfigError if this multiplier cannot be built so."""
        raise NotImplementedError

    @classmethod
    def row(cls, config: Config) -> int:
        """Coefficients that it reads or writes at once: a power of two, at least 2."""
        raise NotImplementedError

    @classmethod
    def limit(cls, config: Config) -> int | None:
        """The largest magnitude of a coefficient of the second factor, or None if any will do."""
        return None

    @classmethod
    def geometry(cls, config: Config) -> Geometry:
        return Geometry(config.slots, config.n // cls.row(config), cls.row(config), config.width)

    def __init__(self, config: Config, reads: int = 1, writes: int = 1) -> None:
        geometry = self.geometry(config)
        slots = ["d", "a", "b", "c"] + (["d2", "a2", "c2"] if "twin_products" in self.features else [])
        self.job = stream.Endpoint([("operation", 3)] + [(name, geometry.slot_bits) for name in slots])
        self.done = Signal()
        self.fault = Signal()
        self.ring = Signal(max=max(2, len(config.rings)))
        self.reads = [Port(geometry) for _ in range(reads)]
        self.writes = [Port(geometry) for _ in range(writes)]
        self.wipe = Signal()
        self.clean = Signal(reset=1)
