"""The Keccak-f[1600] permutation."""

from typing import Any

from litex.gen import LiteXModule
from migen import Cat, If, Mux, Signal

from litepqc.gateware.lib.logic import choose, register, wire
from litepqc.model import hashes

RATE_LANES = max(h.rate for h in hashes.Hash) // 8


def _turn(lane: Any, bits: int) -> Any:
    return Cat(lane[64 - bits :], lane[: 64 - bits]) if bits else lane


class Keccak(LiteXModule):
    """The state and one round of logic: a permutation takes 24 cycles.

    While `ready`, `absorb` adds `word` into 32-bit word `word_index` of the state, `permute` starts the rounds
    (after that word, if both are high), and `lane` shows 64-bit lane `lane_index`. `clear` zeroes the state at
    any time, even in mid-permutation. Absorbing and clearing take effect a cycle later, in order.
    """

    def __init__(self) -> None:
        self.clear = Signal()
        self.absorb = Signal()
        self.word = Signal(32)
        self.word_index = Signal(max=2 * RATE_LANES)
        self.permute = Signal()
        self.ready = Signal(reset=1)
        self.running = Signal()
        self.lane_index = Signal(max=RATE_LANES)
        self.lane = Signal(64)

        # # #

        running, rounds = self.running, Signal(max=hashes.ROUNDS)
        constants = hashes.round_constants()
        constant = Signal(64, reset=constants[0])
        after_absorb = register(self, self.permute & self.absorb)
        self.sync += [
            If(self.permute, self.ready.eq(0)),
            If((self.permute & ~self.absorb) | after_absorb, running.eq(1)),
            If(running, rounds.eq(rounds + 1), constant.eq(choose(rounds, constants[1:] + constants[:1]))),
            If(
                (rounds == hashes.ROUNDS - 1) | self.clear,
                running.eq(0),
                self.ready.eq(1),
                rounds.eq(0),
                constant.eq(constants[0]),
            ),
        ]

        # Every reset of the state goes through `clear`, so that it has a single, registered source.
        halves = [Signal(32, reset_less=True) for _ in range(50)]
        lanes = [wire(self, Cat(halves[i : i + 2])) for i in range(0, 50, 2)]
        result = self._round(lanes, constant)
        clear = Signal(reset=1)
        word, index = register(self, self.word), register(self, self.word_index)
        absorb = register(self, self.absorb)
        self.sync += clear.eq(self.clear)
        for i, half in enumerate(halves):
            mixed = result[i // 2][32 * (i % 2) :][:32]
            if i < 2 * RATE_LANES:
                update = If(running | (absorb & (index == i)), half.eq(Mux(running, mixed, half ^ word)))
            else:
                update = If(running, half.eq(mixed))
            self.sync += If(clear, half.eq(0)).Else(update)
        self.comb += self.lane.eq(choose(self.lane_index, lanes[:RATE_LANES]))

    def _round(self, a: list[Signal], constant: Signal) -> list[Signal]:
        parity = [wire(self, a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20]) for x in range(5)]
        theta = [wire(self, parity[x - 1] ^ _turn(parity[(x + 1) % 5], 1)) for x in range(5)]
        b = {}
        for i, bits in enumerate(hashes.rotations()):
            x, y = i % 5, i // 5
            b[y, (2 * x + 3 * y) % 5] = wire(self, _turn(wire(self, a[i] ^ theta[x]), bits))
        chi = [b[x, y] ^ (~b[(x + 1) % 5, y] & b[(x + 2) % 5, y]) for y in range(5) for x in range(5)]
        return [wire(self, lane ^ constant if i == 0 else lane, 64) for i, lane in enumerate(chi)]
