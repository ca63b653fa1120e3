"""The Keccak-f[1600] permutation, between a block that fills and a block that drains."""

from litex.gen import LiteXModule
from migen import Cat, If, Mux, Replicate, Signal

from litepqc.gateware.lib.fanout import copies
from litepqc.gateware.lib.logic import Value, choose, register, wire
from litepqc.gateware.units.hashing.blocks import LANE_BITS, PIECES, InputBlock, OutputBlock
from litepqc.model import hashes

_LAST_ROUND = hashes.ROUNDS - 1


class Keccak(LiteXModule):
    """A sponge of one round a cycle: 24 cycles a block in either direction, if its neighbours keep up.

    The next input block fills while the rounds run, and is added to the result of the last round. The first
    block has a round to itself, which turns the zero state into zero. After the final block, each permutation's
    result is copied to the output block in the cycle of the next one's first round, and drains from there.
    So the rounds wait in only two places: before the last for an input block, and before the first for the
    output block to empty.

    Every control signal of the 1,600 state bits is decided a cycle ahead, and comes from copies of a register.
    The first lane is on `source` 29 cycles after the final word.

    Parameters:
        function:    The hash function, which sets the size of a block. It may change with `restart`.
        suspended:   The final block gets no closing bit, and the output is the whole state just after it is added.
        word_bytes:  The width of `sink`.
        shallow:     Whether a round takes three levels of LUTs and not four, at the cost of more long wires.

    Attributes:
        restart:  Zero the state and drop both blocks. `sink` may offer a word from the second cycle after.
        sink:     The padded message, without the padding's closing bit, which `last` adds.
        source:   The output in 64-bit lanes, without end.
        running:  A round is being computed.
    """

    def __init__(self, function: Signal, suspended: Signal, word_bytes: int, shallow: bool) -> None:
        self.restart = Signal()
        self.input = InputBlock(function, self.restart, ~suspended, word_bytes)
        self.output = OutputBlock(function, self.restart, suspended)
        self.sink, self.source = self.input.sink, self.output.source
        self.running = Signal()

        # # #

        step, constant = self._plan(suspended)
        steps, adds = (copies(self, control, len(PIECES)) for control in (step, self.input.take_next))
        # Every reset of the state goes through these, so that it has a single, registered source.
        clears = copies(self, self.restart, len(PIECES), reset=1)

        state = [Signal(LANE_BITS, reset_less=True) for _ in range(25)]
        result = self._round(state, constant, shallow)
        adding = wire(self, Cat(Replicate(add, LANE_BITS // len(PIECES)) for add in adds))
        for i, lane in enumerate(self.input.lanes):
            result[i] ^= lane & adding
        result = [wire(self, value, LANE_BITS) for value in result]
        for bits, enable, clear in zip(PIECES, steps, clears, strict=True):
            self.sync += If(clear, [lane[bits].eq(0) for lane in state]).Elif(
                enable, [lane[bits].eq(value[bits]) for lane, value in zip(state, result, strict=True)]
            )
        self.comb += [self.running.eq(steps[0]), Cat(self.output.offered).eq(Cat(state))]

    def _plan(self, suspended: Signal) -> tuple[Signal, Signal]:
        """Whether the next cycle computes a round, and the constant of the round of this cycle."""
        upcoming = Signal(max=hashes.ROUNDS, reset=_LAST_ROUND)
        is_last = Signal(reset=1)
        from_zero = Signal(reset=1)  # No block has been added yet.
        absorbing = Signal(reset=1)  # The final block has not been added yet.
        has_result = Signal()

        wants_block = is_last & absorbing
        step = wire(self, Mux(wants_block, self.input.full, ~has_result | ~self.output.filled))
        self.comb += [
            self.input.take_next.eq(step & wants_block),
            self.output.copy_next.eq(step & has_result),
        ]
        self.sync += [
            If(
                step,
                upcoming.eq(Mux(is_last, 0, upcoming + 1)),
                is_last.eq(upcoming == _LAST_ROUND - 1),
                from_zero.eq(0),
                If(wants_block & self.input.final, absorbing.eq(0)),
                has_result.eq(is_last & (~absorbing | (suspended & self.input.final))),
            ),
            If(self.restart, [s.eq(s.reset) for s in (upcoming, is_last, from_zero, absorbing, has_result)]),
        ]
        return step, register(self, Mux(from_zero, 0, choose(upcoming, hashes.round_constants())), LANE_BITS)

    def _round(self, a: list[Signal], constant: Signal, shallow: bool) -> list[Value]:
        """FIPS 202, section 3.2. Lane (x, y) is entry x + 5y."""
        parity = [wire(self, a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20]) for x in range(5)]
        effect = [wire(self, parity[x - 1] ^ _rotate(parity[(x + 1) % 5], 1)) for x in range(5)]
        b = {}
        for i, bits in enumerate(hashes.rotations()):
            x, y = i % 5, i // 5
            if shallow:  # Five bits share an `effect`, so synthesis gives that a level of LUTs to itself.
                theta = wire(self, wire(self, a[i] ^ parity[x - 1]) ^ _rotate(parity[(x + 1) % 5], 1))
            else:
                theta = wire(self, a[i] ^ effect[x])
            b[y, (2 * x + 3 * y) % 5] = wire(self, _rotate(theta, bits))  # rho and pi
        chi = [b[x, y] ^ (~b[(x + 1) % 5, y] & b[(x + 2) % 5, y]) for y in range(5) for x in range(5)]
        return [chi[0] ^ constant, *chi[1:]]  # iota


def _rotate(lane: Signal, bits: int) -> Value:
    return Cat(lane[LANE_BITS - bits :], lane[: LANE_BITS - bits]) if bits else lane
