"""Bytes to a polynomial."""

from migen import Cat, If, Mux, Signal

from litepqc.gateware.config import Config
from litepqc.gateware.isa.commands import FIELDS
from litepqc.gateware.lib.gearbox import Gearbox
from litepqc.gateware.lib.logic import any_of, choose, delay, register, wire
from litepqc.gateware.storage.ports import Geometry
from litepqc.gateware.storage.streams import SlotWriter, lanes
from litepqc.gateware.units.bus.switch import ORIGIN, Receiver
from litepqc.gateware.units.unit import Unit
from litepqc.model.formats.codings import Scale, common_shift


class Unpacker(Unit):
    """Decodes words from `origin` into slot `d`, by entry `format` of the build's codings.

    It takes a word or gives `lanes` coefficients in each cycle, whichever is slower. If a field is invalid,
    `flags` pulses with the job's flags and the work goes on, so that the time tells nothing.
    """

    def __init__(self, config: Config, geometry: Geometry) -> None:
        layouts = config.codings
        flag_bits = FIELDS["flags"].bits
        super().__init__(
            [("d", geometry.slot_bits), ("format", len(layouts).bit_length()), ("flags", flag_bits), ORIGIN]
        )
        self.receiver = receiver = Receiver()
        self.flags = Signal(flag_bits)

        # # #

        count, width = lanes(geometry), geometry.width
        sizes = sorted({form.bits for form in layouts})
        size = self.constant([sizes.index(form.bits) for form in layouts])
        last_row = self.constant([form.ring.n // geometry.row - 1 for form in layouts])
        self.writer = writer = SlotWriter(geometry, self.start, self.current.d, last_row)
        self.gearbox = gearbox = Gearbox([receiver.data], [count * bits for bits in sizes], size)

        open_, advance = Signal(), writer.sink.ready
        self.sync += [If(receiver.valid & receiver.last, open_.eq(0)), If(self.start, open_.eq(1))]
        self.comb += [
            receiver.origin.eq(self.current.origin),
            receiver.ready.eq(open_ & gearbox.sink.ready),
            gearbox.sink.valid.eq(receiver.valid),
            gearbox.source.ready.eq(advance),
            self.done.eq(writer.done),
            self.working.eq(receiver.valid | (gearbox.source.valid & advance)),
        ]

        shift = common_shift(form.decoder for form in layouts)
        scales = [(form.decoder or Scale(0, 0, 0)).with_shift(shift) for form in layouts]
        lossy = self.constant([form.decoder is not None for form in layouts])
        factor, bias = self.constant([s.factor for s in scales]), self.constant([s.bias for s in scales])
        lossy_bits = max((form.bits for form in layouts if form.decoder), default=1)
        q = self.constant([form.ring.q for form in layouts])
        limited = self.constant([form.limit is not None for form in layouts])
        limit = self.constant([form.limit or 0 for form in layouts])
        least_negative = self.constant([form.ring.q - form.limit if form.limit else 0 for form in layouts])

        group = register(self, gearbox.source.data, enable=advance)
        values, invalid = [], []
        for lane in range(count):
            field = choose(size, [group[lane * bits : (lane + 1) * bits] for bits in sizes])
            field = register(self, field, max(sizes), enable=advance)
            less = wire(self, field - q, len(field) + 1)
            exact = register(self, Mux(less[-1], field, less), width, enable=advance)
            large = limited & (field > limit) & (field < least_negative)
            invalid.append(register(self, ~less[-1] | large, 1, enable=advance))
            product = register(self, field[:lossy_bits] * factor, shift + width, enable=advance)
            scaled = wire(self, product + bias, len(product))[shift:]
            values.append(register(self, Mux(lossy, scaled, exact), enable=advance))

        checked = delay(self, gearbox.source.valid, 3, enable=advance)
        self.sync += self.flags.eq(Mux(checked & ~lossy & any_of(invalid), self.current.flags, 0))
        self.comb += [
            writer.sink.valid.eq(register(self, checked, enable=advance)),
            writer.sink.data.eq(Cat(values)),
        ]
