"""A polynomial to bytes."""

from litex.soc.interconnect import stream
from migen import Cat, Constant, If, Mux, Replicate, Signal

from litepqc.gateware.config import Config
from litepqc.gateware.lib.gearbox import Gearbox
from litepqc.gateware.lib.logic import Value, split, wire
from litepqc.gateware.lib.stages import Stages
from litepqc.gateware.storage.ports import Geometry
from litepqc.gateware.storage.streams import SlotReader, lanes_within
from litepqc.gateware.units.bus.switch import TARGETS, Sender
from litepqc.gateware.units.codec.formats import Nonzero, codec_formats
from litepqc.gateware.units.codec.scaling import Scaler
from litepqc.gateware.units.unit import FormatUnit
from litepqc.model.formats.codings import Coding, Offset


class Packer(FormatUnit[Coding]):
    """Encodes slot `a` into words for `targets`, by entry `format` of the build's codings.

    It takes `lanes` coefficients or gives a word in each cycle, whichever is slower.

    | Stage | Does                                                      |
    | 1     | Takes coefficients from the slot's reader.                |
    | 2     | Rounds them for a lossy coding, or offsets them.          |
    | 3     | Chooses the rounded or the exact ones as the fields.      |
    | 4     | A gearbox joins the fields, and cuts them into words.     |
    | 5     | A buffer keeps the receivers' stalls from the others.     |

    Attributes:
        reader:  Its `port` goes to the slots.
        sender:  The words.
    """

    def __init__(self, config: Config, geometry: Geometry) -> None:
        super().__init__([("a", geometry.slot_bits), TARGETS], codec_formats(config))
        last_row = self.constant(lambda form: form.ring.n // geometry.row - 1)
        lanes, word_bits = lanes_within(geometry, config.codec_lanes), 8 * config.word_bytes
        self.reader = reader = SlotReader(geometry, lanes, self.start, self.current.a, last_row)
        self.sender = sender = Sender(config.word_bytes)

        # # #

        advance = reader.source.ready
        stages = Stages(self, advance)
        lossy = self.constant(lambda form: form.encoder is not None)
        values = [stages.next(x) for x in split(reader.source.data, geometry.width)]
        rounded = self._round(values, stages)
        exact = [stages.next(x, geometry.width) for x in self._offset(values)]
        fields = [stages.next(Mux(lossy, y, x)) for x, y in zip(exact, rounded, strict=True)]
        valid, last = stages.later(reader.source.valid, 3), stages.later(reader.source.last, 3)

        sizes, size = self.options(lambda form: form.bits)
        groups = [wire(self, Cat(Cat(field, Constant(0, bits))[:bits] for field in fields)) for bits in sizes]
        self.gearbox = gearbox = Gearbox(groups, [word_bits], size)
        self.output = output = stream.Buffer([("data", word_bits)], pipe_valid=True, pipe_ready=True)
        all_in = Signal()
        self.sync += [If(valid & last & advance, all_in.eq(1)), If(~self.busy, all_in.eq(0))]
        self.comb += [
            advance.eq(gearbox.sink.ready),
            gearbox.sink.valid.eq(valid),
            gearbox.source.connect(output.sink, omit={"last"}),
            output.sink.last.eq(all_in & gearbox.drained),
            output.source.connect(sender),
            sender.targets.eq(self.current.targets),
            self.working.eq(sender.fire | (valid & advance)),
            self.done.eq(sender.fire & sender.last),
        ]

    def _offset(self, values: list[Signal]) -> list[Value]:
        """The values as fields of the job's coding, unless that is lossy."""
        offsets = [form for form in self.formats if isinstance(form, Offset)]
        if not offsets:
            return list(values)
        bits, top = max(form.bits for form in offsets), offsets[0].ring.bits - 1

        def minuend(form: Coding, is_negative: bool) -> int:
            """One more, since the complement is one less than the negative."""
            if not isinstance(form, Offset):
                return 0
            return (form.offset + 1 + form.ring.q * (is_negative and form.modular)) % (1 << bits)

        negates = self.constant(lambda form: isinstance(form, Offset))
        if_positive = self.constant(lambda form: minuend(form, False))
        if_negative = self.constant(lambda form: minuend(form, True))
        tests_for_zero = self.constant(lambda form: isinstance(form, Nonzero))
        fields = []
        for x in values:
            low = wire(
                self, (x[:bits] ^ Replicate(negates, bits)) + Mux(x[top], if_negative, if_positive), bits
            )
            fields.append(Cat(Mux(tests_for_zero, x != 0, low[0]), low[1:], x[bits:]))
        return fields

    def _round(self, values: list[Signal], stages: Stages) -> list[Value]:
        """The values in the job's lossy coding, a stage later."""
        lossy = [form for form in self.formats if form.encoder]
        bits = max((form.bits for form in lossy), default=1)
        if bits == 1:  # Only R-LWE's message, which is 1 in one run of residues and needs no multiplier.
            low, high = (
                self.constant(lambda form: _ones(form)[0]),
                self.constant(lambda form: _ones(form)[-1]),
            )
            return [stages.next((x >= low) & (x <= high), 1) for x in values]
        scaler = Scaler(self, lambda form: form.encoder, max(form.ring.bits for form in lossy), bits)
        return [scaler.scale(x, stages) for x in values]


def _ones(form: Coding) -> list[int]:
    """The residues that a coding of one bit encodes as 1."""
    scale = form.encoder
    return [x for x in range(form.ring.q) if scale(x) % 2] if scale else [0]
