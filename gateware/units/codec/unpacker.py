"""Bytes to a polynomial."""

from litex.soc.interconnect import stream
from migen import Cat, If, Mux, Replicate, Signal

from litepqc.gateware.config import Config
from litepqc.gateware.isa.commands import FIELDS
from litepqc.gateware.lib.fanout import copies
from litepqc.gateware.lib.gearbox import Gearbox
from litepqc.gateware.lib.logic import any_of, choose, wire
from litepqc.gateware.lib.stages import Stages
from litepqc.gateware.storage.ports import Geometry
from litepqc.gateware.storage.streams import SlotWriter, lanes_within
from litepqc.gateware.units.bus.switch import ORIGIN, Receiver
from litepqc.gateware.units.codec.formats import codec_formats
from litepqc.gateware.units.codec.scaling import Scaler
from litepqc.gateware.units.unit import FormatUnit
from litepqc.model.formats.codings import Coding, Offset


class Unpacker(FormatUnit[Coding]):
    """Decodes words from `origin` into slot `d`, by entry `format` of the build's codings.

    It takes a word or gives `lanes` coefficients in each cycle, whichever is slower. If a field is invalid the
    work goes on, so that the time tells nothing.

    | Stage | Does                                                                   |
    | 1     | A buffer keeps this unit's stalls from the sender.                     |
    | 2     | A gearbox cuts the words into groups of `lanes` fields.                |
    | 3     | Takes a group.                                                         |
    | 4     | Parts it into fields.                                                  |
    | 5     | Takes q off each, or takes it from an offset; scales it as a lossy one. |
    | 6     | Adds q back if that is negative, chooses, and raises the flags.        |

    Attributes:
        receiver:  The words.
        writer:    Its `port` goes to the slots.
        flags:     A pulse of the job's `flags` for each group with an invalid field.
    """

    def __init__(self, config: Config, geometry: Geometry) -> None:
        flag_bits = FIELDS["flags"].bits
        super().__init__([("d", geometry.slot_bits), ("flags", flag_bits), ORIGIN], codec_formats(config))
        self.receiver = Receiver(config.word_bytes)
        lanes = lanes_within(geometry, config.codec_lanes)
        last_row = self.constant(lambda form: form.ring.n // geometry.row - 1)
        self.writer = writer = SlotWriter(geometry, lanes, ~self.busy, self.current.d, last_row)
        self.flags = Signal(flag_bits)

        # # #

        # Two registers that each equal the writer's `ready`, since the gearbox's handshakes cannot wait on the enables.
        advance, takes_group = copies(self, writer.ready_next, 2)
        stages, width = Stages(self, advance), geometry.width
        fields, valid = self._fields(lanes, stages)
        self.comb += self.gearbox.source.ready.eq(takes_group)

        lossy_forms = [form for form in self.formats if form.decoder]
        lossy_bits = max((form.bits for form in lossy_forms), default=1)
        scaled_bits = max((form.ring.bits for form in lossy_forms), default=1)
        scaler = Scaler(self, lambda form: form.decoder, lossy_bits, scaled_bits)
        lossy = self.constant(lambda form: form.decoder is not None)
        q = self.constant(lambda form: form.ring.q)
        # An offset less a field is the field's complement less that of the offset.
        signed_bits = len(fields[0]) + 1
        negates = self.constant(lambda form: isinstance(form, Offset))
        subtrahend = self.constant(
            lambda f: ~f.offset % (1 << signed_bits) if isinstance(f, Offset) else f.ring.q
        )
        limited = self.constant(lambda form: bool(_gap(form)))
        gap_start, gap_stop = self.constant(lambda f: _gap(f).start), self.constant(lambda f: _gap(f).stop)
        limited_bits = max((form.bits for form in self.formats if _gap(form)), default=1)

        values, invalid = [], []
        for field in fields:
            less = wire(self, wire(self, field ^ Replicate(negates, signed_bits)) - subtrahend, signed_bits)
            in_gap = limited & (field[:limited_bits] >= gap_start) & (field[:limited_bits] < gap_stop)
            invalid.append(stages.next((~less[-1] & ~negates) | in_gap, 1))
            exact = wire(self, stages.next(less, width) + Mux(stages.next(less[-1]), q, 0), width)
            values.append(stages.next(Mux(lossy, scaler.scale(field, stages), exact), width))

        checked = stages.next(valid)
        self.sync += self.flags.eq(Mux(checked & ~lossy & any_of(invalid), self.current.flags, 0))
        self.comb += [
            writer.sink.valid.eq(stages.next(checked)),
            writer.sink.data.eq(Cat(values)),
            self.done.eq(writer.done),
        ]

    def _fields(self, count: int, stages: Stages) -> tuple[list[Signal], Signal]:
        """Stages 1 to 4: `count` fields, and whether they count."""
        receiver = self.receiver
        sizes, size = self.options(lambda form: form.bits)
        self.input = words = stream.Buffer([("data", len(receiver.data))], pipe_valid=True, pipe_ready=True)
        self.gearbox = gearbox = Gearbox([words.source.data], [count * bits for bits in sizes], size)

        wanting = Signal()
        self.sync += [If(receiver.valid & receiver.last, wanting.eq(0)), If(self.start, wanting.eq(1))]
        self.comb += [
            receiver.origin.eq(self.current.origin),
            receiver.ready.eq(wanting & words.sink.ready),
            receiver.connect(words.sink, keep={"valid", "data"}),
            words.source.connect(gearbox.sink, keep={"valid", "ready"}),
            self.working.eq(receiver.valid | (gearbox.source.valid & stages.advance)),
        ]
        group = stages.next(gearbox.source.data)
        fields = [choose(size, [group[lane * bits :][:bits] for bits in sizes]) for lane in range(count)]
        return [stages.next(field, max(sizes)) for field in fields], stages.later(gearbox.source.valid, 2)


def _gap(form: Coding) -> range:
    """The fields below q that are invalid."""
    if isinstance(form, Offset):
        return range(form.most + 1, 1 << form.bits) or range(0)
    return range(form.limit + 1, form.ring.q - form.limit) if form.limit else range(0)
