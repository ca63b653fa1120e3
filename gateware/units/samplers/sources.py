"""Where a sampler's random bits come from: Keccak, the CPU, or the lightweight paper's LFSR."""

from functools import reduce
from operator import xor

from litex.soc.interconnect import stream
from migen import Cat, If, Signal

from litepqc.gateware.config import Config
from litepqc.gateware.lib.gearbox import Gearbox
from litepqc.gateware.lib.logic import register, wire
from litepqc.gateware.lib.stages import Stages
from litepqc.gateware.units.bus.switch import Receiver
from litepqc.gateware.units.samplers.sampler import Sampler
from litepqc.model.formats import lfsr


class HashSampler(Sampler):
    """Takes the sponge's 64-bit words, and cuts them into a cycle's worth of fields.

    A distribution that drops nothing takes exactly the words that it needs, so the next job can go on from there.
    One that drops values takes a few more.

    Attributes:
        sink:     The words.
        release:  A pulse when the job wants no more of them.
    """

    def draw(self, advance: Signal) -> tuple[Signal, Signal]:
        self.sink = sink = stream.Endpoint([("data", 64)])
        self.release = Signal()

        # # #

        sizes, size = self.options(self.bits_per_cycle)
        self.gearbox = gearbox = Gearbox([sink.data], sizes, size)

        drops = self.constant(lambda d: d.drops)
        needed = self.constant(lambda d: d.ring.n * d.field_bits // len(sink.data) - 1)
        count, wanting, takes_last = Signal(len(needed), reset=1), Signal(), Signal()
        taken = wire(self, sink.valid & sink.ready)
        has_enough = wire(self, wanting & ((taken & takes_last) | self.writer.filled))
        self.sync += [
            If(taken, count.eq(count + 1), takes_last.eq((count == needed) & ~drops)),
            If(~self.busy, count.eq(1), takes_last.eq(0)),
            wanting.eq(self.start | (wanting & ~has_enough)),
            self.release.eq(has_enough),
        ]
        self.comb += [
            gearbox.sink.valid.eq(sink.valid & wanting),
            sink.ready.eq(gearbox.sink.ready & wanting),
            gearbox.source.ready.eq(advance),
            gearbox.flush.eq(self.flush),
        ]
        stages = Stages(self, advance, self.flush)
        return stages.next(gearbox.source.data), stages.flag(gearbox.source.valid)


class PortSampler(Sampler):
    """Takes two words from `receiver` for each Gaussian coefficient."""

    def draw(self, advance: Signal) -> tuple[Signal, Signal]:
        self.receiver = receiver = Receiver()

        # # #

        bits, is_second, wanting = Signal(64), Signal(), Signal()
        self.comb += receiver.ready.eq(wanting & advance)
        self.sync += [
            If(receiver.valid, bits.eq(Cat(bits[32:], receiver.data)), is_second.eq(~is_second)),
            wanting.eq(self.start | (wanting & ~(receiver.valid & receiver.last))),
        ]
        return bits, register(self, receiver.valid & is_second, enable=advance)


class LfsrSampler(Sampler):
    """Takes two words from `receiver` as the seed of an LFSR, which then leaps to a new candidate each cycle.

    Forty bits of its output give away all the rest, so nothing sampled this way is secret.

    Attributes:
        ahead:  The job has written four rows and drops nothing, so only its bank can delay the others.
    """

    precision = lfsr.BITS
    one_field = True

    def draw(self, advance: Signal) -> tuple[Signal, Signal]:
        self.receiver = receiver = Receiver()
        self.ahead = self.busy & self.constant(lambda d: not d.drops) & (self.writer.port.row >= 4)

        # # #

        state, valid = Signal(lfsr.BITS), Signal()

        # Each bit of the sequence, as the set of the state's bits that it is the sum of.
        sums = [{i} for i in range(lfsr.BITS)]
        for i in range(lfsr.LEAP):
            sums.append(reduce(xor, (sums[i + tap] for tap in lfsr.TAPS)))
        sequence = [reduce(xor, (state[i] for i in sorted(terms))) for terms in sums]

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


def sampler_for(config: Config) -> type[Sampler]:
    if config.keccak:
        return HashSampler
    return LfsrSampler if config.insecure_lfsr else PortSampler
