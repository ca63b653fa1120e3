"""A polynomial to bytes."""

from litex.soc.interconnect import stream
from migen import Cat, Constant, If, Mux, Signal

from litepqc.gateware.config import Config
from litepqc.gateware.lib.gearbox import Gearbox
from litepqc.gateware.lib.logic import register, split, wire
from litepqc.gateware.storage.ports import Geometry
from litepqc.gateware.storage.streams import SlotReader
from litepqc.gateware.units.bus.switch import TARGETS, Sender
from litepqc.gateware.units.unit import Unit
from litepqc.model.formats.codings import Coding, Scale, common_shift, unpack


class Packer(Unit):
    """Encodes slot `a` into words for `targets`, by entry `format` of the build's codings.

    It takes `lanes` coefficients or gives a word in each cycle, whichever is slower.
    """

    def __init__(self, config: Config, geometry: Geometry) -> None:
        layouts = config.codings
        super().__init__([("a", geometry.slot_bits), ("format", len(layouts).bit_length()), TARGETS])
        self.sender = sender = Sender()

        # # #

        sizes = sorted({form.bits for form in layouts})
        lossy = self.constant([form.encoder is not None for form in layouts])
        last_row = self.constant([form.ring.n // geometry.row - 1 for form in layouts])
        self.reader = reader = SlotReader(geometry, self.start, self.current.a, last_row)

        advance = reader.source.ready
        values = [register(self, x, enable=advance) for x in split(reader.source.data, geometry.width)]
        fields = []
        for value, scaled in zip(values, self._round(layouts, values, advance), strict=True):
            field = register(self, Mux(lossy, scaled, register(self, value, enable=advance)), enable=advance)
            fields.append(Cat(field, Constant(0, max(sizes))))
        valid, last = reader.source.valid, reader.source.last
        for _ in range(3):
            valid, last = register(self, valid, enable=advance), register(self, last, enable=advance)

        groups = [wire(self, Cat(field[:bits] for field in fields)) for bits in sizes]
        size = self.constant([sizes.index(form.bits) for form in layouts])
        self.gearbox = gearbox = Gearbox(groups, [32], size)
        # Registered both ways, or the receivers' readiness would have to reach the whole pipeline in one cycle.
        self.output = output = stream.Buffer([("data", 32)], pipe_valid=True, pipe_ready=True)
        all_in = Signal()
        self.sync += [If(valid & last & advance, all_in.eq(1)), If(self.start, all_in.eq(0))]
        self.comb += [
            advance.eq(gearbox.sink.ready),
            gearbox.sink.valid.eq(valid),
            gearbox.source.connect(output.sink, omit={"last"}),
            output.sink.last.eq(all_in & gearbox.drained),
            sender.valid.eq(output.source.valid),
            sender.data.eq(output.source.data),
            sender.last.eq(output.source.last),
            sender.targets.eq(self.current.targets),
            output.source.ready.eq(sender.ready),
            self.working.eq(sender.fire | (valid & advance)),
            self.done.eq(sender.fire & sender.last),
        ]

    def _round(self, layouts: list[Coding], values: list[Signal], advance: Signal) -> list[Signal]:
        """The values in the job's lossy coding, a step later."""
        bits = max((form.bits for form in layouts if form.encoder), default=1)
        if bits == 1:  # Only R-LWE's message, which is 1 in one run of residues and needs no multiplier.
            runs = [_ones(form) if form.encoder else [0] for form in layouts]
            low, high = self.constant([run[0] for run in runs]), self.constant([run[-1] for run in runs])
            return [register(self, (x >= low) & (x <= high), 1, enable=advance) for x in values]
        shift = common_shift(form.encoder for form in layouts)
        scales = [(form.encoder or Scale(0, 0, 0)).with_shift(shift) for form in layouts]
        factor, bias = self.constant([s.factor for s in scales]), self.constant([s.bias for s in scales])
        products = [register(self, x * factor, shift + bits, enable=advance) for x in values]
        return [wire(self, product + bias, len(product))[shift:] for product in products]


def _ones(form: Coding) -> list[int]:
    """The residues that a coding of one bit encodes as 1."""
    q = form.ring.q
    return [x for x, bit in enumerate(unpack(form.encode([*range(q), *[0] * (-q % 8)]), 1)) if bit]
