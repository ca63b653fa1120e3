"""A noise source made of ring oscillators: the only gateware here that uses vendor primitives."""

from functools import reduce
from operator import xor
from typing import Any

from litex.gen import LiteXModule
from migen import If, Instance, ResetSignal, Signal
from migen.genlib.cdc import MultiReg

STAGES = (3, 5, 7, 11, 13, 17)
"""Inverters in each ring. The lengths share no factor, to discourage the rings from locking together."""


def _nand(family: str, a: Any, b: Any, y: Any) -> Any:
    if family == "7series":
        lut = Instance("LUT2", p_INIT=0x7, i_I0=a, i_I1=b, o_O=y)
        lut.attr.add(("keep", "true"))  # For Yosys: LiteX writes a plain "keep" as Vivado's dont_touch.
    elif family == "ecp5":
        lut = Instance("LUT4", p_INIT=0x7777, i_A=a, i_B=b, i_C=0, i_D=0, o_Z=y)
    else:
        raise ValueError(f"there are ring oscillators for 7series and ecp5, not {family}")
    lut.attr.add("keep")
    return lut


class RingOscillators(LiteXModule):
    """Samples free-running rings on every clock, and gives the parity of `period` clocks' worth as one sample.

    On the 7-series the rings stand still in reset, so that each starts with a single edge going round. On the
    ECP5 they always run: nextpnr has no false paths, and a register that feeds a loop makes its timing analysis
    report false hold violations, or crash.

    taps:  One net of each ring, for the constraints that allow the loops.
    """

    period = 1024

    def __init__(self, family: str) -> None:
        self.valid = Signal()
        self.sample = Signal()
        self.taps = []

        # # #

        running: Any = 1
        if family != "ecp5":
            running = Signal()
            self.sync += running.eq(~ResetSignal())
        levels = []
        for stages in STAGES:
            nodes = [Signal(name_override=f"ring{stages}_{i}", attr={"keep"}) for i in range(stages)]
            for i, node in enumerate(nodes):
                self.specials += _nand(family, nodes[i - 1], running if i == 0 else 1, node)
            levels.append(Signal())
            self.specials += MultiReg(nodes[0], levels[-1])
            self.taps.append(nodes[0])

        count = Signal(max=self.period)
        self.sync += [
            count.eq(count + 1),
            self.valid.eq(count == 0),
            If(self.valid, self.sample.eq(0)).Else(self.sample.eq(reduce(xor, levels, self.sample))),
        ]
