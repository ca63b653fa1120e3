"""The constant-time comparator."""

from litex.soc.interconnect import stream
from migen import If, Signal

from litepqc.gateware.lib.logic import register
from litepqc.gateware.units.bus.switch import Origin, Receiver
from litepqc.gateware.units.unit import Unit


class Comparator(Unit):
    """Compares the packer's words with memory's, a pair every other cycle, and always to the end.

    A job with `report` offers on `verdict` whether any pair since the last report differed. No register that
    the CPU can read shows it.
    """

    def __init__(self, word_bytes: int = 4) -> None:
        super().__init__([("report", 1)])
        self.expected = expected = Receiver(word_bytes)
        self.actual = actual = Receiver(word_bytes)
        self.verdict = verdict = stream.Endpoint([("differs", 1)])

        # # #

        comparing, held = self.busy & ~self.current.report, Signal()
        word = register(self, expected.data, enable=~held)
        # The verdict trails by a cycle, which is less than it takes to start the job that reports it.
        mismatch = register(self, actual.valid) & (word != register(self, actual.data))
        self.comb += [
            expected.origin.eq(Origin.BUS),
            expected.ready.eq(comparing & ~held),
            actual.origin.eq(Origin.PACKER),
            actual.ready.eq(held),
            verdict.valid.eq(self.busy & self.current.report),
            self.done.eq((actual.valid & actual.last) | verdict.ready),
        ]
        self.sync += [
            If(expected.valid, held.eq(1)),
            If(actual.valid, held.eq(0)),
            verdict.differs.eq(verdict.differs | mismatch),
            If(verdict.ready, verdict.differs.eq(0)),
        ]
