"""Counters and a timeline of what the units do, for `litepqc profile`. Ordinary builds have none."""

from litex.gen import LiteXModule
from litex.soc.interconnect.csr import CSRStatus, CSRStorage
from migen import Cat, If, Memory, Signal

from litepqc.gateware.lib.logic import Value, choose, register, wire

ROWS = (
    "cpu",
    "mover",
    "sponge",
    "sampler",
    "second_sponge",
    "second_sampler",
    "unpacker",
    "multiplier",
    "adder",
    "packer",
    "wipe",
)
"""What is watched. Each row has two signals: bit 2i of a sample, or counter 2i, is working; the next is stalled."""

SAMPLES = 4096


class Profiler(LiteXModule):
    """`activity` gives, by row, whether it is working and whether it has a job. With a job but idle, it is stalled.

    A sample says what each row did at any time in its interval, and is taken every 2^`scale` cycles.
    """

    def __init__(self, activity: dict[str, tuple[Value, Value]]) -> None:
        self.record = CSRStorage(1, description="1 while recording. Setting it starts from nothing.")
        self.scale = CSRStorage(4, description="The base-2 logarithm of the cycles in a sample.")
        self.index = CSRStorage(SAMPLES.bit_length() - 1, description="Which counter and sample to show.")
        self.counter = CSRStatus(32, description="Cycles.")
        self.sample = CSRStatus(2 * len(ROWS), description="One bit per counter.")

        # # #

        recording = self.record.storage
        begin = wire(self, recording & ~register(self, recording))
        states = []
        for row in ROWS:
            working, occupied = (wire(self, signal, 1) for signal in activity.get(row, (0, 0)))
            states += [register(self, working), register(self, occupied & ~working)]

        counters = [Signal(32) for _ in states]
        for counter, state in zip(counters, states, strict=True):
            self.sync += If(begin, counter.eq(0)).Elif(recording & state, counter.eq(counter + 1))

        storage = Memory(len(states), SAMPLES)
        writer, reader = storage.get_port(write_capable=True), storage.get_port()
        self.specials += storage, writer, reader
        seen, age, position = Signal(len(states)), Signal(16), Signal(max=SAMPLES + 1)
        self.sync += [
            If(
                writer.we,
                seen.eq(writer.dat_w),
                age.eq(age + 1),
                If(age + 1 == 1 << self.scale.storage, seen.eq(0), age.eq(0), position.eq(position + 1)),
            ),
            If(begin, seen.eq(0), age.eq(0), position.eq(0)),
            self.counter.status.eq(choose(self.index.storage, counters)),
        ]
        self.comb += [
            writer.we.eq(recording & (position != SAMPLES)),
            writer.adr.eq(position),
            writer.dat_w.eq(seen | Cat(states)),
            reader.adr.eq(self.index.storage),
            self.sample.status.eq(reader.dat_r),
        ]
