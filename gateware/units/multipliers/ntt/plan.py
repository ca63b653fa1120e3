"""What the NTT multiplier does for one ring, worked out in plain Python: its passes, waits and tables."""

from dataclasses import dataclass

from litepqc.gateware.units.multipliers.base import Operation
from litepqc.model import ntt
from litepqc.model.rings import Ring


@dataclass(frozen=True)
class Pass:
    """One walk over all rows: a level of a transform, or a pointwise product.

    span:   The distance between a butterfly's two coefficients. A product has none.
    steps:  Its cycles. A product may add one to each row, to read the addend.
    wait:   The idle cycles after it, so that the next pass reads only finished rows.
    """

    span: int | None
    steps: int
    wait: int


@dataclass(frozen=True)
class Plan:
    """The work in one ring, for `butterflies` butterflies."""

    ring: Ring
    butterflies: int

    @property
    def rows(self) -> int:
        return self.ring.n // (2 * self.butterflies)

    @property
    def spans(self) -> list[int]:
        """The span of each level of the forward transform."""
        return [self.ring.n >> (level + 1) for level in range(ntt.levels(self.ring))]

    def order(self, span: int | None) -> list[int]:
        """The row of each step. A level takes two rows that belong together in turn, a product each row twice."""
        if span is None:
            return [row for row in range(self.rows) for _ in "ab"]
        distance = span // (2 * self.butterflies)
        if not distance:
            return list(range(self.rows))
        return [row + k for row in range(self.rows) if not row & distance for k in (0, distance)]

    def passes(self, operation: Operation, depth: int) -> list[Pass]:
        """A job's passes, if a row can be read again `depth` cycles after the step that rewrites it."""
        transforms = {Operation.NTT: self.spans, Operation.INTT: self.spans[::-1]}
        spans: list[int | None] = [*transforms[operation]] if operation in transforms else [None]
        any_job: list[int | None] = [self.spans[0], self.spans[-1], None]
        following = [[span] for span in spans[1:]] + [any_job]
        return [
            Pass(span, len(self.order(span)), max(self._wait(span, other, depth) for other in others))
            for span, others in zip(spans, following, strict=True)
        ]

    def _wait(self, span: int | None, following: int | None, depth: int) -> int:
        order = self.order(span)
        written = {row: order_step for order_step, row in reversed(list(enumerate(order)))}
        lead = max(written[row] - step for step, row in enumerate(self.order(following)))
        return max(0, depth + lead - len(order))

    def twiddle_rows(self) -> list[list[int]]:
        """One twiddle per butterfly, in the order in which the forward transform first needs them.

        The inverse reads the same rows, and the twiddles in them, backwards.
        """
        table, b = ntt.twiddles(self.ring), self.butterflies
        rows: list[list[int]] = []
        for level, span in enumerate(self.spans):
            lanes = [w for w in table[1 << level : 2 << level] for _ in range(min(span, b))]
            rows += [lanes[i : i + b] for i in range(0, len(lanes), b)]
        return rows


def inner_spans(plans: list[Plan]) -> list[int]:
    """The spans within a row that some ring needs, widest first. The widest is half a row, and is always there."""
    b = plans[0].butterflies
    return sorted({b} | {span for plan in plans for span in plan.spans if span < b}, reverse=True)
