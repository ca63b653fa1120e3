"""The sampling unit."""

from collections.abc import Hashable, Sequence
from typing import Any

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from migen import If, ResetInserter, Signal

from litepqc.gateware.config import Config
from litepqc.gateware.lib.gearbox import Gearbox
from litepqc.gateware.lib.logic import choose, register, wire
from litepqc.gateware.storage.ports import Geometry
from litepqc.gateware.storage.streams import SlotWriter, lanes
from litepqc.gateware.units.samplers.base import Shaper
from litepqc.gateware.units.samplers.binomial import Binomial
from litepqc.gateware.units.samplers.compactor import Compactor
from litepqc.gateware.units.samplers.gaussian import Gaussian
from litepqc.gateware.units.samplers.uniform import Uniform
from litepqc.gateware.units.unit import Unit
from litepqc.model.formats import distributions
from litepqc.model.formats.distributions import GAUSSIAN_PRECISION


class Sampler(Unit):
    """Fills slot `d` from the random bits on `sink`, by entry `format` of the build's distributions.

    A Gaussian takes a cycle per coefficient, the others a cycle per `lanes` candidates. `release` pulses when no
    more bits are wanted. A distribution that drops nothing takes exactly the bits that it needs, so the next job
    can go on from there; one that drops values takes a few more.
    """

    precision = GAUSSIAN_PRECISION
    """Bits in an entry of a Gaussian table."""
    candidates = 4
    """The most that `_draw` has bits for."""

    def __init__(self, config: Config, geometry: Geometry) -> None:
        formats = config.distributions
        super().__init__([("d", geometry.slot_bits), ("format", len(formats).bit_length())])

        # # #

        count = lanes(geometry)
        last_row = self.constant([ring.n // geometry.row - 1 for ring in (d.ring for d in formats)])
        self.writer = writer = SlotWriter(geometry, self.start, self.current.d, last_row)
        advance = writer.sink.ready

        # Emptied between jobs, of the candidates that rejection sampling had no need for.
        self.pipeline = pipeline = ResetInserter()(LiteXModule())
        bits, valid = self._draw(config, count, advance)

        shapers, kind = self._shapers(config, count, geometry.width, bits, advance)
        pipeline.submodules += shapers
        self.comb += [shaper.valid.eq(valid) for shaper in shapers]
        values = [choose(kind, [shaper.values[lane] for shaper in shapers]) for lane in range(count)]
        keep = wire(self, choose(kind, [shaper.keep[: self.candidates] for shaper in shapers]), count)
        pipeline.compactor = compactor = Compactor(values, keep, advance)

        self.sync += pipeline.reset.eq(writer.filled)
        self.comb += [
            writer.sink.valid.eq(compactor.valid),
            writer.sink.data.eq(compactor.group),
            self.done.eq(writer.done),
            self.working.eq(valid & advance),
        ]

    def _draw(self, config: Config, count: int, advance: Signal) -> tuple[Signal, Signal]:
        """The random bits for one cycle of the shapers, and whether they count."""
        self.sink = sink = stream.Endpoint([("data", 64)])
        self.release = Signal()

        formats, pipeline, writer = config.distributions, self.pipeline, self.writer
        sizes, size = self._index(
            [d.field_bits * (1 if isinstance(d, distributions.Gaussian) else count) for d in formats]
        )
        pipeline.gearbox = gearbox = Gearbox([sink.data], sizes, size)
        bits = register(pipeline, gearbox.source.data, enable=advance)
        valid = register(pipeline, gearbox.source.valid, enable=advance)

        needed = [d.ring.n * d.field_bits // len(sink.data) for d in formats]
        drops = self.constant([d.drops for d in formats])
        left, open_ = Signal(max=max(needed) + 1), Signal()
        taken = sink.valid & sink.ready
        self.sync += [
            self.release.eq(0),
            If(taken, left.eq(left - 1)),
            If((taken & (left == 1) & ~drops) | (writer.filled & drops), open_.eq(0), self.release.eq(1)),
            If(self.start, left.eq(choose(self.job.format, needed)), open_.eq(1)),
        ]
        self.comb += [
            gearbox.sink.valid.eq(sink.valid & open_),
            sink.ready.eq(gearbox.sink.ready & open_),
            gearbox.source.ready.eq(advance),
        ]
        return bits, valid

    def _index(self, keys: Sequence[Hashable]) -> tuple[list[Any], Signal]:
        """Given a key per format, or None, the distinct keys and the position of the current job's."""
        distinct = [key for key in dict.fromkeys(keys) if key is not None]
        return distinct, self.constant([0 if key is None else distinct.index(key) for key in keys])

    def _shapers(
        self, config: Config, count: int, width: int, bits: Signal, advance: Signal
    ) -> tuple[list[Shaper], Signal]:
        """One circuit for each kind of distribution in the build, and which of them the current job uses."""
        formats = config.distributions
        q = self.constant([ring.q for ring in (d.ring for d in formats)])
        options: list[tuple[Any, Hashable]] = [
            (Gaussian, d.thresholds(self.precision))
            if isinstance(d, distributions.Gaussian)
            else (Binomial, d.eta)
            if isinstance(d, distributions.Binomial)
            else (Uniform, (d.field_bits, d.ring.bits))
            for d in formats
        ]
        kinds, kind = self._index([shaper for shaper, _ in options])
        shapers = [
            shaper(
                *self._index([key if s is shaper else None for s, key in options]),
                count,
                width,
                bits,
                q,
                advance,
            )
            for shaper in kinds
        ]
        return shapers, kind
