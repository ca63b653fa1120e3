"""The entropy source: health tests on a stream of one-bit samples, and the CSRs that give them out."""

import math
from typing import Any

from litex.gen import LiteXModule
from litex.soc.interconnect.csr import CSRConstant, CSRField, CSRStatus
from migen import Cat, If, Signal

ASSUMED_ENTROPY = 0.5
"""Bits of min-entropy in a sample. An assumption: no source has been assessed on silicon."""

FALSE_ALARM_BITS = 40
"""A source that meets the assumption fails a test with probability 2^-40, the least SP 800-90B advises."""

WINDOW = 1024
"""Samples in a window of the adaptive proportion test, and in the start-up test."""


def repetition_cutoff(entropy: float = ASSUMED_ENTROPY, alarm_bits: int = FALSE_ALARM_BITS) -> int:
    """The length of the shortest run that fails (SP 800-90B, 4.4.1)."""
    return 1 + math.ceil(alarm_bits / entropy)


def proportion_cutoff(entropy: float = ASSUMED_ENTROPY, alarm_bits: int = FALSE_ALARM_BITS) -> int:
    """The least count of a window's first value that fails (SP 800-90B, 4.4.2)."""
    p, tail, count = 2**-entropy, 0.0, WINDOW + 1
    while tail <= 2**-alarm_bits:
        count -= 1
        tail += math.comb(WINDOW, count) * p**count * (1 - p) ** (WINDOW - count)
    return count + 1


class RepetitionCountTest(LiteXModule):
    """Raises `failed`, until reset, at a run of `repetition_cutoff()` equal samples."""

    def __init__(self, valid: Any, sample: Any) -> None:
        self.failed = Signal()

        # # #

        last, run = Signal(), Signal(max=repetition_cutoff() + 1)
        self.sync += [
            If(valid, last.eq(sample), If(sample == last, run.eq(run + 1)).Else(run.eq(1))),
            If(run == repetition_cutoff(), self.failed.eq(1)),
        ]


class AdaptiveProportionTest(LiteXModule):
    """Raises `failed`, until reset, when a window holds its first value `proportion_cutoff()` times.

    `started` rises once the first window has been judged.
    """

    def __init__(self, valid: Any, sample: Any) -> None:
        self.failed = Signal()
        self.started = Signal()

        # # #

        first, position, count, ended = Signal(), Signal(max=WINDOW), Signal(max=WINDOW + 1), Signal()
        self.sync += [
            If(
                valid,
                position.eq(position + 1),
                If(position == 0, first.eq(sample), count.eq(1)).Elif(sample == first, count.eq(count + 1)),
                If(position == WINDOW - 1, ended.eq(1)),
            ),
            If(count == proportion_cutoff(), self.failed.eq(1)),
            self.started.eq(ended),
        ]


class Entropy(LiteXModule):
    """Tests every sample, and collects the samples into words.

    valid, sample:  A noise source, which gives a sample every `period` cycles.
    """

    def __init__(self, period: int) -> None:
        self.valid = Signal()
        self.sample = Signal()

        self.status = CSRStatus(
            fields=[
                CSRField("valid", description="`data` holds samples that have not been read."),
                CSRField("started", description="The start-up test is over."),
                CSRField("failed", description="A health test has failed since reset."),
            ]
        )
        self.data = CSRStatus(
            32, description="The last 32 samples, the earliest in bit 0. Reading zeroes it."
        )
        self.window_cycles = CSRConstant(WINDOW * period)

        # # #

        status = self.status.fields
        self.repetition = RepetitionCountTest(self.valid, self.sample)
        self.proportion = AdaptiveProportionTest(self.valid, self.sample)
        self.comb += [
            status.started.eq(self.proportion.started),
            status.failed.eq(self.repetition.failed | self.proportion.failed),
        ]

        earlier, count = Signal(31), Signal(5)
        word = Cat(earlier, self.sample)
        self.sync += [
            If(self.data.we, self.data.status.eq(0), status.valid.eq(0)),
            If(
                self.valid,
                earlier.eq(word[1:]),
                count.eq(count + 1),
                If(count == 31, self.data.status.eq(word), status.valid.eq(1)),
            ),
        ]
