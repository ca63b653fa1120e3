"""The hash unit: SHA-3 and SHAKE around the permutation."""

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from migen import Cat, If, Mux, Signal

from litepqc.gateware.isa.commands import FIELDS
from litepqc.gateware.lib.logic import choose, register, split, wire
from litepqc.gateware.units.bus.switch import ORIGIN, TARGETS, Receiver, Sender, word_layout
from litepqc.gateware.units.hashing.keccak import Keccak
from litepqc.gateware.units.unit import Unit
from litepqc.model.hashes import Hash


class Joiner(LiteXModule):
    """Joins runs of bytes of any length into whole words. Its output is two cycles behind its input.

    Attributes:
        sink:     Words, of which the first `ragged` bytes count, or all if that is 0.
        source:   The same bytes with no gaps. `last` goes with the word that its input completes or ends in.
        offset:   How many bytes of a word `sink` has been given so far.
        restart:  Drop those.
    """

    def __init__(self, word_bytes: int) -> None:
        bits = 8 * word_bytes
        self.sink = sink = stream.Endpoint(word_layout(word_bytes))
        self.source = source = stream.Endpoint([("data", bits)])
        self.offset = offset = Signal(max=word_bytes)
        self.restart = Signal()

        # # #

        # A word is rotated up by the offset. Its low bytes then fill the open word, and those that wrapped round
        # begin the next.
        word, turn = Signal(bits), Signal.like(offset)
        valid, completes, last = Signal(), Signal(), Signal()
        turns = [Cat(word, word)[bits - 8 * k :][:bits] for k in range(word_bytes)]
        rotated = split(wire(self, choose(turn, turns)), 8)
        begun = [Signal(8) for _ in rotated[:-1]]
        joined = [*(Mux(turn > k, byte, rotated[k]) for k, byte in enumerate(begun)), rotated[-1]]

        total = wire(self, offset + Cat(sink.ragged, sink.ragged == 0), len(offset) + 1)
        self.comb += sink.ready.eq(source.ready)
        self.sync += [
            If(
                source.ready,
                [word.eq(sink.data), turn.eq(offset), valid.eq(sink.valid)],
                [completes.eq(sink.valid & (total[-1] | sink.last)), last.eq(sink.last)],
                If(sink.valid, offset.eq(total)),
                [If(valid & (completes | (turn <= k)), byte.eq(rotated[k])) for k, byte in enumerate(begun)],
                # A register of its own, since the word goes to every place in Keccak's block.
                source.data.eq(Cat(wire(self, byte, 8) for byte in joined)),
                [source.valid.eq(completes), source.last.eq(last)],
            ),
            If(self.restart, offset.eq(0), completes.eq(0), source.valid.eq(0)),
        ]


class Sponge(Unit):
    """A job takes any of these steps, in this order:

    | Step    | Does                                                                    |
    | begin   | Starts hash function `hash`. With `resume`, its first block is a state. |
    | gather  | Absorbs words from `origin`, one a cycle. With `suspend`, the last.     |
    | end     | Absorbs `count` bytes of `suffix`, and pads.                            |
    | squeeze | Gives `length` bytes to `targets`, a word a cycle.                      |
    | feed    | Gives lanes to the sampler on `source`, one a cycle, until `release`.   |

    Once padded, Keccak runs two blocks ahead of its reader. `begin` abandons those, but only a cycle into its job,
    so that job may not also squeeze or feed. `shallow` is as in `Keccak`.
    """

    def __init__(self, word_bytes: int = 4, shallow: bool = False) -> None:
        steps = [(name, 1) for name in ("begin", "resume", "gather", "suspend", "end", "squeeze", "feed")]
        operands = [(name, FIELDS[name].bits) for name in ("hash", "count", "suffix", "length")]
        super().__init__([*steps, *operands, ORIGIN, TARGETS])
        self.receiver = Receiver(word_bytes)
        self.sender = Sender(word_bytes)
        self.source = stream.Endpoint([("data", 64)])
        self.release = Signal()

        # # #

        begins = wire(self, self.start & self.job.begin)
        function = register(self, self.job.hash, enable=begins)
        suspended = register(self, self.job.suspend, enable=begins | (self.start & self.job.suspend))
        self.joiner = joiner = Joiner(word_bytes)
        self.keccak = keccak = Keccak(function, suspended, word_bytes, shallow)
        self.comb += [
            joiner.restart.eq(begins),
            # The queue lies far from Keccak, and the joiner's two cycles leave one for the way.
            keccak.restart.eq(register(self, begins)),
            keccak.input.resume.eq(self.current.resume),
            joiner.source.connect(keccak.sink),
        ]
        self._absorb(function)
        self._squeeze(word_bytes)

        job = self.current  # A step's bit is cleared when it has been taken.
        pending = Cat(job.gather, job.end, job.squeeze, job.feed)
        drained = keccak.source.valid & keccak.source.ready
        self.comb += [
            self.done.eq(self.busy & (pending == 0)),
            self.working.eq((self.busy & keccak.running) | keccak.sink.valid | drained | self.sender.fire),
        ]

    def _absorb(self, function: Signal) -> None:
        job, receiver, sink = self.current, self.receiver, self.joiner.sink

        # The tail is the suffix, the first byte of padding, and zeros. If the padding spills past the open word,
        # a word of zeros follows to push it out.
        padding = wire(self, choose(function, [h.padding for h in Hash]), 8)
        tail = wire(self, job.suffix | choose(job.count, [padding << 8 * k for k in range(3)]), 32)
        spills = wire(self, self.joiner.offset + job.count, len(self.joiner.offset) + 1)[-1]
        pushing_out = Signal()
        ending = wire(self, job.end & ~job.gather)
        self.comb += [
            receiver.origin.eq(job.origin),
            receiver.ready.eq(job.gather & sink.ready),
            sink.valid.eq(receiver.valid | ending),
            sink.data.eq(Mux(job.gather, receiver.data, Mux(pushing_out, 0, tail))),
            sink.ragged.eq(Mux(job.gather, receiver.ragged, 0)),
            sink.last.eq((ending & (pushing_out | ~spills)) | (job.suspend & receiver.last)),
        ]
        self.sync += [
            If(receiver.valid & receiver.last, job.gather.eq(0)),
            If(ending & sink.ready, pushing_out.eq(~sink.last), job.end.eq(~sink.last)),
        ]

    def _squeeze(self, word_bytes: int) -> None:
        job, lanes, sender, source = self.current, self.keccak.source, self.sender, self.source
        words = split(lanes.data, 8 * word_bytes)
        next_word = Signal(max=max(2, len(words)))
        spent = wire(self, (next_word == len(words) - 1) | sender.last)
        self.comb += [
            source.valid.eq(job.feed & lanes.valid),
            source.data.eq(lanes.data),
            sender.valid.eq(job.squeeze & lanes.valid),
            sender.data.eq(choose(next_word, words)),
            sender.targets.eq(job.targets),
            lanes.ready.eq((job.feed & source.ready) | (job.squeeze & sender.ready & spent)),
        ]
        self.sync += [
            If(
                sender.fire,
                next_word.eq(Mux(spent, 0, next_word + 1)),
                job.length.eq(job.length - word_bytes),
                sender.last.eq(job.length <= 2 * word_bytes),
                If(sender.last, job.squeeze.eq(0)),
            ),
            If(self.start, sender.last.eq(self.job.length <= word_bytes)),
            If(self.release, job.feed.eq(0)),
        ]


class PipelinedSponge(Sponge):
    """A `Sponge` for a faster clock. Keccak lies far from the switch, so no handshake gets from one to the other
    in a cycle.

    A word that it gives takes a cycle longer, and carries its `targets`, since its job may have ended by then.
    """

    def __init__(self, word_bytes: int = 4) -> None:
        super().__init__(word_bytes, shallow=True)
        inner_receiver, self.receiver = self.receiver, Receiver(word_bytes)
        inner_sender, self.sender = self.sender, Sender(word_bytes)

        # # #

        self.inward = inward = stream.PipeReady(word_layout(word_bytes))
        receiver, receiving = self.receiver, Signal()
        self.comb += [
            receiver.origin.eq(inner_receiver.origin),
            receiver.connect(inward.sink, omit={"ready"}),
            receiver.ready.eq(receiving & inward.sink.ready),
            inward.source.connect(inner_receiver, omit={"valid"}),
            inner_receiver.valid.eq(inward.source.valid & inner_receiver.ready),
        ]
        self.sync += [
            If(receiver.valid & receiver.last, receiving.eq(0)),
            If(self.start, receiving.eq(self.job.gather)),
        ]

        layout = [*word_layout(word_bytes), TARGETS]
        self.skid, self.outward = skid, outward = stream.PipeReady(layout), stream.PipeValid(layout)
        self.comb += [
            [inner_sender.connect(skid.sink), skid.sink.targets.eq(inner_sender.targets)],
            skid.source.connect(outward.sink),
            [
                outward.source.connect(self.sender, omit={"targets"}),
                self.sender.targets.eq(outward.source.targets),
            ],
        ]
