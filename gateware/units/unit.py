"""The common shape of a unit that does one job at a time."""

from collections.abc import Sequence
from typing import Any

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from migen import If, Record, Signal

from litepqc.gateware.lib.logic import choose, register


class Unit(LiteXModule):
    """Takes a job when idle, and holds it in `current` until the subclass raises `done`.

    job:    The next job.
    start:  High in the cycle in which a job is taken.
    busy:   High from the next cycle through that of `done`.
    working: High in the cycles in which it gets on with the job. Only the profiler looks.
    """

    def __init__(self, layout: list[tuple[str, int]]) -> None:
        self.job = stream.Endpoint(layout)
        self.current = Record(layout)
        self.start = Signal()
        self.busy = Signal()
        self.done = Signal()
        self.working = Signal()

        # # #

        self.comb += [self.job.ready.eq(~self.busy), self.start.eq(self.job.valid & ~self.busy)]
        self.sync += [
            If(self.done, self.busy.eq(0)),
            If(
                self.start,
                self.busy.eq(1),
                [getattr(self.current, n).eq(getattr(self.job, n)) for n, _ in layout],
            ),
        ]

    def constant(self, values: Sequence[int]) -> Any:
        """A register that holds the entry of `values` that the current job's `format` field names."""
        width = max(1, max(values).bit_length())
        return register(self, choose(self.job.format, values), width, enable=self.start)
