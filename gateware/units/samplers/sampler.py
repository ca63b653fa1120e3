"""The sampling unit."""

from typing import ClassVar

from migen import Cat, Constant, Signal

from litepqc.gateware.config import Config
from litepqc.gateware.lib.fanout import copies
from litepqc.gateware.lib.logic import Value, any_of, choose, register, split, wire
from litepqc.gateware.storage.ports import Geometry
from litepqc.gateware.storage.streams import SlotWriter, lanes_within
from litepqc.gateware.units.samplers.base import Feed, Shaper
from litepqc.gateware.units.samplers.binomial import BinomialShaper
from litepqc.gateware.units.samplers.bounded import BoundedShaper
from litepqc.gateware.units.samplers.challenge import ChallengeShaper
from litepqc.gateware.units.samplers.compactor import Compactor
from litepqc.gateware.units.samplers.gaussian import GaussianShaper
from litepqc.gateware.units.samplers.uniform import UniformShaper
from litepqc.gateware.units.unit import FormatUnit
from litepqc.model.formats.distributions import (
    GAUSSIAN_PRECISION,
    Binomial,
    Bounded,
    Challenge,
    Distribution,
    Gaussian,
    Uniform,
)

SHAPERS: dict[type[Distribution], type[Shaper]] = {
    Uniform: UniformShaper,
    Binomial: BinomialShaper,
    Gaussian: GaussianShaper,
    Bounded: BoundedShaper,
    Challenge: ChallengeShaper,
}
"""The circuit for each class of distribution. A field is the group of random bits that makes one candidate.

A new class in the model, with its `field_bits` and `drops`, needs a `Shaper` and an entry here. One that drops
fields takes an unknown number of them, so it runs only where Keccak or the LFSR gives the bits.
"""


class Sampler(FormatUnit[Distribution]):
    """Fills slot `d` with samples of entry `format` of the build's distributions.

        draw ──bits──► the job's shaper ──candidates──► compactor ──whole groups──► writer ──rows──► slot

    | Part      | Does                                                                | Stages |
    | draw      | Gives a cycle's random bits. A subclass in sources.py defines it.   | 0 to 2 |
    | shaper    | Makes a candidate of each field, and says which to keep.            | 1 or 6 |
    | compactor | Closes the gaps that the dropped ones leave.                        | 1 or 3 |
    | writer    | Gathers rows, and writes them when the slot's bank is free.         | 2      |

    All of it stalls at once when the writer does. A cycle takes `lanes` candidates, or as many as
    64 bits have fields for. Rejection sampling cannot know how many it needs, so it draws until the slot is full,
    and what is then on its way is flushed. So make any new register with `Stages(self, advance, self.flush)`: its
    `next` for data, and its `flag` for a bit such as `keep`. No part depends on the depth of another.

    Attributes:
        writer:    Its `port` goes to the slots.
        lanes:     The most candidates in a cycle.
        memories:  The shapers' memories, which a wipe must clear.
        flush:     A pulse once the job's last coefficient is in the writer.
    """

    precision: ClassVar[int] = GAUSSIAN_PRECISION
    """Bits in an entry of a Gaussian table."""
    one_field: ClassVar[bool] = False
    """Whether `draw` has bits for lane 0 alone."""

    def __init__(self, config: Config, geometry: Geometry) -> None:
        super().__init__([("d", geometry.slot_bits)], config.distributions)
        last_row = self.constant(lambda d: d.ring.n // geometry.row - 1)
        self.lanes = lanes_within(geometry, config.sampler_lanes)
        self.writer = writer = SlotWriter(geometry, self.lanes, ~self.busy, self.current.d, last_row)
        self.flush = register(self, writer.filled)

        # # #

        # The pipeline moves in the cycles in which the writer is ready. It is too wide for one enable, so each
        # half gets a register of its own that equals that `ready`.
        advance, advance_shapers = copies(self, writer.ready_next, 2)

        draws = Signal()
        bits, valid = self.draw(draws)
        q = self.constant(lambda d: d.ring.q)
        feed = Feed(self, bits, valid, q, self.lanes, self.precision, advance_shapers, self.flush)
        candidates, keep, pauses = self._shape(feed)
        self.compactor = Compactor(candidates, keep, advance, self.flush)
        self._write(self.compactor, len(q), geometry.width)
        self.comb += [
            draws.eq(advance & ~pauses),
            self.working.eq(valid & advance),
            self.done.eq(writer.done),
        ]

    def _shape(self, feed: Feed) -> tuple[list[Signal], Signal, Value]:
        """The job's candidates, a bit for each that is kept, and whether the bits must stay for another cycle."""
        # Every shaper of the build sees the bits, and `select` picks the results of the job's.
        classes, select = self.options(lambda d: SHAPERS[type(d)])
        shapers = [shaper(feed) for shaper in classes]
        self.submodules += shapers
        self.memories = [memory for shaper in shapers for memory in shaper.memories]
        candidates = [wire(self, choose(select, [s.values[i] for s in shapers])) for i in range(self.lanes)]
        lanes_in_use = self.constant(lambda d: (1 << self._candidates_per_cycle(d)) - 1)
        keep = wire(self, choose(select, [s.keep for s in shapers]) & lanes_in_use, self.lanes)
        return candidates, keep, any_of(shaper.pauses for shaper in shapers)

    def _candidates_per_cycle(self, distribution: Distribution) -> int:
        """A serial shaper fills all lanes from its one field. Any other makes a candidate of each field."""
        return self.lanes if SHAPERS[type(distribution)].serial else self.fields_per_cycle(distribution)

    def _write(self, compactor: Compactor, sample_bits: int, slot_bits: int) -> None:
        """Pad the samples, since a slot may be wider than any ring that is sampled in."""
        padded = [Cat(x, Constant(0, slot_bits))[:slot_bits] for x in split(compactor.group, sample_bits)]
        self.comb += [self.writer.sink.valid.eq(compactor.valid), self.writer.sink.data.eq(Cat(padded))]

    def draw(self, advance: Signal) -> tuple[Signal, Signal]:
        """The random bits for one cycle of the shapers, and whether they count. They move on `advance`."""
        raise NotImplementedError

    def fields_per_cycle(self, distribution: Distribution) -> int:
        """How many lanes, from the first, get a field. The fields in 64 bits are rounded down to a power of two."""
        at_hand = 64 // distribution.field_bits
        serial = self.one_field or SHAPERS[type(distribution)].serial
        return 1 if serial else min(self.lanes, 1 << at_hand.bit_length() - 1)

    def bits_per_cycle(self, distribution: Distribution) -> int:
        return distribution.field_bits * self.fields_per_cycle(distribution)
