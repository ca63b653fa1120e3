"""LPMA, the lightweight multiplier for Saber's ring (He, Tu, Koç and Xie)."""

from migen import Cat, If, Mux, Replicate, Signal

from litepqc.gateware.config import Config, ConfigError
from litepqc.gateware.lib.logic import Value, choose, delay, register, split, wire
from litepqc.gateware.units.multipliers.lpma.window import LIMIT, Window, encode
from litepqc.gateware.units.multipliers.product import FETCH_LATENCY, ProductMultiplier, flowing
from litepqc.model.rings import Ring

CHANNELS = (2, 4, 8, 16, 32, 64, 128, 256)
N = 256
RINGS = (Ring(N, 8192), Ring(N, 1024))

_ENTRY = FETCH_LATENCY + 5  # From a step to its factor's entry into the window.
_DRAIN = 5  # From a channel's last sum to the row.
_STAGGER = 2  # Cycles from each window to the next.


def _windows(config: Config) -> int:
    """A window takes as many cycles to drain as it has channels, which at full width would double the time."""
    return 4 if config.channels == N else 1


class LpmaMultiplier(ProductMultiplier):
    """d = a * b + c modulo x^256 + 1 and 2^13 or 2^10, for b within +-5, on v channels with no DSP or RAM.

    Each cycle one coefficient of a goes to all channels, with its multiples, which are formed once. The
    coefficients of b travel down a `Window`, one channel a cycle, and pick a multiple in each. In step s, which
    is in round k = s // 256, b[kv - 1 - s] enters the window. It meets a[s + 1 + i] in channel i, which
    therefore sums d[kv + i]. Indices run modulo 512, and the upper half is the lower half negated.

    So the channels finish a round one a cycle while the next round follows behind, and no preload is needed.
    They go on summing through the whole job, which leaves each adder nothing to drive but its own register. A
    round's result is a channel's total less its total at the end of the round before.

        Cycle       a[s + 1], in `_stream_a`  b, in `_stream_b`        d, in `_drain`, if s ends a round
        s + 4                                 its row is held
        s + 5                                 picked from the row
        s + 6       its row is held           encoded as a factor
        s + 7       picked from the row
        s + 8       negated if it has wrapped
        s + 9       with its multiples        enters the window
        s + 10 + i                            is summed in channel i
        s + 11 + i                                                     channel i shows its total
        s + 12 + i                                                     picked among four channels
        s + 13 + i                                                     picked among all
        s + 14 + i                                                     less the total of the round before
        s + 15 + i                                                     in its row, with c added

    Step 0 is the job's cycle 1, so a product takes 256^2 / v + v + 15 cycles, reading and writing included.

    With v = 256 there are four windows of 64 channels. Each makes a quarter of d, two cycles behind the one
    before, and a product takes 256 + 64 + 6 + 15 cycles. The readers take turns at the port:

        Windows  Row  Steps that fetch b  a           c
        1        4    0 mod 4             1 mod 4     3 mod 4
        4        8    even                1 mod 8     even, when b is through

    Parameters:
        config:  `channels` is v, and `rings` are among RINGS.

    Attributes:
        computing:  High for as many cycles as each channel works, which is what the paper counts.
    """

    @classmethod
    def check(cls, config: Config) -> None:
        if config.channels not in CHANNELS:
            nearest = min(CHANNELS, key=lambda v: abs(v - config.channels))
            raise ConfigError(
                f"LPMA has 2, 4, 8 ... 256 channels, not {config.channels}; the nearest is {nearest}"
            )
        for ring in config.rings:
            if ring not in RINGS:
                raise ConfigError(f"LPMA multiplies in rings {RINGS[0]} and {RINGS[1]}, not in {ring}")

    @classmethod
    def row(cls, config: Config) -> int:
        return max(4, _STAGGER * _windows(config))

    @classmethod
    def limit(cls, config: Config) -> int:
        return LIMIT

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        self.computing = Signal()

        # # #

        windows, steps = _windows(config), N * N // config.channels
        self._channels = channels = config.channels // windows
        self._place_bits = self.row(config).bit_length() - 1  # Those of an index that are its place in a row.

        step = Signal(max(9, (steps - 1).bit_length()))
        feeding, place = self.computing, step[: self._place_bits]
        round_ends = register(self, feeding & (step[:8] == N - 2))
        job_ends = register(self, feeding & (step == steps - 2))
        self.sync += [
            step.eq(Mux(self.busy, step + 1, 0)),
            self.computing.eq(self.start | self.computing & ~job_ends),
        ]
        once, thrice = self._stream_a(step)

        for first in range(0, N, N // windows):
            if first:
                once, thrice = (flowing(self, x, _STAGGER) for x in (once, thrice))
                controls = (feeding, place, round_ends, job_ends)
                feeding, place, round_ends, job_ends = (delay(self, x, _STAGGER) for x in controls)
            factor = self._stream_b(first, feeding, place, round_ends)
            clear = Signal(reset=1)  # So that a reset clears the window.
            self.sync += clear.eq(delay(self, job_ends, _ENTRY))
            window = Window(channels, once, thrice, factor, clear)
            self.submodules += window
            finished = self._drain(first, N // windows, window.totals, round_ends)
        self.sync += self.done.eq(finished)
        self.runs_out(feeding | self.computing, _ENTRY + channels + _DRAIN)

    def _stream_a(self, step: Signal) -> tuple[Value, Value]:
        """a[s + 1] and three times it, in cycle s + _ENTRY. They go on until the last channel is through."""
        width, low = self.config.width, self._place_bits
        row = self.fetch(self.busy & ~self.done & (step[:low] == 1), "a", step[low:8])
        place = wire(self, step - (1 + FETCH_LATENCY), low)
        picked = register(self, choose(place, split(row, width)))
        wrapped = delay(self, step[8], FETCH_LATENCY + 2)
        a = register(self, (picked ^ Replicate(wrapped, width)) + wrapped, width)
        return register(self, a), register(self, a + (a << 1), width)

    def _stream_b(self, first: int, feeding: Value, place: Value, round_ends: Value) -> Value:
        """The factors of the window whose first result is d[first], in cycle s + _ENTRY; zeros around them."""
        low, index = self._place_bits, Signal(9)
        self.sync += If(feeding, index.eq(index + Mux(round_ends, self._channels - 1, 2 * N - 1))).Else(
            index.eq((first - 1) % (2 * N))
        )
        # With two channels, every other round starts in the middle of a row, so every even step fetches.
        fetches = feeding & (place[: 1 if self._channels == 2 else low] == 0)
        row = self.fetch(fetches, "b", index[low:8])
        b = register(self, choose(delay(self, index[:low], FETCH_LATENCY), split(row, self.config.width)))

        valid, wrapped = (delay(self, x, FETCH_LATENCY + 1) for x in (feeding, index[8]))
        self.watch(b, valid)
        negative, magnitude = self.sign_and_magnitude(b)
        factor = Mux(valid, encode(self, negative ^ wrapped, magnitude), 0)
        return delay(self, factor, _ENTRY - (FETCH_LATENCY + 1))

    def _drain(self, first: int, count: int, totals: list[Value], round_ends: Value) -> Value:
        """Collect `count` coefficients from d[first] on, one a cycle, add c, and write each row as it fills.

        Returns a pulse in the cycle before the last write.
        """
        width, low, port = self.config.width, self._place_bits, self.writes[0]
        channel_bits = len(totals).bit_length() - 1

        # `index` runs ahead of the totals, to fetch c in time. Several windows need a cycle more, for an even step.
        early = int(count < N)
        lead = FETCH_LATENCY - 2 + early
        draining, index = Signal(), Signal(max=count)
        begins = delay(self, round_ends, _ENTRY - lead)
        self.sync += [
            draining.eq(begins | draining & (index[:channel_bits] != len(totals) - 1)),
            If(draining, index.eq(index + 1)),
        ]
        c = self.fetch(draining & (index[:low] == 0), "c", index[low:] | first >> low)

        # Item j of these lists belongs to the total that its channel summed j cycles ago.
        indices, valid = [delay(self, index, lead)], [delay(self, draining, lead)]
        for _ in range(4):
            indices.append(register(self, indices[-1]))
            valid.append(register(self, valid[-1]))

        among_four = indices[1][: min(2, channel_bits)]
        groups = [flowing(self, choose(among_four, totals[i : i + 4])) for i in range(0, len(totals), 4)]
        total = register(self, choose(indices[2][2 : max(3, channel_bits)], groups))
        if count > len(totals):
            is_last_round = register(self, indices[2][channel_bits:] == count // len(totals) - 1)
            total = total - self._round_before(wire(self, Mux(is_last_round, 0, total)), valid[3])
        addend = delay(self, wire(self, choose(indices[2 - early][:low], split(c, width))), early + 2)
        d = wire(self, (register(self, total, width) + addend) & self.by_ring(lambda ring: ring.q - 1), width)

        row = Signal.like(port.data)
        self.sync += If(valid[4], row.eq(Cat(row[width:], d)))
        filled = wire(self, valid[4] & (indices[4][:low] == (1 << low) - 1))
        self.store(filled, "d", indices[4][low:] | first >> low)
        self.comb += If(register(self, filled), port.data.eq(row)) if first else port.data.eq(row)
        return valid[4] & (indices[4] == count - 1)

    def _round_before(self, total: Signal, valid: Value) -> Signal:
        """What was `valid` a round earlier. A job's last round gives it zeros, and so does a reset."""
        moves = wire(self, valid | ~self.busy)
        for _ in range(self._channels):
            older = Signal.like(total, reset_less=True)
            self.sync += If(moves, older.eq(total))
            total = older
        return total
