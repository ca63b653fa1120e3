"""The common shape of a unit that does one job at a time."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from migen import If, Record, Signal

from litepqc.gateware.lib.logic import choose, register

Layout = list[tuple[str, int]]
"""The name and the width of each field of a job."""

_Format = TypeVar("_Format")
_Key = TypeVar("_Key")


class Unit(LiteXModule):
    """Takes a job when idle, and holds it until the subclass raises `done`.

    Attributes:
        job:      The next job.
        current:  The job, while `busy`.
        start:    High in the cycle in which a job is taken.
        busy:     High from the next cycle through that of `done`.
        working:  High in the cycles in which it gets on with the job. Only the profiler looks.
    """

    def __init__(self, layout: Layout) -> None:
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


class FormatUnit(Unit, Generic[_Format]):
    """A unit whose jobs also have a field `format`: a position in `formats`, the build's codings or distributions.

    What a circuit needs to know of the job's format is worked out in Python for each of them, and looked up
    into a register as the job is taken. With a single answer, that costs no logic.
    """

    def __init__(self, layout: Layout, formats: Sequence[_Format]) -> None:
        super().__init__([*layout, ("format", len(formats).bit_length())])
        self.formats = formats

    def constant(self, value_of: Callable[[_Format], int]) -> Signal:
        """`value_of` the job's format, while `busy`."""
        values = [int(value_of(form)) for form in self.formats]
        return register(self, choose(self.job.format, values), max(1, max(values).bit_length()), ~self.busy)

    def options(self, key_of: Callable[[_Format], _Key | None]) -> tuple[list[_Key], Signal]:
        """For a multiplexer: the distinct keys of the formats, and the position of the job's among them.

        `key_of` gives None for a format that does not use the multiplexer.
        """
        keys = [key for key in dict.fromkeys(map(key_of, self.formats)) if key is not None]
        positions: dict[_Key | None, int] = {key: position for position, key in enumerate(keys)}
        return keys, self.constant(lambda form: positions.get(key_of(form), 0))
