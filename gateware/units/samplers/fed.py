"""The sampling units of a build without Keccak, whose random bits come from the CPU."""

from functools import reduce
from operator import xor
from typing import Any

from migen import Cat, If, Signal

from litepqc.gateware.config import Config
from litepqc.gateware.lib.logic import wire
from litepqc.gateware.units.bus.switch import Receiver
from litepqc.gateware.units.samplers.sampler import Sampler
from litepqc.model.formats import lfsr


class PortSampler(Sampler):
    """Takes two words from the port for each Gaussian coefficient."""

    def _draw(self, config: Config, count: int, advance: Signal) -> tuple[Signal, Signal]:
        self.receiver = receiver = Receiver()
        bits, valid, second, open_ = Signal(64), Signal(), Signal(), Signal()
        self.comb += receiver.ready.eq(open_ & advance)
        self.sync += [
            If(advance, valid.eq(receiver.valid & second)),
            If(receiver.valid, bits.eq(Cat(bits[32:], receiver.data)), second.eq(~second)),
            If(self.start | receiver.valid & receiver.last, open_.eq(self.start)),
        ]
        return bits, valid


class LfsrSampler(Sampler):
    """Takes two words from the port as the seed of an LFSR, which then leaps to a new candidate each cycle.

    Forty bits of its output give away all the rest, so nothing sampled this way is secret.
    """

    precision = lfsr.BITS
    candidates = 1

    def _draw(self, config: Config, count: int, advance: Signal) -> tuple[Signal, Signal]:
        self.receiver = receiver = Receiver()
        state, valid = Signal(lfsr.BITS), Signal()

        # Each bit of the sequence, as the set of the state's bits that it is the sum of.
        sums = [{i} for i in range(lfsr.BITS)]
        for i in range(lfsr.LEAP):
            sums.append(reduce(xor, (sums[i + tap] for tap in lfsr.TAPS)))
        sequence: list[Any] = [reduce(xor, (state[i] for i in sorted(terms))) for terms in sums]

        self.sync += [
            If(valid & advance, state.eq(Cat(sequence[lfsr.LEAP :]))),
            If(receiver.valid & ~receiver.last, state[:32].eq(receiver.data)),
            If(
                receiver.valid & receiver.last,
                state[32:].eq(receiver.data),
                receiver.ready.eq(0),
                valid.eq(1),
            ),
            If(self.writer.filled, valid.eq(0)),
            If(self.start, receiver.ready.eq(1)),
        ]
        return wire(self, Cat(sequence[: lfsr.LEAP]), 64), valid
