"""The hash unit: SHA-3 and SHAKE around the permutation."""

from litex.soc.interconnect import stream
from migen import Cat, If, Mux, Signal

from litepqc.gateware.isa.commands import FIELDS
from litepqc.gateware.lib.logic import choose, register, split, wire
from litepqc.gateware.units.bus.switch import ORIGIN, TARGETS, Receiver, Sender
from litepqc.gateware.units.hashing.keccak import Keccak
from litepqc.gateware.units.unit import Unit
from litepqc.model.hashes import Hash


class Sponge(Unit):
    """A job takes any of these steps, in this order:

    begin:    Start hash function `hash`.
    gather:   Absorb words from `origin`, one a cycle.
    end:      Absorb `count` bytes of `suffix`, and pad.
    squeeze:  Give `length` bytes to `targets`, a word a cycle.
    feed:     Give lanes to the sampler on `source`, one a cycle, until `release`.

    Once padded, the sponge runs ahead: its next lane waits in a register, and the permutation starts when the
    last lane of a block has gone there. `begin` abandons one that turns out not to be needed.
    """

    def __init__(self) -> None:
        steps = [(name, 1) for name in ("begin", "gather", "end", "squeeze", "feed")]
        operands = [(name, FIELDS[name].bits) for name in ("hash", "count", "suffix", "length")]
        super().__init__([*steps, *operands, ORIGIN, TARGETS])
        self.receiver = Receiver()
        self.sender = Sender()
        self.source = stream.Endpoint([("data", 64)])
        self.release = Signal()

        # # #

        self.keccak = keccak = Keccak()
        self._begin = wire(self, self.start & self.job.begin)
        self._last_lane = register(
            self, choose(self.job.hash, [h.rate // 8 - 1 for h in Hash]), enable=self._begin
        )
        self._padded = Signal()
        self.comb += keccak.clear.eq(self._begin)
        self._absorb()
        self._squeeze()

        job = self.current  # A step's bit is cleared when it has been taken.
        pending = Cat(job.gather, job.end, job.squeeze, job.feed)
        self.comb += self.done.eq(self.busy & (pending == 0))

    def _absorb(self) -> None:
        job, keccak, receiver = self.current, self.keccak, self.receiver
        padding = register(self, choose(self.job.hash, [h.padding for h in Hash]), 8, enable=self._begin)
        index, ragged, closing = Signal(len(keccak.word_index)), Signal(2), Signal()
        last_word = wire(self, Cat(1, self._last_lane))
        ending = wire(self, job.end & ~job.gather & keccak.ready)
        whole = wire(self, receiver.valid & (receiver.ragged == 0))
        kept = [
            Mux((receiver.ragged == 0) | (receiver.ragged > k), b, 0)
            for k, b in enumerate(split(receiver.data, 8))
        ]
        suffix = job.suffix | choose(ragged | job.count, [padding << 8 * k for k in range(4)])
        self.comb += [
            receiver.origin.eq(job.origin),
            receiver.ready.eq(job.gather & keccak.ready),
            keccak.absorb.eq(receiver.valid | ending),
            keccak.word.eq(
                Mux(job.gather, Cat(wire(self, b, 8) for b in kept), Mux(closing, 1 << 31, suffix))
            ),
            keccak.word_index.eq(Mux(closing, last_word, index)),
            If((whole & (index == last_word)) | closing, keccak.permute.eq(1)),
        ]
        self.sync += [
            If(whole, index.eq(Mux(index == last_word, 0, index + 1))),
            If(receiver.valid & receiver.last, job.gather.eq(0), ragged.eq(receiver.ragged)),
            If(ending, closing.eq(~closing)),
            If(closing, job.end.eq(0), self._padded.eq(1)),
            If(self._begin, index.eq(0), ragged.eq(0), self._padded.eq(0)),
        ]

    def _squeeze(self) -> None:
        job, keccak, sender, source = self.current, self.keccak, self.sender, self.source
        lane, held, upper = Signal(64), Signal(), Signal()
        taken = wire(self, (source.valid & source.ready) | (sender.fire & (upper | sender.last)))
        fetch = wire(self, self._padded & keccak.ready & (~held | taken))
        last_lane = keccak.lane_index == self._last_lane
        self.comb += [
            source.valid.eq(job.feed & held),
            source.data.eq(lane),
            sender.valid.eq(job.squeeze & held),
            sender.data.eq(Mux(upper, lane[32:], lane[:32])),
            sender.last.eq(job.length <= 4),
            sender.targets.eq(job.targets),
            self.working.eq(
                (self.busy & keccak.running) | keccak.absorb | source.valid & source.ready | sender.fire
            ),
            If(fetch & last_lane, keccak.permute.eq(1)),
        ]
        self.sync += [
            If(taken, held.eq(0)),
            If(
                fetch,
                lane.eq(keccak.lane),
                held.eq(1),
                keccak.lane_index.eq(Mux(last_lane, 0, keccak.lane_index + 1)),
            ),
            If(
                sender.fire,
                upper.eq(~upper),
                job.length.eq(job.length - 4),
                If(sender.last, job.squeeze.eq(0), upper.eq(0)),
            ),
            If(self.release, job.feed.eq(0)),
            If(self._begin, held.eq(0), keccak.lane_index.eq(0)),
        ]
