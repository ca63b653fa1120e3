"""The interface of the circuits that turn random fields into coefficients."""

from dataclasses import dataclass
from typing import ClassVar

from litex.gen import LiteXModule
from migen import Signal

from litepqc.gateware.lib.logic import Value
from litepqc.gateware.lib.stages import Stages
from litepqc.gateware.storage.memory import WipedMemory
from litepqc.gateware.units.unit import FormatUnit
from litepqc.model.formats.distributions import Distribution


@dataclass(frozen=True)
class Feed:
    """What a shaper is given.

    unit:       The sampler. Its `constant` and `options` tell of the current job's distribution. The function
                that they are given sees every distribution of the build, also those of other classes.
    bits:       The random bits for one cycle: a field for each candidate, the first one lowest.
    valid:      Whether they count.
    q:          The job's modulus. Candidates are as wide as this.
    lanes:      The most candidates that the sampler takes in a cycle.
    precision:  Bits in an entry of a Gaussian table.
    advance, flush:  As in `Stages`.
    """

    unit: FormatUnit[Distribution]
    bits: Signal
    valid: Signal
    q: Signal
    lanes: int
    precision: int
    advance: Signal
    flush: Signal

    def field(self, lane: int, stride: int, bits: int) -> Value:
        """The low `bits` of a lane's field, or zero if this cycle's bits do not reach that far."""
        return self.bits[lane * stride :][:bits] if lane * stride < len(self.bits) else 0


class Shaper(LiteXModule):
    """A pipeline of any depth for all the distributions of one class.

    Attributes:
        values:  One candidate per lane, in 0..q-1.
        keep:    A bit per lane. The candidates whose bit is set are the next coefficients, in order. It is
                 zero unless the bits were `valid`; carry that with `stages.flag`, so that a flush clears it.
        stages:  Makes the pipeline's registers.
        pauses:  While high, the feed's bits stay as they are.
        memories:  Any that a wipe must sweep.
    """

    serial: ClassVar[bool] = False
    """Whether it takes one field a cycle, however many lanes it fills."""

    def __init__(self, feed: Feed) -> None:
        self.values = [Signal(len(feed.q)) for _ in range(feed.lanes)]
        self.keep = Signal(feed.lanes)
        self.stages = Stages(self, feed.advance, feed.flush)
        self.pauses = Signal()
        self.memories: list[WipedMemory] = []
