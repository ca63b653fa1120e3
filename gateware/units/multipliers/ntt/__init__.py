"""The scalable NTT multiplier."""

from functools import partial

from migen import If, Mux, Signal

from litepqc.gateware.config import Config, ConfigError
from litepqc.gateware.lib.arithmetic.butterfly import FACTOR_CYCLE, Butterfly
from litepqc.gateware.lib.arithmetic.multiplier import ModularMultiplier
from litepqc.gateware.lib.arithmetic.pipeline import TILE, later, setting
from litepqc.gateware.lib.logic import Value, choose
from litepqc.gateware.storage.ports import write_delay
from litepqc.gateware.units.multipliers.base import Multiplier
from litepqc.gateware.units.multipliers.ntt.operands import Addends, Pairs, Twiddles
from litepqc.gateware.units.multipliers.ntt.plan import Plan, inner_spans
from litepqc.gateware.units.multipliers.ntt.schedule import Passes, Steps
from litepqc.gateware.units.multipliers.ntt.shuffle import GATHER_CYCLES, Deal, Gather
from litepqc.gateware.units.multipliers.ntt.tokens import COMPUTE, Addend, Factor, Tokens
from litepqc.model import ntt

BUTTERFLIES = (1, 2, 4, 8, 16)


def is_deep(config: Config) -> bool:
    """Whether the pipeline gets more registers, for coefficients that are too wide for one DSP block.

    That pays only with one modulus. With several, q is a signal and the reducers are multiplexed, which bounds
    the clock anyway.
    """
    return len({ring.q for ring in config.rings}) == 1 and config.width > min(TILE)


class NttMultiplier(Multiplier):
    """Transforms and pointwise products on b butterflies, after Du and Bai.

    It reads and writes one row of 2b coefficients in each cycle, in place and in natural order, so one simple
    dual-port bank is enough. The twist is in the twiddles and the scaling is in the inverse butterflies, so
    neither takes a pass. Each step is a token of control signals, which travels beside its row. With L the
    latency of the modular multiplier:

        age     stage       what happens                                            in
        0       read        the row is asked for                                    schedule.py
        2       arrive      it is on the port, and enters the row register          shuffle.py
        3       deal        each butterfly is given its u and v                     shuffle.py
        4       compute     the butterflies start, with twiddles or addends         butterfly.py, operands.py
        8 + L   wait        their results wait for those of the next step           shuffle.py
        9 + L   gather      the results are put back into a row                     shuffle.py
        10 + L  write       the row is written, from a register here or in the slot memory

    A butterfly that `is_long` adds one to L.

    A transform takes n/2b cycles a level. A pointwise product takes n/b, in a ring of pairs too. An addend comes
    through a second read port; only if it shares its bank with both factors does the product take 1.5 n/b. Jobs
    follow each other through the pipeline, and idle cycles come between only where a level is shorter than twice
    its depth.

    No register of the data path has a reset. A wipe stops the tokens, zeros enter in place of rows, and `clean`
    rises when they have gone all the way through.

    Parameters:
        config:  Its `butterflies`, `rings` and `banks` matter here.

    Attributes:
        depth:  Cycles from a row's read until it can be read again, 11 + L. The ports are those of `Multiplier`.
    """

    features = frozenset({"transforms"})

    @classmethod
    def check(cls, config: Config) -> None:
        if config.butterflies not in BUTTERFLIES:
            nearest = min(BUTTERFLIES, key=lambda b: abs(b - config.butterflies))
            raise ConfigError(
                f"the NTT has 1, 2, 4, 8 or 16 butterflies, not {config.butterflies}; the nearest is {nearest}"
            )
        for ring in config.rings:
            if not ntt.has_transform(ring):
                raise ConfigError(
                    f"ring {ring} has no NTT: q must be a prime that is 1 modulo n; "
                    f"the nearest is {ntt.nearest_ring(ring)}"
                )

    @classmethod
    def row(cls, config: Config) -> int:
        return 2 * config.butterflies

    def __init__(self, config: Config) -> None:
        super().__init__(config, reads=2 if config.banks > 1 else 1)

        # # #

        geometry = self.geometry(config)
        plans = [Plan(ring, config.butterflies) for ring in config.rings]
        spans = inner_spans(plans)
        self.tokens = tokens = Tokens(geometry, shuffles=len(spans) + 1, deep=is_deep(config))

        has_pairs = any(map(ntt.is_paired, config.rings))
        self.deal = Deal(self.reads[0].data, config.width, spans, tokens, spread=has_pairs)
        butterflies = self._compute(config, plans)
        sums, differences = [b.sum for b in butterflies], [b.difference for b in butterflies]
        computed = COMPUTE + butterflies[0].latency
        self.gather = Gather(sums, differences, computed, spans, tokens)
        gathered = computed + GATHER_CYCLES
        self.depth = gathered + 2

        self.passes = Passes(plans, self.depth, config.banks, self.job, self.ring)
        self.steps = Steps(self.passes, geometry, tokens)
        self._read()
        self._write(gathered, wait=1 - write_delay(config.banks))
        self._await_flush()

    def _compute(self, config: Config, plans: list[Plan]) -> list[Butterfly]:
        tokens, deal = self.tokens, self.deal
        moduli = [ring.q for ring in config.rings]
        paired = [ring.q for ring in config.rings if ntt.is_paired(ring)]
        q = setting(self, self.ring, moduli)
        self.twiddles = twiddles = Twiddles(plans, self.ring, config.width, tokens)
        self.addends = c = Addends(self.reads[-1].data, config.width, tokens)
        if paired:
            self.pairs = Pairs(plans, self.ring, deal, tokens)

        butterflies = []
        for i in range(config.butterflies):
            multiplier = ModularMultiplier(moduli, self.ring, with_extra=paired, deep=is_deep(config))
            butterfly = Butterfly(multiplier, q, partial(self._is_inverse, i))
            addends = {Addend.U: deal.u[i], Addend.LOWER_C: c.lower[i], Addend.UPPER_C: c.upper[i]}
            factors = {
                Factor.TWIDDLE: twiddles.lanes[i],
                Factor.MIRRORED_TWIDDLE: twiddles.lanes[-1 - i],
                Factor.U: later(self, deal.u[i], FACTOR_CYCLE),
            }
            if multiplier.extra is not None:
                factors[Factor.EVEN_U] = self.pairs.even_u[i]
                self.comb += multiplier.extra.eq(self.pairs.extra[i])
            control = partial(tokens.beside, i) if butterfly.is_long else tokens.at
            self.comb += [
                butterfly.u.eq(deal.u[i]),
                butterfly.v.eq(deal.v[i]),
                butterfly.addend.eq(choose(tokens.beside(i, COMPUTE, "addend"), list(addends.values()))),
                butterfly.factor.eq(
                    choose(control(COMPUTE + FACTOR_CYCLE, "factor"), list(factors.values()))
                ),
            ]
            self.add_module(f"butterfly{i}", butterfly)
            butterflies.append(butterfly)
        return butterflies

    def _is_inverse(self, butterfly: int, cycle: int) -> Value:
        return self.tokens.beside(butterfly, COMPUTE + cycle, "inverse")

    def _read(self) -> None:
        token = self.tokens
        self.comb += [port.row.eq(token.row) for port in self.reads]
        if len(self.reads) == 1:
            port = self.reads[0]
            self.comb += [
                port.valid.eq(token.read | token.read_c),
                port.slot.eq(Mux(token.read_c, token.c_slot, token.slot)),
            ]
        else:  # The schedule never has both ask one bank, so neither waits.
            port, c_port = self.reads
            self.comb += [port.valid.eq(token.read), port.slot.eq(token.slot)]
            self.comb += [c_port.valid.eq(token.read_c), c_port.slot.eq(token.c_slot)]

    def _write(self, gathered: int, wait: int) -> None:
        """The row waits a cycle in a register: here, unless the slot memory has one."""
        tokens, port, age = self.tokens, self.writes[0], gathered + wait
        self.comb += [
            port.valid.eq(tokens.at(age, "write")),
            port.slot.eq(tokens.at(age, "write_slot")),
            port.row.eq(tokens.at(age, "row")),
            port.data.eq(later(self, self.gather.row, wait)),
            self.done.eq(tokens.at(age, "last")),
        ]

    def _await_flush(self) -> None:
        cycles = Signal(max=self.depth + 2, reset_less=True)
        self.comb += self.clean.eq(cycles == self.depth + 1)
        self.sync += If(~self.wipe, cycles.eq(0)).Elif(~self.clean, cycles.eq(cycles + 1))
