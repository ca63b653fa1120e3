"""The scalable NTT multiplier."""

from itertools import pairwise
from typing import Any

from migen import Cat, Memory, Mux, Record, Signal

from litepqc.gateware.config import Config, ConfigError
from litepqc.gateware.lib.arithmetic.butterfly import Butterfly
from litepqc.gateware.lib.arithmetic.multiplier import Barrett, cheapest
from litepqc.gateware.lib.logic import choose, register, split
from litepqc.gateware.storage.ports import READ_LATENCY
from litepqc.gateware.units.multipliers.base import Multiplier
from litepqc.gateware.units.multipliers.ntt.plan import PAIRED_LATENCY, Plan
from litepqc.gateware.units.multipliers.ntt.schedule import Schedule
from litepqc.model import ntt

BUTTERFLIES = (1, 2, 4, 8, 16)

_DEAL = READ_LATENCY + 1  # The age of a token when its row is dealt to the butterflies.


class NttMultiplier(Multiplier):
    """Transforms and pointwise products on b butterflies, after Du and Bai.

    It reads and writes one row of 2b coefficients in each cycle, in place and in natural order. A level whose
    span is a row or more visits two rows in turn, and a register on each side trades their halves, so that every
    butterfly has work in every cycle and one simple dual-port bank is enough. Shorter spans are wiring within
    the row. The twist is in the twiddles and the scaling is in the inverse butterflies, so neither takes a pass.

    A transform takes n/2b cycles a level. A pointwise product takes n/b; 1.5 n/b with an addend; and 2.5 n/b + 5
    in a ring of pairs. Jobs follow each other through the pipeline, which is 10 cycles plus the modular
    multiplier deep. Only where a level is shorter than twice that do a few idle cycles come between.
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
        super().__init__(config)

        # # #

        moduli = [ring.q for ring in config.rings]
        pairs = any(ntt.is_paired(ring) for ring in config.rings)
        multiplier = Barrett if pairs else cheapest(moduli)
        assert not pairs or multiplier.latency == PAIRED_LATENCY
        result = _DEAL + 4 + multiplier.latency  # The age of a token when the butterflies show its result.
        write = result + 2

        plans = [Plan(ring, config.butterflies, write + 1) for ring in config.rings]
        self.schedule = Schedule(plans, self.geometry(config), self.job, self.ring)
        self._tokens = tokens = [self.schedule.token] + [Record(self.schedule.layout) for _ in range(write)]
        self.sync += [new.eq(old) for old, new in pairwise(tokens)]

        self._butterflies = [
            Butterfly(multiplier, moduli, self.ring, lambda age: tokens[_DEAL + 1 + age], pairs)
            for _ in range(config.butterflies)
        ]
        self.submodules += self._butterflies
        self._deal(config.width)
        self._look_up_twiddles(config.width)
        self._gather(tokens[result], tokens[result + 1], pairs)

        reader, writer = self.reads[0], self.writes[0]
        self.comb += [
            reader.valid.eq(tokens[0].read),
            reader.slot.eq(tokens[0].read_slot),
            reader.row.eq(tokens[0].read_row),
            writer.valid.eq(tokens[write].write),
            writer.slot.eq(tokens[write].write_slot),
            writer.row.eq(tokens[write].write_row),
            self.done.eq(tokens[write].last),
        ]

    def _positions(self, lane: int) -> list[tuple[int, int]]:
        """Where in a row a butterfly's two coefficients are, for each span within a row, widest first."""
        b = len(self._butterflies)
        spans = [b >> k for k in range(b.bit_length())]
        return [(2 * lane - lane % span, 2 * lane - lane % span + span) for span in spans]

    def _deal(self, width: int) -> None:
        b, token = len(self._butterflies), self._tokens[_DEAL]
        arriving = split(self.reads[0].data, width)
        row = [register(self, x, enable=self._tokens[READ_LATENCY].read) for x in arriving]
        for lane, butterfly in enumerate(self._butterflies):
            first = [register(self, row[b + lane])] + [row[i] for i, _ in self._positions(lane)]
            second = [arriving[lane]] + [row[j] for _, j in self._positions(lane)]
            for target, select, sources in (
                (butterfly.u, token.first, first),
                (butterfly.v, token.second, second),
            ):
                self.comb += target.eq(register(self, choose(select, sources), enable=~token.hold_second))
            self.comb += [butterfly.even.eq(row[2 * lane]), butterfly.odd.eq(row[2 * lane + 1])]

    def _look_up_twiddles(self, width: int) -> None:
        words = [sum(w << (i * width) for i, w in enumerate(row)) for row in self.schedule.twiddles]
        table = Memory(len(self._butterflies) * width, len(words), init=words)
        port = table.get_port()
        self.specials += table, port
        self.comb += port.adr.eq(self._tokens[_DEAL].twiddle)
        lanes = split(port.dat_r, width)
        for butterfly, ahead, behind in zip(self._butterflies, lanes, reversed(lanes), strict=True):
            self.sync += butterfly.twiddle.eq(Mux(self._tokens[_DEAL + 1].inverse, behind, ahead))

    def _gather(self, result: Record, gathered: Record, pairs: bool) -> None:
        b = len(self._butterflies)
        sources: list[list[Any]] = [[] for _ in range(2 * b)]
        outputs = []
        for lane, butterfly in enumerate(self._butterflies):
            odd = register(self, butterfly.sum, enable=result.capture)
            if pairs:
                odd = Mux(self.schedule.paired, register(self, odd, enable=result.capture), odd)
            upper: Signal = register(self, Mux(result.product, odd, butterfly.difference))
            outputs.append((register(self, butterfly.sum), upper))
            sources[lane].append(register(self, upper))
            sources[b + lane].append(butterfly.sum)
        for level in range(b.bit_length()):
            for lane, output in enumerate(outputs):
                for position, value in zip(self._positions(lane)[level], output, strict=True):
                    sources[position].append(value)
        row = [
            register(self, choose(gathered.first if i < b else gathered.second, s))
            for i, s in enumerate(sources)
        ]
        self.comb += self.writes[0].data.eq(Cat(row))
