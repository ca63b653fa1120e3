"""The polynomial adder and subtractor."""

from migen import Cat, If, Mux, Signal

from litepqc.gateware.config import Config
from litepqc.gateware.lib.arithmetic import modular
from litepqc.gateware.lib.arithmetic.pipeline import setting, stage
from litepqc.gateware.lib.logic import Value, delay, register, split, wire
from litepqc.gateware.storage.ports import READ_LATENCY, Geometry, Port
from litepqc.gateware.units.unit import Unit


class Adder(Unit):
    """d = a + b or a - b, a row in two cycles: it reads a row of each in turn and adds half a row at a time.

    Counting from the cycle in which the row of b arrives, for the lower half; the upper is a cycle behind:

        cycle   sum                 difference
        0       x = a - q, y = b    x = a + 1, y = -b - 1
        1       x + y, which is from -q to q - 1
        2       q is added if that is negative

    The pipeline has no buffers and never stalls. If a result finds the one before still waiting for its bank,
    everything in flight is dropped and read again, which is sound because those rows have not been written.

    Parameters:
        ring:  Position of the current ring in `config.rings`.

    Attributes:
        read, write:  Its ports to the slots. The job is `subtract` and the slots `d`, `a` and `b`.
    """

    def __init__(self, config: Config, geometry: Geometry, ring: Signal) -> None:
        super().__init__([("subtract", 1)] + [(name, geometry.slot_bits) for name in "dab"])
        self.read = read = Port(geometry)
        self.write = write = Port(geometry)

        # # #

        job = self.current
        q = setting(self, ring, [r.q for r in config.rings])
        last_row = setting(self, ring, [r.n // geometry.row - 1 for r in config.rings])

        reading, second, again = Signal(), Signal(), Signal()
        granted = wire(self, read.valid & read.ready)
        self.comb += [read.valid.eq(reading), read.slot.eq(Mux(second, job.b, job.a)), write.slot.eq(job.d)]

        # A pair of rows is `age` cycles past the read of b where flight[age] is high.
        flight = [wire(self, granted & second)] + [Signal() for _ in range(READ_LATENCY + 3)]
        self.sync += [flight[age + 1].eq(flight[age] & ~again) for age in range(len(flight) - 1)]

        a_arrives = delay(self, wire(self, granted & ~second), READ_LATENCY)
        results = self._half_row(geometry.width, q, a_arrives, upper=flight[READ_LATENCY + 1])
        lower_results = [stage(self, result) for result in results]

        written = wire(self, write.valid & write.ready)
        self.comb += [self.working.eq(granted), self.done.eq(written & (write.row == last_row))]
        self.sync += [
            If(
                granted,
                second.eq(~second),
                If(second, read.row.eq(read.row + 1), If(read.row == last_row, reading.eq(0))),
            ),
            If(written, write.valid.eq(0), write.row.eq(write.row + 1)),
            If(
                flight[-1] & ~again,
                If(write.valid & ~write.ready, again.eq(1)).Else(
                    write.valid.eq(1), write.data.eq(Cat(lower_results, results))
                ),
            ),
            If(again, reading.eq(~write.valid), again.eq(write.valid), read.row.eq(write.row), second.eq(0)),
            If(self.start, reading.eq(1), read.row.eq(0), write.row.eq(0)),
        ]

    def _half_row(self, width: int, q: Value, a_arrives: Value, upper: Value) -> list[Signal]:
        """The results of cycle 2. The registers that take the port's data have a reset, and flush those behind."""
        subtract, arriving = self.current.subtract, split(self.read.data, width)
        half = len(arriving) // 2
        offset = stage(self, Mux(subtract, 1, wire(self, (2 << width) - q, width + 1)), width + 1)
        row_a = [register(self, x, enable=a_arrives) for x in arriving]
        results = []
        for lane in range(half):
            a = wire(self, Mux(upper, row_a[half + lane], row_a[lane]))
            b = wire(self, Mux(upper, register(self, arriving[half + lane]), arriving[lane]), width + 1)
            x, y = stage(self, offset + a, width + 1), register(self, Mux(subtract, ~b, b), width + 1)
            results.append(modular.make_positive(self, stage(self, x + y, width + 1), q))
        return results
