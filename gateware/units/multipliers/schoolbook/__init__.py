"""The schoolbook multiplier on one DSP (Liu, Fan, Khalid, Rafferty and O'Neill)."""

from migen import Cat, Constant, Mux, Signal

from litepqc.gateware.config import Config, ConfigError
from litepqc.gateware.lib.logic import Value, any_of, delay, register, split, wire
from litepqc.gateware.units.multipliers.product import FETCH_LATENCY, ProductMultiplier
from litepqc.gateware.units.multipliers.schoolbook.reducer import ShiftAddReducer
from litepqc.gateware.units.multipliers.schoolbook.schedule import Schedule
from litepqc.gateware.units.multipliers.schoolbook.sums import AlternatingSums, RunningSum
from litepqc.model.formats.distributions import GAUSSIAN_TAIL
from litepqc.model.rings import Ring

VARIANTS = ("plain", "narrow", "packed")
MODULI = (7681, 12289)


class SchoolbookMultiplier(ProductMultiplier):
    """d = a * b + c, one row of two coefficients of d at a time, on one DSP.

        Variant  b                                   Products a cycle  Cycles
        plain    any                                 1                 n^2 + 12
        narrow   within +-31, for a shorter reducer  1                 n^2 + 12
        packed   within +-31, two to an operand      2                 n^2 / 2 + 17

    Each step of `Schedule` takes a row of a and a row of b, and adds four products to row k of d, in this order:

        d[2k]     += a.high * (the previous row of b).high
        d[2k + 1] += a.high * b.low
        d[2k]     += a.low  * b.low
        d[2k + 1] += a.low  * b.high

    The sums start from row k of c, so the pipeline never drains. A product goes through these registers:

        Step                       plain, narrow  packed  Where
        fetch the rows             4              4       `ProductMultiplier.fetch`
        pick and lay out operands  1              3       `_multiply_singly`, `_multiply_in_pairs`
        multiply                   1              2       the same
        reduce                     3              3       `ShiftAddReducer`
        accumulate                 2              3       `AlternatingSums`, `RunningSum`

    Parameters:
        config:  `schoolbook` names the variant, and each of `rings` has a modulus in MODULI.

    Attributes:
        ending:  The job's last write is less than n cycles away, and every other row of d is written.
    """

    @classmethod
    def check(cls, config: Config) -> None:
        if config.schoolbook not in VARIANTS:
            raise ConfigError(
                f"there is no schoolbook variant {config.schoolbook!r}; choose from {', '.join(VARIANTS)}"
            )
        for ring in config.rings:
            if ring.q not in MODULI:
                nearest = Ring(ring.n, min(MODULI, key=lambda q: abs(q - ring.q)))
                raise ConfigError(
                    f"ring {ring}: schoolbook needs q = 7681 or 12289; the nearest is {nearest}"
                )

    @classmethod
    def row(cls, config: Config) -> int:
        return 2

    @classmethod
    def limit(cls, config: Config) -> int | None:
        return None if config.schoolbook == "plain" else GAUSSIAN_TAIL

    def __init__(self, config: Config) -> None:
        super().__init__(config)

        # # #

        self._packed = config.schoolbook == "packed"
        self._q = self.by_ring(lambda ring: ring.q)
        self._last_row = self.by_ring(lambda ring: ring.n // 2 - 1)
        self._launch = register(self, self.start) if self._packed else self.start
        self.schedule = schedule = Schedule(
            config.n, self._last_row, 2 if self._packed else 4, self._launch, ~self.busy
        )

        self._read_operands()
        totals, latency = self._multiply_in_pairs() if self._packed else self._multiply_singly()

        # A round's number is held for as long as the next one runs.
        written = FETCH_LATENCY + latency
        row = register(self, schedule.d_row, enable=schedule.round_ends)
        self.store(delay(self, schedule.round_ends, written - 1), "d", row)
        self.comb += [
            self.writes[0].data.eq(Cat(*totals)),
            self.done.eq(delay(self, schedule.job_ends, written)),
        ]
        self.ending = self._ending(written)

    def _ending(self, written: int) -> Value:
        """`written` is how many cycles a row's write follows the end of its round."""
        schedule, passed = self.schedule, Signal()
        step = self.by_ring(lambda ring: ring.n // 2 - (ring.n - written) // len(schedule.phases))
        passes = schedule.last_round & schedule.phases[-1] & (schedule.b_row & self._last_row == step)
        self.sync += passed.eq(self.busy & (passed | passes))
        return self.busy & passed

    def _read_operands(self) -> None:
        """Fetch each step's rows, and pick a coefficient of a and one of b from them in each cycle.

        Those, their signs, `_valid` and `_first` are all FETCH_LATENCY cycles behind the schedule.
        """
        schedule, width = self.schedule, self.config.width
        phases = schedule.phases
        opens = wire(self, phases[0] & schedule.opening)
        if self._packed:
            # The port has no cycle to spare. c takes that of a in a round's first step, which needs no new row
            # of a; only the job's first step does, and gets it a cycle ahead.
            reads_a, reads_c = self._launch | phases[0] & ~opens, opens
            a_is_low, b_is_low = phases[1], phases[1]
        else:
            reads_a, reads_c = phases[0], phases[2] & schedule.opening
            a_is_low, b_is_low = phases[2] | phases[3], phases[1] | phases[2]

        # b is fetched a cycle after a, so the previous row of b is still there for a step's first product.
        a_low, a_high = split(self.fetch(reads_a, "a", schedule.a_row & self._last_row), width)
        b_low, b_high = split(
            self.fetch(phases[1], "b", schedule.b_row & self._last_row, at_start=True), width
        )
        self._addends = split(self.fetch(reads_c, "c", schedule.d_row), width)

        self._a = wire(self, Mux(delay(self, a_is_low, FETCH_LATENCY), a_low, a_high))
        self._b = wire(self, Mux(delay(self, b_is_low, FETCH_LATENCY), b_low, b_high))
        self._a_negated = delay(self, self._is_negated(schedule.a_row), FETCH_LATENCY)
        self._b_negated = delay(self, self._is_negated(schedule.b_row), FETCH_LATENCY + 1)
        self._valid = delay(self, any_of(phases), FETCH_LATENCY)
        self._first = delay(self, opens, FETCH_LATENCY)

    def _is_negated(self, row: Value) -> Value:
        """Whether a row's number is n/2 or more."""
        return self.by_ring(lambda ring: row[ring.n.bit_length() - 2])

    def _multiply_singly(self) -> tuple[list[Value], int]:
        """The two sums of `plain` or `narrow`, and how many cycles they follow their last operands."""
        b, negative = self._b, self._a_negated ^ self._b_negated
        if self.config.schoolbook == "narrow":
            self.watch(register(self, b), register(self, self._valid))
            b_negative, b = self.sign_and_magnitude(b)
            negative ^= b_negative

        # Adding q changes no residue. It makes Yosys put the one register after the DSP's adder, where it drives
        # the fabric 2 ns sooner than from before it.
        product = register(self, register(self, self._a) * register(self, b) + self._q, len(self._a) + len(b))
        term, lag = self._reduce(product), 2 + ShiftAddReducer.LATENCY
        self.sums = AlternatingSums(
            self._q, term, delay(self, negative, lag), delay(self, self._first, lag), self._addends
        )
        return self.sums.totals, lag + AlternatingSums.LATENCY

    def _multiply_in_pairs(self) -> tuple[list[Value], int]:
        """The two sums of `packed`, and how many cycles they follow their last operands.

        Each coefficient of a meets two successive ones of b, whose magnitudes sit a product's width apart in
        one operand. The last of these is picked a cycle after the coefficient of a.
        """
        width, b = self.config.width, register(self, self._b)
        self.watch(b, register(self, self._valid))
        b_negative, magnitude = self.sign_and_magnitude(b)
        newer = register(self, magnitude)
        newer_negative = register(self, b_negative ^ register(self, self._b_negated))
        older, older_negative = register(self, newer), register(self, newer_negative)
        a, a_negative = delay(self, self._a, 3), delay(self, self._a_negated, 3)

        spacing = width + len(magnitude)
        products = split(delay(self, a * Cat(older, Constant(0, width), newer), 2), spacing)
        lag = 2 + ShiftAddReducer.LATENCY
        first, totals = delay(self, self._first, 3 + lag), []
        for product, sign, c in zip(products, (older_negative, newer_negative), self._addends, strict=True):
            lane = RunningSum(self._q, self._reduce(product), delay(self, a_negative ^ sign, lag), first, c)
            self.submodules += lane
            totals.append(lane.total)
        return totals, 3 + lag + RunningSum.LATENCY

    def _reduce(self, product: Value) -> Value:
        """The product's residue, from a reducer for each modulus."""
        reducers = {
            q: ShiftAddReducer(product, q, largest_product(q, self.limit(self.config)))
            for q in sorted({ring.q for ring in self.config.rings})
        }
        self.submodules += reducers.values()
        return self.by_ring(lambda ring: reducers[ring.q].residue)


def largest_product(q: int, limit: int | None) -> int:
    """The most that a reducer is given, with the q that `_multiply_singly` adds."""
    return (q - 1) * (limit or q - 1) + q
