"""The units of a build, and the switch between them."""

from litex.gen import LiteXModule
from migen import If, Signal

from litepqc.gateware.config import Config
from litepqc.gateware.isa.commands import Fault
from litepqc.gateware.units.adder import Adder
from litepqc.gateware.units.bus.dma import Dma
from litepqc.gateware.units.bus.mover import Mover
from litepqc.gateware.units.bus.port import WordPort
from litepqc.gateware.units.bus.remote import RemoteMover
from litepqc.gateware.units.bus.switch import ORIGINS, SIGNING_ORIGINS, Origin, Receiver, Switch, Target
from litepqc.gateware.units.codec.packer import Packer
from litepqc.gateware.units.codec.unpacker import Unpacker
from litepqc.gateware.units.hashing.comparator import Comparator
from litepqc.gateware.units.hashing.sponge import PipelinedSponge, Sponge
from litepqc.gateware.units.hints import Hints
from litepqc.gateware.units.multipliers import engine
from litepqc.gateware.units.samplers.sampler import Sampler
from litepqc.gateware.units.samplers.sources import HashSampler, sampler_for
from litepqc.gateware.units.seeds import Seeds


def mover_for(config: Config, bursting: bool) -> Mover:
    return Dma(bursting, config.word_bytes) if config.dma else WordPort()


class Datapath(LiteXModule):
    """Everything that a wipe resets.

    units:          By the names that `control.routes` uses.
    reads, writes:  Their ports to the slots, in order of priority.
    wiped:          Those parts that have a `wipe` input and a `clean` output.
    list_words:     Where the switch delivers a command list, in a build with DMA.
    """

    def __init__(self, config: Config, ring: Signal, bursting: bool, own_clock: bool = False) -> None:
        self.fault = Signal(max=len(Fault))

        # # #

        self.multiplier = multiplier = engine(config)(config)
        geometry = multiplier.geometry(config)
        self.adder = adder = Adder(config, geometry, ring)
        self.unpacker = unpacker = Unpacker(config, geometry)
        self.packer = packer = Packer(config, geometry)
        # A wide DMA has a port of the RAM to itself, which can be on any clock. Other movers need the bus's.
        is_remote = own_clock and config.word_bytes == 4
        self.mover = mover = RemoteMover() if is_remote else mover_for(config, bursting)
        self.comb += [
            multiplier.ring.eq(ring),
            self.fault.eq(mover.fault),
            If(multiplier.fault, self.fault.eq(Fault.OPERAND)),
        ]

        self.reads = [*multiplier.reads, packer.reader.port, adder.read]
        self.writes = [*multiplier.writes, adder.write, unpacker.writer.port]
        self.wiped: list[LiteXModule] = [multiplier, mover]
        senders = {Origin.BUS: mover.sender, Origin.PACKER: packer.sender}
        receivers = {Target.BUS: mover.receiver, Target.UNPACKER: unpacker.receiver}

        self.list_words = Receiver(config.word_bytes) if config.dma else None
        if self.list_words is not None:
            receivers[Target.LIST] = self.list_words
        sponge_kind = PipelinedSponge if own_clock else Sponge
        if config.keccak:
            self.sponge = sponge = sponge_kind(config.word_bytes)
            self.seeds = seeds = Seeds(config.word_bytes, in_pairs=bool(config.signers))
            self.wiped.append(seeds.memory)
            senders |= {Origin.SPONGE: sponge.sender, Origin.SEEDS: seeds.sender}
            receivers |= {Target.SPONGE: sponge.receiver, Target.SEEDS: seeds.receiver}
        if config.distributions:
            self.sampler = sampler = sampler_for(config)(config, geometry)
            self.writes.insert(-1, sampler.writer.port)
            if config.keccak:
                self.comb += [sponge.source.connect(sampler.sink), sponge.release.eq(sampler.release)]
            else:
                receivers[Target.SAMPLER] = sampler.receiver
        if config.has_second_sponge:
            self.second_sponge = sponge = sponge_kind(config.word_bytes)
            self.second_sampler = sampler = HashSampler(config, geometry)
            self.comb += [sponge.source.connect(sampler.sink), sponge.release.eq(sampler.release)]
            self.writes.insert(-1, sampler.writer.port)
            senders[Origin.SECOND_SPONGE], receivers[Target.SECOND_SPONGE] = sponge.sender, sponge.receiver
        if config.signers:
            self.hints = hints = Hints(config.word_bytes)
            self.wiped.append(hints.memory)
            senders[Origin.HINTS], receivers[Target.HINTS] = hints.sender, hints.receiver
        if config.compares:
            self.comparator = comparator = Comparator(config.word_bytes)
            self.comb += comparator.verdict.connect(seeds.verdict)
            receivers |= {Target.EXPECTED: comparator.expected, Target.ACTUAL: comparator.actual}
        self.switch = Switch(senders, receivers, SIGNING_ORIGINS if config.signers else ORIGINS)

        names = (
            "mover",
            "seeds",
            "sponge",
            "sampler",
            "second_sponge",
            "second_sampler",
            "unpacker",
            "multiplier",
            "adder",
            "packer",
            "comparator",
            "hints",
        )
        self.units = {name: getattr(self, name) for name in names if hasattr(self, name)}
        self.wiped += [m for unit in self.units.values() if isinstance(unit, Sampler) for m in unit.memories]
