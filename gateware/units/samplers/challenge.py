"""The sampler of polynomials with a fixed number of ones and minus ones."""

from migen import FSM, Cat, If, Mux, NextState, NextValue, Replicate, ResetInserter, Signal

from litepqc.gateware.lib.logic import choose, split, wire
from litepqc.gateware.storage.memory import WipedMemory
from litepqc.gateware.units.samplers.base import Feed, Shaper
from litepqc.model.formats.distributions import Challenge

_SIGN_BYTES = 8


class ChallengeShaper(Shaper):
    """FIPS 204's SampleInBall, in a memory of two bits a coefficient: whether it is set, and whether negative.

    | State | Does                                                                     | Cycles         |
    | SIGNS | Keeps the first eight bytes.                                             | 8              |
    | PLACE | Takes a byte j. Unless it is past i, swaps a new coefficient in at j.    | 1 for a byte   |
    | MOVE  | Puts the one that was there at i.                                        | 1 for each one |
    | GIVE  | Gives out the memory, and zeroes it for the next job.                    | n / lanes      |
    """

    serial = True

    def __init__(self, feed: Feed) -> None:
        super().__init__(feed)

        # # #

        n = next(d.ring.n for d in feed.unit.formats if isinstance(d, Challenge))
        first = feed.unit.constant(lambda d: n - d.tau if isinstance(d, Challenge) else 0)
        is_mine = feed.unit.constant(lambda d: isinstance(d, Challenge))
        self.memory = memory = WipedMemory(2 * feed.lanes, n // feed.lanes, async_read=True, whole=True)
        self.memories.append(memory)

        j, arrives = feed.bits[:8], wire(self, feed.valid & feed.advance & is_mine)
        i, step = (
            Signal(max=n),
            Signal(max=n),
        )  # `step` counts the sign bytes, the signs used, and then the output.
        signs, moved = Signal(8 * _SIGN_BYTES), Signal(2)
        position, put = Signal(max=n), Signal(2)
        lane_bits = feed.lanes.bit_length() - 1
        lane = position[:lane_bits] if lane_bits else 0
        held = split(memory.read_data, 2)
        ends_byte, next_signs = step[:3] == 7, NextValue(signs, Cat(signs[8:], j))
        changed = Cat(wire(self, Mux(lane == k, put, old), 2) for k, old in enumerate(held))
        self.comb += [
            memory.read_address.eq(position[lane_bits:]),
            memory.write_address.eq(position[lane_bits:]),
        ]

        self.fsm = fsm = ResetInserter()(FSM())
        self.comb += fsm.reset.eq(feed.flush)
        fsm.act(
            "SIGNS",
            NextValue(i, first),
            If(
                arrives,
                next_signs,
                NextValue(step, step + 1),
                If(ends_byte, NextValue(step, 0), NextState("PLACE")),
            ),
        )
        fsm.act(
            "PLACE",
            [
                position.eq(j),
                put.eq(Cat(1, choose(step[:3], list(signs[:8])))),
                memory.write_data.eq(changed),
            ],
            NextValue(moved, choose(lane, held)),
            If(arrives & (j <= i), memory.write.eq(1), If(ends_byte, next_signs), NextState("MOVE")),
        )
        fsm.act(
            "MOVE",
            # Place i is empty, unless it was j. Then it has the new coefficient, and nothing was moved.
            [position.eq(i), put.eq(moved), memory.write_data.eq(changed), memory.write.eq(moved[0])],
            [self.pauses.eq(1), NextValue(i, i + 1), NextValue(step, step + 1), NextState("PLACE")],
            If(i == n - 1, NextValue(step, 0), NextState("GIVE")),
        )
        fsm.act(
            "GIVE",
            [position.eq(step), memory.write.eq(feed.advance)],
            If(
                feed.advance,
                NextValue(step, step + feed.lanes),
                If(step == n - feed.lanes, NextState("GIVEN")),
            ),
        )
        fsm.act("GIVEN")

        minus_one = feed.unit.constant(lambda d: d.ring.q - 1 if isinstance(d, Challenge) else 0)
        for value, coefficient in zip(self.values, held, strict=True):
            is_set, is_negative = self.stages.next(coefficient)
            self.comb += value.eq(Mux(is_negative, minus_one, is_set))
        self.comb += self.keep.eq(Replicate(self.stages.flag(fsm.ongoing("GIVE")), feed.lanes))
