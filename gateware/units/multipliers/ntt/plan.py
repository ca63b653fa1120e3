"""What the NTT multiplier does in each cycle, worked out in plain Python: orders, waits, twiddles, microcode."""

from dataclasses import dataclass
from enum import IntEnum

from litepqc.gateware.lib.arithmetic.butterfly import Addend, Left, Right
from litepqc.model import ntt
from litepqc.model.rings import Ring


@dataclass(frozen=True)
class Plan:
    """The passes over one ring, for `butterflies` butterflies and `depth` cycles from a read to its result."""

    ring: Ring
    butterflies: int
    depth: int

    @property
    def rows(self) -> int:
        return self.ring.n // (2 * self.butterflies)

    @property
    def spans(self) -> list[int]:
        """The distance between a butterfly's two coefficients, for each level of the forward transform."""
        return [self.ring.n >> (level + 1) for level in range(ntt.levels(self.ring))]

    def order(self, span: int) -> list[int]:
        """The rows as a level visits them: two that belong together, in turn."""
        distance = span // (2 * self.butterflies)
        if not distance:
            return list(range(self.rows))
        return [row + k for row in range(self.rows) if not row & distance for k in (0, distance)]

    def wait(self, span: int, following: list[int]) -> int:
        """Idle cycles after a level, so that one with any of the `following` spans reads only finished rows."""
        written = {row: step for step, row in enumerate(self.order(span))}
        lead = max(written[row] - step for other in following for step, row in enumerate(self.order(other)))
        return max(0, self.depth + lead - self.rows)

    def twiddle_rows(self) -> list[list[int]]:
        """One twiddle per butterfly, in the order in which the forward transform first needs them.

        The inverse reads the same rows, and the lanes in them, backwards. A paired ring's table ends with the
        twiddles of its pointwise product.
        """
        table, b = ntt.twiddles(self.ring), self.butterflies
        rows: list[list[int]] = []
        for level, span in enumerate(self.spans):
            lanes = [w for w in table[1 << level : 2 << level] for _ in range(min(span, b))]
            rows += [lanes[i : i + b] for i in range(0, len(lanes), b)]
        if ntt.is_paired(self.ring):
            gammas = ntt.pair_twiddles(self.ring)
            rows += [gammas[i : i + b] for i in range(0, len(gammas), b)]
        return rows


class Read(IntEnum):
    """Which of a job's slots a step reads."""

    A = 0
    B = 1
    C = 2
    NOTHING = 3


@dataclass(frozen=True)
class Step:
    """One cycle of a pointwise product. Each butterfly has two neighbouring coefficients of a row to itself.

    hold_second, hold_first:  Keep the last pair in the butterfly's input, or in the register behind it.
    accumulate:  Add to the last sum, not to the addend.
    capture:     The sum is the odd coefficient of the result.
    write:       The sum is the even one; write the row.
    """

    read: Read
    left: Left = Left.V
    right: Right = Right.TWIDDLE
    addend: Addend = Addend.ZERO
    hold_second: bool = False
    hold_first: bool = False
    accumulate: bool = False
    capture: bool = False
    write: bool = False


def product_steps(paired: bool, add: bool) -> list[Step]:
    """The steps for one row. The multiplier works in each, but for the read of c in a complete ring."""
    third, odd, even = (Read.C, Addend.ODD, Addend.EVEN) if add else (Read.NOTHING, Addend.ZERO, Addend.ZERO)
    if not paired:
        return [
            Step(Read.A, Left.V, Right.NEXT_V, odd, capture=True),  # c1 + a1 b1
            Step(Read.B, Left.U, Right.LAST_U, even, write=True),  # c0 + b0 a0
            *([Step(third)] if add else []),
        ]
    # The last step finishes the row before: that row's steps 3 and 2 leave the multiplier and the adder just as
    # it starts, if the multiplier takes PAIRED_LATENCY cycles.
    return [
        Step(Read.A, Left.U, Right.NEXT_V, odd),  # c1 + a0 b1
        Step(Read.B, Left.V, Right.NEXT_U, hold_first=True, accumulate=True, capture=True),  # ... + a1 b0
        Step(third, Left.U, Right.NEXT_U, even, hold_first=True, hold_second=True),  # c0 + a0 b0
        Step(Read.NOTHING, Left.V, Right.NEXT_V, hold_first=True, hold_second=True),  # a1 b1
        # (c0 + a0 b0) + (a1 b1) gamma
        Step(Read.NOTHING, Left.PRODUCT, Right.TWIDDLE, Addend.SUM, hold_second=True, write=True),
    ]


PAIRED_LATENCY = 5
