"""The NTT multiplier's control: one token per cycle, which then travels down the pipeline beside its data."""

from itertools import accumulate, pairwise
from typing import Any

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from migen import Case, Cat, If, Mux, Record, Signal

from litepqc.gateware.lib.arithmetic.butterfly import Addend, Left, Right
from litepqc.gateware.lib.logic import any_of, choose, register, wire
from litepqc.gateware.storage.ports import Geometry
from litepqc.gateware.units.multipliers.base import Operation
from litepqc.gateware.units.multipliers.ntt.plan import Plan, Read, product_steps
from litepqc.model import ntt

_STEP_FLAGS = ("hold_second", "hold_first", "accumulate", "capture")


class Schedule(LiteXModule):
    """Turns jobs into tokens.

    A token's `first` and `second` say how a row is dealt to the butterflies and gathered again: 1 + k for a
    span of butterflies >> k within the row, and 0 for the half that comes from the neighbouring token's row.
    """

    def __init__(self, plans: list[Plan], geometry: Geometry, job: stream.Endpoint, ring: Signal) -> None:
        self._plans, self._ring = plans, ring
        self._inner = inner = plans[0].butterflies.bit_length()  # Levels that stay within a row.
        tables = [plan.twiddle_rows() for plan in plans]
        self.twiddles = [row for table in tables for row in table]
        self.layout = [
            *[(name, 1) for name in ("active", "read", "write", "last", "inverse", "product", *_STEP_FLAGS)],
            *[("read_slot", geometry.slot_bits), ("read_row", geometry.row_bits)],
            *[("write_slot", geometry.slot_bits), ("write_row", geometry.row_bits)],
            *[("first", inner.bit_length()), ("second", inner.bit_length())],
            *[("left", 2), ("right", 2), ("addend", 3), ("twiddle", len(self.twiddles).bit_length())],
        ]
        self.token = Record(self.layout)

        # # #

        self._job = current = Record(job.description.payload_layout)
        self._running = Signal()
        self._step = Signal(geometry.row_bits + 1)
        self._phase = Signal(3)
        self._span = Signal(max(plan.ring.n for plan in plans).bit_length() - 1)  # One-hot.
        self._wait = Signal(max=plans[0].depth + 1)
        self._twiddle = Signal(len(self.token.twiddle))
        self._last_row = self._per_ring([plan.rows - 1 for plan in plans])
        self.paired = self._per_ring([int(ntt.is_paired(plan.ring)) for plan in plans])
        self._widest = self._per_ring([plan.spans[0] for plan in plans])
        self._narrowest = self._per_ring([plan.spans[-1] for plan in plans])

        bases = list(accumulate((len(table) for table in tables), initial=0))
        ends = [
            end - plan.rows * ntt.is_paired(plan.ring) for plan, end in zip(plans, bases[1:], strict=True)
        ]
        forward = job.operation == Operation.NTT
        self.comb += job.ready.eq(~self._running)
        self.sync += [
            [getattr(self.token, name).eq(0) for name in ("active", "read", "write", "last", *_STEP_FLAGS)],
            If(self._wait != 0, self._wait.eq(self._wait - 1)).Elif(
                self._running,
                self.token.active.eq(1),
                self.token.twiddle.eq(self._twiddle),
                self.token.write_slot.eq(current.d),
                If(current.operation[1], self._product()).Else(self._transform()),
            ),
            If(
                job.valid & job.ready,
                self._running.eq(1),
                current.raw_bits().eq(job.payload.raw_bits()),
                self._step.eq(0),
                self._span.eq(Mux(forward, self._widest, self._narrowest)),
                # A paired product needs its first twiddle one row late, so it starts where the inverse does.
                self._twiddle.eq(
                    Mux(forward, self._per_ring(bases[:-1]), self._per_ring([e - 1 for e in ends]))
                ),
            ),
        ]

    def _per_ring(self, values: list[int]) -> Signal:
        return register(self, choose(self._ring, values))

    def _transform(self) -> list[Any]:
        token, job, step, span, inner = self.token, self._job, self._step, self._span, self._inner
        inverse = job.operation[0]
        distance = span[inner:]  # In rows; zero within a row.
        wide = wire(self, distance != 0)
        below = wire(self, Cat(any_of(distance[k + 1 :]) for k in range(len(distance))))
        block = wire(self, below | distance)  # The bits of `step` that count within one twiddle's rows.
        row = wire(
            self, (step & ~block) | (step[1:] & below) | Mux(step[0], distance, 0), len(token.read_row)
        )
        within = wire(self, any_of(Mux(span[inner - 1 - k], 1 + k, 0) for k in range(inner)))
        final = wire(self, span == Mux(inverse, self._widest, self._narrowest))
        initial = wire(self, span == Mux(inverse, self._narrowest, self._widest))
        return [
            [signal.eq(1) for signal in (token.read, token.write)],
            token.read_slot.eq(Mux(initial, job.a, job.d)),
            [signal.eq(row) for signal in (token.read_row, token.write_row)],
            token.first.eq(Mux(wide, step[0] == 0, within)),
            token.second.eq(Mux(wide, step[0], within)),
            token.product.eq(0),
            token.inverse.eq(inverse),
            token.left.eq(Mux(inverse, Left.HALF_DIFFERENCE, Left.V)),
            token.right.eq(Right.TWIDDLE),
            token.addend.eq(Addend.U),
            If((step & block) == block, self._twiddle.eq(Mux(inverse, self._twiddle - 1, self._twiddle + 1))),
            step.eq(step + 1),
            If(
                step == self._last_row,
                step.eq(0),
                span.eq(Mux(inverse, span << 1, span >> 1)),
                self._wait.eq(self._level_wait(inverse)),
                If(final, token.last.eq(1), self._running.eq(0)),
            ),
        ]

    def _level_wait(self, inverse: Any) -> Signal:
        wait = Signal(len(self._wait))
        for index, plan in enumerate(self._plans):
            for backwards, spans in enumerate((plan.spans, plan.spans[::-1])):
                cycles = {span: plan.wait(span, [following]) for span, following in pairwise(spans)}
                cycles[spans[-1]] = _wait_after_job(plan, spans[-1])
                self.comb += [
                    If(
                        (self._ring == index) & (inverse == backwards) & self._span[span.bit_length() - 1],
                        wait.eq(n),
                    )
                    for span, n in cycles.items()
                    if n
                ]
        return wait

    def _product(self) -> list[Any]:
        token, job, step, paired = self.token, self._job, self._step, self.paired
        # A paired product writes each row while it reads the next, so it goes round once more.
        previous = Signal(len(step))
        final = wire(self, Mux(paired, previous, step) == self._last_row) & (step != 0)
        end_of_row = [
            self._phase.eq(0),
            step.eq(step + 1),
            previous.eq(step),
            self._twiddle.eq(self._twiddle + 1),
            If(
                final,
                token.last.eq(1),
                self._running.eq(0),
                self._wait.eq(self._per_ring([_wait_after_job(plan, 1) for plan in self._plans])),
            ),
        ]
        cases = {}
        for is_paired in {ntt.is_paired(plan.ring) for plan in self._plans}:
            for add in (False, True):
                steps = product_steps(is_paired, add)
                for phase, s in enumerate(steps):
                    cases[phase << 2 | is_paired << 1 | add] = [
                        token.read.eq(~(paired & final) if s.read is not Read.NOTHING else 0),
                        token.read_slot.eq((job.a, job.b, job.c, job.c)[s.read]),
                        token.write.eq((~paired | (step != 0)) if s.write else 0),
                        [
                            getattr(token, f).eq(getattr(s, f))
                            for f in ("left", "right", "addend", *_STEP_FLAGS)
                        ],
                        end_of_row if phase == len(steps) - 1 else self._phase.eq(phase + 1),
                    ]
        return [
            token.product.eq(1),
            token.inverse.eq(0),
            [signal.eq(self._inner) for signal in (token.first, token.second)],
            token.read_row.eq(step),
            token.write_row.eq(Mux(paired, previous, step)),
            Case(Cat(job.operation[0], paired, self._phase), dict(sorted(cases.items()))),
        ]


def _wait_after_job(plan: Plan, span: int) -> int:
    """Any job may follow. Taking it overlaps the wait."""
    return plan.wait(span, [plan.spans[0], 1])
