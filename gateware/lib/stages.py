"""The registers of a pipeline that stalls as a whole."""

from dataclasses import dataclass

from migen import If, Module, Signal

from litepqc.gateware.lib.logic import Value, delay, register


@dataclass(frozen=True)
class Stages:
    """Makes registers in `module` that move while `advance` is high. `flush` empties the pipeline."""

    module: Module
    advance: Signal
    flush: Signal | None = None

    def next(self, value: Value, width: int | None = None) -> Signal:
        """`value` in the next stage."""
        return register(self.module, value, width, enable=self.advance)

    def later(self, value: Value, stages: int) -> Signal:
        """`value` so many stages on."""
        return delay(self.module, value, stages, enable=self.advance)

    def flag(self, value: Value, stages: int = 1) -> Signal:
        """As `later`, for what says that a stage is occupied: a flush zeroes it."""
        for _ in range(stages):
            value = self.next(value)
            if self.flush is not None:
                self.module.sync += If(self.flush, value.eq(0))
        return value
