"""One direction of the lossy codings, which the packer and the unpacker each need."""

from collections.abc import Callable

from migen import Signal

from litepqc.gateware.lib.logic import Value, wire
from litepqc.gateware.lib.stages import Stages
from litepqc.gateware.units.unit import FormatUnit
from litepqc.model.formats.codings import Coding, Scale, common_shift


class Scaler:
    """Applies `scale_of` the job's coding: a multiplication, an addition, and a shift that all codings share.

    Parameters:
        input_bits, output_bits:  The widest that any lossy coding of the build takes and gives.
    """

    def __init__(
        self,
        unit: FormatUnit[Coding],
        scale_of: Callable[[Coding], Scale | None],
        input_bits: int,
        output_bits: int,
    ) -> None:
        self._unit, self._input_bits, self._output_bits = unit, input_bits, output_bits
        self._shift = common_shift(map(scale_of, unit.formats))

        def shared(form: Coding) -> Scale:
            return (scale_of(form) or Scale(0, 0, 0)).with_shift(self._shift)

        self._factor = unit.constant(lambda form: shared(form).factor)
        self._bias = unit.constant(lambda form: shared(form).bias)

    def scale(self, x: Signal, stages: Stages) -> Value:
        """The result, a stage later."""
        product = stages.next(x[: self._input_bits] * self._factor, self._shift + self._output_bits)
        return wire(self._unit, product + self._bias, len(product))[self._shift :]
