"""The two registers of a block each, which let Keccak's rounds run while bytes come and go."""

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from migen import Cat, If, Mux, Signal

from litepqc.gateware.isa.commands import STATE_BYTES
from litepqc.gateware.lib.fanout import copies, copy_for_each
from litepqc.gateware.lib.logic import Value, choose, register, wire
from litepqc.model.hashes import Hash

LANE_BITS = 64
STATE_LANES = STATE_BYTES // 8

PIECES = [slice(low, low + 16) for low in range(0, LANE_BITS, 16)]
"""The bits of every lane that share a copy of a control signal. A round works mostly among equal positions of the
lanes, so those lie together on the chip, and flip-flops can share a slice only if they share their controls."""


class InputBlock(LiteXModule):
    """Gathers words into a block of hash function `function`. Whatever a block has not been given is zero.

    Attributes:
        sink:       A word a cycle. `last` ends the block early, and sets the padding's closing bit if `pads`.
        resume:     With `restart`: the first block is as large as the state.
        full:       The block is complete.
        final:      It was ended by `last`.
        lanes:      The block.
        take_next:  The block is used in the next cycle, and then emptied.
    """

    def __init__(self, function: Signal, restart: Signal, pads: Value, word_bytes: int) -> None:
        self.sink = sink = stream.Endpoint([("data", 8 * word_bytes)])
        self.resume = Signal()
        self.full = Signal()
        self.final = Signal()
        self.take_next = Signal()

        # # #

        # `place` has a bit for each word, and none while the block is full. The word there takes `sink.data` in
        # every cycle, so its enable comes straight from a register; a valid word is always the last that it takes.
        words = [Signal(len(sink.data), reset_less=True) for _ in range(STATE_BYTES // word_bytes)]
        place = Signal(len(words), reset=1)
        empties = copy_for_each(self, self.take_next | restart, [len(word) for word in words], reset=1)
        for word, here, empty in zip(words, place, empties, strict=True):
            self.sync += If(empty, word.eq(0)).Elif(here, word.eq(sink.data))

        is_state = Signal()
        at_rate = choose(function, [place[h.rate // word_bytes - 1] for h in Hash])
        completes = wire(self, sink.last | Mux(is_state, place[-1], at_rate))
        self.comb += sink.ready.eq(~self.full)
        self.sync += [
            If(
                sink.valid & sink.ready,
                place.eq(Mux(completes, 0, place << 1)),
                self.full.eq(completes),
                self.final.eq(sink.last),
            ),
            If(empties[0], place.eq(1)),
            If(empties[0] | restart, self.full.eq(0)),
            If(self.full, is_state.eq(0)),
            If(restart, is_state.eq(self.resume)),
        ]

        per_lane = 8 // word_bytes
        self.lanes = [wire(self, Cat(words[i : i + per_lane])) for i in range(0, len(words), per_lane)]
        for h in Hash:
            last = h.rate // 8 - 1
            closing = register(self, pads & (function == h)) & self.final
            self.lanes[last] = wire(self, Cat(self.lanes[last][:-1], self.lanes[last][-1] | closing))


class OutputBlock(LiteXModule):
    """Gives out a copy of the state's first block, or of all of it if `whole`, a lane a cycle.

    Attributes:
        offered:    The state's lanes.
        copy_next:  Copy them in the next cycle. Only while the block is not `filled`.
        filled:     Some lanes have yet to go to `source`, from the second cycle after `copy_next`.
        source:     The lanes, from a register.
    """

    def __init__(self, function: Signal, restart: Signal, whole: Value) -> None:
        self.offered = [Signal(LANE_BITS) for _ in range(STATE_LANES)]
        self.copy_next = Signal()
        self.filled = filled = Signal()
        self.source = source = stream.Endpoint([("data", LANE_BITS)])

        # # #

        # The enables are high in reset, so a wipe copies the zeroed state and the lanes need no reset.
        enables = copies(self, self.copy_next, len(PIECES), reset=1)
        lanes = [Signal(LANE_BITS, reset_less=True) for _ in range(STATE_LANES)]
        for bits, enable in zip(PIECES, enables, strict=True):
            self.sync += If(
                enable, [to[bits].eq(of[bits]) for to, of in zip(lanes, self.offered, strict=True)]
            )

        indices, is_last = [Signal(max=STATE_LANES) for _ in PIECES], Signal()
        by_function = choose(function, [h.rate // 8 - 2 for h in Hash])
        last_but_one = register(self, Mux(whole, STATE_LANES - 2, by_function))
        moves = wire(self, ~source.valid | source.ready)
        chosen = Cat(
            wire(self, choose(index, [lane[bits] for lane in lanes]), bits.stop - bits.start)
            for bits, index in zip(PIECES, indices, strict=True)
        )
        self.sync += [
            If(moves, source.valid.eq(filled), source.data.eq(chosen)),
            If(
                moves & filled,
                [index.eq(Mux(is_last, 0, index + 1)) for index in indices],
                is_last.eq(indices[0] == last_but_one),
                filled.eq(~is_last),
            ),
            If(register(self, self.copy_next & ~restart), filled.eq(1)),
            If(restart, [signal.eq(0) for signal in (source.valid, filled, is_last, *indices)]),
        ]
