"""The polynomial adder and subtractor."""

from migen import Cat, If, Mux, Signal

from litepqc.gateware.config import Config
from litepqc.gateware.lib.arithmetic import modular
from litepqc.gateware.lib.logic import choose, delay, register, split, wire
from litepqc.gateware.storage.ports import READ_LATENCY, Geometry, Port
from litepqc.gateware.units.unit import Unit


class Adder(Unit):
    """d = a + b or a - b, a row in two cycles: it reads a row of each in turn and adds half a row at a time.

    The pipeline has no buffers and never stalls. If a result finds the one before still waiting for its bank,
    everything in flight is dropped and read again, which is sound because those rows have not been written.
    """

    def __init__(self, config: Config, geometry: Geometry, ring: Signal) -> None:
        super().__init__([("subtract", 1)] + [(name, geometry.slot_bits) for name in "dab"])
        self.read = read = Port(geometry)
        self.write = write = Port(geometry)

        # # #

        job, width, half = self.current, geometry.width, geometry.row // 2
        q = register(self, choose(ring, [r.q for r in config.rings]))
        last_row = register(self, choose(ring, [r.n // geometry.row - 1 for r in config.rings]))

        reading, second, again = Signal(), Signal(), Signal()
        granted = wire(self, read.valid & read.ready)
        self.comb += [read.valid.eq(reading), read.slot.eq(Mux(second, job.b, job.a)), write.slot.eq(job.d)]

        # A pair of rows is `age` cycles past the read of b where flight[age] is high.
        flight = [wire(self, granted & second)] + [Signal() for _ in range(READ_LATENCY + 3)]
        self.sync += [flight[age + 1].eq(flight[age] & ~again) for age in range(len(flight) - 1)]

        arriving = split(read.data, width)
        a_arrives = delay(self, wire(self, granted & ~second), READ_LATENCY)
        a = [register(self, x, enable=a_arrives) for x in arriving]
        upper = flight[READ_LATENCY + 1]
        results = []
        for lane in range(half):
            x = wire(self, Mux(upper, a[half + lane], a[lane]))
            y = wire(self, Mux(upper, register(self, arriving[half + lane]), arriving[lane]))
            # a + b is a - (q - b), which leaves one way to correct both.
            y = register(self, Mux(job.subtract, y, q - y), width + 1)
            difference = register(self, register(self, x) - y, width + 1)
            results.append(modular.make_positive(self, difference, q))
        lower = [register(self, result) for result in results]

        written = wire(self, write.valid & write.ready)
        self.comb += self.working.eq(granted)
        self.comb += self.done.eq(written & (write.row == last_row))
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
                    write.valid.eq(1), write.data.eq(Cat(lower, results))
                ),
            ),
            If(again, reading.eq(~write.valid), again.eq(write.valid), read.row.eq(write.row), second.eq(0)),
            If(self.start, reading.eq(1), read.row.eq(0), write.row.eq(0)),
        ]
