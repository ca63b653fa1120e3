"""The order in which the schoolbook multiplier goes through its operands."""

from itertools import pairwise

from litex.gen import LiteXModule
from migen import If, Signal

from litepqc.gateware.lib.logic import Value, register, wire


class Schedule(LiteXModule):
    """Counts the steps of a product: n/2 rounds of n/2 steps, with no gap between them.

    The steps are numbered m = 1, 2, 3 ... right through the job, and round k makes row k of the result. Step m
    pairs row m of b with row k - m of a. Rows count modulo n, where those from n/2 on stand for the first n/2
    negated. Since k and m both go up at the end of a round, the next round opens with the same row of a.

    Parameters:
        n:       The largest ring's degree.
        last:    The current ring's last row, n/2 - 1.
        cycles:  Cycles in a step, at least 2.
        launch:  A pulse in the cycle before the first step.
        idle:    High between jobs.

    Attributes:
        phases:              One signal for each cycle of a step. All are low when no step is under way.
        a_row, b_row, d_row: k - m, m and k, throughout the step.
        opening:             High throughout the first step of a round.
        last_round:          High from the second cycle of the last round.
        round_ends:          A pulse in the last cycle of a round.
        job_ends:            A pulse in the last cycle of the last round.
    """

    def __init__(self, n: int, last: Value, cycles: int, launch: Value, idle: Value) -> None:
        self.phases = phases = [Signal() for _ in range(cycles)]
        self.a_row = a_row = Signal(max=n)
        self.b_row = b_row = Signal(max=n)
        self.d_row = d_row = Signal(max=n // 2)
        self.opening = Signal()

        # # #

        # These two are a cycle late, which is soon enough for the end of a step.
        closing = register(self, b_row & last == 0)
        self.last_round = register(self, d_row == last)

        step_ends = phases[-1]
        self.round_ends = wire(self, step_ends & closing)
        self.job_ends = wire(self, self.round_ends & self.last_round)
        self.sync += [
            phases[0].eq(launch | step_ends & ~self.job_ends),
            [later.eq(earlier) for earlier, later in pairwise(phases)],
            If(step_ends, self.opening.eq(closing), b_row.eq(b_row + 1)),
            If(step_ends & ~closing, a_row.eq(a_row - 1)),
            If(self.round_ends, d_row.eq(d_row + 1)),
            If(idle, self.opening.eq(1), a_row.eq(n - 1), b_row.eq(1), d_row.eq(0)),
        ]
