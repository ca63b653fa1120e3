"""The NTT multiplier's control: from jobs to passes, and from passes to a token in each cycle."""

from itertools import accumulate

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from migen import If, Memory, Module, Mux, Record, Signal

from litepqc.gateware.lib.arithmetic.pipeline import setting
from litepqc.gateware.lib.logic import Statement, Value, choose, wire
from litepqc.gateware.storage.ports import Geometry
from litepqc.gateware.units.multipliers.base import Operation
from litepqc.gateware.units.multipliers.ntt import shuffle
from litepqc.gateware.units.multipliers.ntt.plan import Pass, Plan, inner_spans
from litepqc.gateware.units.multipliers.ntt.tokens import Addend, Factor, Tokens
from litepqc.model import ntt


def _describe(plan: Plan, operation: Operation, this: Pass, spans: list[int]) -> dict[str, int]:
    """A pass as `Steps` needs it.

    A step's row is its number with the lowest bit moved up to `distance`, and the bits `below` that moved down
    to make room. In a product that bit picks the factor instead.
    """
    product = this.span is None
    distance = 0 if this.span is None else this.span // (2 * plan.butterflies)
    (first_lower, first_upper), (second_lower, second_upper) = shuffle.codes(spans, this.span)
    pairs = product and ntt.is_paired(plan.ring)
    factors = {Operation.NTT: Factor.TWIDDLE, Operation.INTT: Factor.MIRRORED_TWIDDLE}
    return {
        "distance": distance,
        "below": max(0, distance - 1),
        "last_but_one": this.steps - 2,
        "wait": (1 << this.wait) - 1,  # A one for each cycle.
        "first_lower": first_lower,
        "first_upper": first_upper,
        "second_lower": second_lower,
        "second_upper": second_upper,
        "product": product,
        "pairs": pairs,
        "inverse": operation is Operation.INTT,
        "factor": factors.get(operation, Factor.EVEN_U if pairs else Factor.U),
    }


def _entry(module: Module, table: list[dict[str, int]], index: Signal) -> Record:
    """table[index]. As a memory it is one LUT deep, where a multiplexer would first compare the index."""
    widths = {name: max(1, *(int(row[name]).bit_length() for row in table)) for name in table[0]}
    offsets = dict(zip(widths, accumulate(widths.values(), initial=0), strict=False))
    words = [sum(value << offsets[name] for name, value in row.items()) for row in table]
    depth = 1 << len(index)
    memory = Memory(sum(widths.values()), depth, init=words + [0] * (depth - len(words)))
    port, entry = memory.get_port(async_read=True), Record(list(widths.items()))
    module.specials += memory, port
    module.comb += [port.adr.eq(index), entry.raw_bits().eq(port.dat_r)]
    return entry


class Passes(LiteXModule):
    """Takes a job, and offers its passes from a table. It takes the next job during the last of them.

    Parameters:
        depth:  Cycles from a step until the row that it rewrites can be read.
        banks:  Those of the slot memory. With more than one there is a second read port, for the addend.

    Attributes:
        valid:     A pass is on offer.
        taken:     Raise it for one cycle, soon after copying the offer.
        offer:     What `_describe` lists; `first` and `last`, if it begins or ends its job; the slots `x` and `y`
                   for the first and second of two steps, `c` and `d`; `adds`; and `c_apart`, if the addend cannot
                   be read along with `x`.
    """

    def __init__(self, plans: list[Plan], depth: int, banks: int, job: stream.Endpoint, ring: Signal) -> None:
        self.valid, self.taken = Signal(), Signal()

        # # #

        table: list[dict[str, int]] = []
        starts: dict[Operation, list[int]] = {}
        for plan in plans:
            for operation in (Operation.NTT, Operation.INTT, Operation.POINTWISE):
                starts.setdefault(operation, []).append(len(table))
                passes = plan.passes(operation, depth)
                table += [
                    _describe(plan, operation, this, inner_spans(plans))
                    | {
                        "first": i == 0,
                        "last": i == len(passes) - 1,
                        "next": len(table) + (i + 1) % len(passes),
                    }
                    for i, this in enumerate(passes)
                ]
        starts[Operation.POINTWISE_ADD] = starts[Operation.POINTWISE]
        start = choose(job.operation[:2], [setting(self, ring, starts[key]) for key in sorted(starts)])

        index = Signal(max=len(table))
        entry = _entry(self, table, index)
        slots = [(name, len(job.d)) for name in "xycd"]
        self.offer = offer = Record([*entry.layout, *slots, ("adds", 1), ("c_apart", 1)])

        def shares_bank_with_c(slot: Value) -> Value:
            return ((slot ^ job.c) & (banks - 1)) == 0

        # The factors are swapped if only then the addend can be read along with the first.
        product = (job.operation == Operation.POINTWISE) | (job.operation == Operation.POINTWISE_ADD)
        adds = wire(self, job.operation == Operation.POINTWISE_ADD)
        swap = wire(self, adds & shares_bank_with_c(job.a)) if banks > 1 else 0
        x, y = Signal(len(job.a)), Signal(len(job.a))
        self.sync += [
            If(self.taken, index.eq(entry.next), If(offer.last, self.valid.eq(0))),
            If(
                job.valid & job.ready,
                self.valid.eq(1),
                index.eq(start),
                x.eq(Mux(swap, job.b, job.a)),
                y.eq(Mux(product & (swap == 0), job.b, job.a)),
                offer.c.eq(job.c),
                offer.d.eq(job.d),
                offer.adds.eq(adds),
                offer.c_apart.eq(adds & shares_bank_with_c(job.a) & shares_bank_with_c(job.b)),
            ),
        ]
        self.comb += [
            job.ready.eq(~self.valid),
            [getattr(offer, name).eq(getattr(entry, name)) for name in table[0]],
            # After its first level, a transform works in place.
            offer.x.eq(Mux(offer.first, x, offer.d)),
            offer.y.eq(Mux(offer.first, y, offer.d)),
        ]


class Steps(LiteXModule):
    """Runs the `passes` one after the other, with no gap but their waits, and sets `tokens` for each step."""

    def __init__(self, passes: Passes, geometry: Geometry, tokens: Tokens) -> None:
        self._pass = this = Record(passes.offer.layout)
        self._step = step = Signal(geometry.row_bits + 1)
        self._active = active = Signal()
        self._ending = ending = Signal(reset=1)  # High in a pass's last step, and until the next pass.
        self._c_step = c_step = Signal()  # An extra step, before a row's two, that only reads the addend.

        # # #

        load = wire(self, passes.valid & ending & ~this.wait[0])
        self.sync += [
            passes.taken.eq(load),
            If(
                ending,
                step.eq(0),
                active.eq(load),
                ending.eq(~load),
                c_step.eq(load & passes.offer.c_apart),
                this.wait.eq(this.wait >> 1),
            ).Else(
                If(~c_step, step.eq(step + 1)),
                ending.eq(~c_step & (step == this.last_but_one)),
                c_step.eq(this.c_apart & step[0]),
            ),
            If(
                load,
                [
                    new.eq(offered)
                    for new, offered in zip(this.flatten(), passes.offer.flatten(), strict=True)
                ],
            ),
            self._token(tokens, passes.taken),
        ]

    def _token(self, token: Tokens, first_step: Value) -> Statement:
        this, step, active, c_step = self._pass, self._step, self._active, self._c_step
        second = step[0]
        reads = wire(self, active & ~c_step)
        moved = wire(
            self, this.below | this.distance, len(step)
        )  # Steps that differ only here share twiddles.
        below = wire(self, this.below, len(step))
        return [
            token.read.eq(reads),
            token.slot.eq(Mux(second, this.y, this.x)),
            token.row.eq((step & ~moved) | (step[1:] & below) | Mux(second, this.distance, 0)),
            If(this.product, token.row.eq(step[1:])),
            token.write.eq(reads & ~(this.product & second)),
            token.write_slot.eq(this.d),
            token.last.eq(active & self._ending & this.last),
            token.lower.eq(Mux(second, this.second_lower, this.first_lower)),
            token.upper.eq(Mux(second, this.second_upper, this.first_upper)),
            token.second.eq(second),
            token.inverse.eq(this.inverse),
            token.factor.eq(this.factor),
            token.addend.eq(Mux(this.product, Mux(second, Addend.UPPER_C, Addend.LOWER_C), Addend.U)),
            token.begin.eq(first_step & this.first),
            token.next_twiddles.eq(active & ~this.product & ((step & moved) == 0)),
            token.pairs.eq(this.pairs),
            token.adds.eq(active & this.adds),
            token.read_c.eq(Mux(this.c_apart, c_step, active & this.adds & ~second)),
            token.c_slot.eq(this.c),
        ]
