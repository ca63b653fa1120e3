"""The streaming multiplier: two multi-path delay-feedback (MDF) products with a common factor."""

from typing import Any

from migen import Cat, If, Mux, Signal

from litepqc.gateware.config import Config, ConfigError
from litepqc.gateware.lib.logic import choose, delay, register, split, wire
from litepqc.gateware.units.multipliers.base import Operation
from litepqc.gateware.units.multipliers.mdf_stages import STAGE_LATENCY, Datapath, Schedule
from litepqc.gateware.units.multipliers.parts import ProductMultiplier
from litepqc.model import ntt
from litepqc.model.rings import RLWE512

LANES = (2, 4, 8)
_BEATS_PER_ROW = 4  # So that one port can serve three streams in turn.
_FIRST_BEAT = 6  # The cycle in which it enters the first stage.

Stream = list[Any]


class MdfMultiplier(ProductMultiplier):
    """d = a * b + c and, at the same time, d2 = a2 * b + c2, on `lanes` coefficients a cycle.

        a  --- forward --- x --- inverse --- + c  --- d
        b  --- forward ----+
        a2 --- forward --- x --- inverse --- + c2 --- d2

    R-LWE encryption uses both rows, and decryption the first. The forward transforms are Cooley-Tukey with
    the twist in their twiddles, and the inverse ones Gentleman-Sande, so nothing is reordered. Butterflies
    that span `lanes` coefficients or more are delay-feedback stages, and the others go across the lanes.

    One product takes 3n / lanes + 4 lg n + 6 cycles, reading and writing included, and two take 2 more. There
    are lanes * (5 lg n - 2.5 lg lanes + 2) DSPs.
    """

    features = frozenset({"products", "twin_products"})

    @classmethod
    def check(cls, config: Config) -> None:
        if config.lanes not in LANES:
            nearest = min(LANES, key=lambda lanes: abs(lanes - config.lanes))
            raise ConfigError(f"MDF has 2, 4 or 8 lanes, not {config.lanes}; the nearest is {nearest}")
        ring = config.rings[0]
        if len(config.rings) > 1:
            raise ConfigError(f"an MDF pipeline is built for one ring; choose one, such as {RLWE512}")
        if ring.bits > 16:
            raise ConfigError(
                f"ring {ring}: MDF needs q below 2^16, as in {RLWE512}; the NTT takes wider ones"
            )
        if not ntt.has_transform(ring) or ntt.is_paired(ring):
            raise ConfigError(
                f"ring {ring}: MDF needs a prime that is 1 modulo 2n; the nearest is {ntt.nearest_ring(ring)}"
            )

    @classmethod
    def row(cls, config: Config) -> int:
        return _BEATS_PER_ROW * config.lanes

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        self._ring, self._lanes = ring, lanes = config.rings[0], config.lanes
        self._beats = beats = ring.n // lanes
        spans = [ring.n >> (level + 1) for level in range(ntt.levels(ring))]
        depth = 2 * (beats - 1) + STAGE_LATENCY * (2 * len(spans) + 1)

        # Cycle 0 reads a2, so a single product starts at 1.
        twin = self.job.operation == Operation.MUL_ADD2
        self._twin = register(self, twin, enable=self.start)
        self._cycle = Signal(max=_FIRST_BEAT + depth + beats + 2)
        self.sync += self._cycle.eq(Mux(self.busy, self._cycle + 1, twin == 0))
        self.path = Datapath(ring.q)
        self.schedule = Schedule(self._cycle)

        self._time = _FIRST_BEAT  # The cycle in which the first beat enters the stage being built.
        streams = [
            self._read("a", 1, self._time),
            self._read("a2", 0, self._time),
            self._read("b", 2, self._time),
        ]
        for span in spans:
            streams = self._butterflies(self._multiply(streams, self._twiddles(span, 1)), span)
        *streams, b = streams
        streams = [[self.path.multiply(x, y) for x, y in zip(stream, b, strict=True)] for stream in streams]
        for span in reversed(spans):
            streams = self._butterflies(streams, span)
            # The last twiddles also undo the inverse's factor of n, and the pointwise product's of 2^-bits.
            scale = pow(ring.n, -1, ring.q) << ring.bits if span == spans[0] else 1
            streams = self._multiply(streams, [w * scale for w in self._twiddles(span, -1)])
        self._write(streams)

        # A finished job has cleared the pipeline behind it. One cut short by a reset must first run out.
        remaining = Signal(max=depth + _FIRST_BEAT + 1, reset_less=True)
        self.sync += [
            If(remaining != 0, remaining.eq(remaining - 1)),
            If(self._during(0), remaining.eq(depth + _FIRST_BEAT)),
        ]
        self.comb += self.clean.eq(remaining == 0)

    def _twiddles(self, span: int, power: int) -> list[int]:
        """Each coefficient's factor at the level whose butterflies span `span`."""
        n, table = self._ring.n, ntt.twiddles(self._ring)
        return [pow(table[(n + i) // (2 * span)], power, self._ring.q) if i & span else 1 for i in range(n)]

    def _multiply(self, streams: list[Stream], factors: list[int]) -> list[Stream]:
        q, bits = self._ring.q, self._ring.bits
        columns = [factors[lane :: self._lanes] for lane in range(self._lanes)]
        twiddles = [
            None
            if set(column) == {1}
            else self.schedule.play([(w << bits) % q for w in column], self._time, bits)
            for column in columns
        ]
        return [
            [self.path.multiply(x, w) for x, w in zip(stream, twiddles, strict=True)] for stream in streams
        ]

    def _butterflies(self, streams: list[Stream], span: int) -> list[Stream]:
        wait = span // self._lanes
        if wait:
            pairing = self.schedule.play([beat // wait % 2 for beat in range(self._beats)], self._time + 1, 1)
        self._time += STAGE_LATENCY + wait
        return [self.path.along(s, wait, pairing) if wait else self.path.across(s, span) for s in streams]

    def _during(self, start: int) -> Any:
        """High for as many cycles as a polynomial has beats, from `start`."""
        return wire(self, self.busy & (self._cycle >= start) & (self._cycle < start + self._beats))

    def _rows(self, start: int, slot: str) -> tuple[Any, Any]:
        """A strobe and a number for each row of a slot, the first in cycle `start`."""
        beat = wire(self, self._cycle - start, len(self._cycle))
        wanted = self._twin if slot.endswith("2") else 1
        return wire(self, wanted & self._during(start) & (beat[:2] == 0)), beat[2:]

    def _read(self, slot: str, start: int, due: int) -> Stream:
        """A slot's beats from cycle `due`, and zeros around them. Its rows are read from cycle `start`."""
        strobe, number = self._rows(start, slot)
        row = (self.fetch_addend if slot.startswith("c") else self.fetch)(strobe, slot, number)
        valid, turn = delay(self, self._during(start), 3), wire(self, self._cycle - (start + 3), 2)
        beat = choose(turn, split(row, len(row) // _BEATS_PER_ROW))
        beat = wire(self, Mux(valid, beat, 0), len(row) // _BEATS_PER_ROW)
        return split(delay(self, beat, due - start - 3), self._ring.bits)

    def _write(self, streams: list[Stream]) -> None:
        """Add c and c2, gather beats into rows, and write the rows of d2 a cycle after those of d."""
        port, due, rows, ends = self.writes[0], self._time + 1, [], []
        for lag, (stream, suffix) in enumerate(zip(streams, ("", "2"), strict=True)):
            addends = self._read("c" + suffix, due - 4 - lag, due)
            sums = [wire(self, self.path.add(x, c), len(c)) for x, c in zip(stream, addends, strict=True)]
            beat, row = delay(self, Cat(*sums), lag), Signal.like(port.data)
            self.sync += row.eq(Cat(row[len(beat) :], beat))
            first = due + lag + _BEATS_PER_ROW
            strobe, number = self._rows(first, "d" + suffix)
            self.comb += If(
                strobe, port.valid.eq(1), port.slot.eq(self.held["d" + suffix]), port.row.eq(number)
            )
            rows.append(row)
            ends.append(first + self._beats - _BEATS_PER_ROW)
        second = register(self, wire(self, self._cycle - due, 2) == 0)
        self.comb += [
            port.data.eq(Mux(second, rows[1], rows[0])),
            self.done.eq(self.busy & (self._cycle == Mux(self._twin, ends[1], ends[0]))),
        ]
