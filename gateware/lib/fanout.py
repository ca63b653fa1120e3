"""Control signals that would otherwise drive too many loads for one net."""

from collections.abc import Sequence

from migen import If, Module, Signal
from migen.fhdl.decorators import ModuleTransformer
from migen.fhdl.tools import list_targets

from litepqc.gateware.lib.logic import Value, wire

MOST_LOADS = 400


def copies(module: Module, value: Value, count: int, reset: int = 0) -> list[Signal]:
    """`count` registers that all hold the bit `value` one cycle later.

    Synthesis merges registers that have the same input. So each copy after the first also looks at itself, in
    a term that is always 1, though only by induction.
    """
    value = wire(module, value, 1)
    first, *others = (Signal(reset=reset) for _ in range(count))
    module.sync += first.eq(value), [other.eq(value & (other | ~first)) for other in others]
    return [first, *others]


def copy_for_each(module: Module, value: Value, loads: Sequence[int], reset: int = 0) -> list[Signal]:
    """For each entry of `loads`, one of enough `copies`. Neighbouring entries share one."""
    groups = [before // MOST_LOADS for before in _running_totals(loads)]
    registers = dict(zip(dict.fromkeys(groups), copies(module, value, len(set(groups)), reset), strict=True))
    return [registers[group] for group in groups]


def _running_totals(loads: Sequence[int]) -> list[int]:
    return [sum(loads[:i]) for i in range(len(loads))]


class SpreadReset(ModuleTransformer):
    """As migen's ResetInserter, for a large module: it is in reset in the cycle after `reset_next` is high.

    The module's registers are dealt out to copies of the reset in the order in which they were made, which
    keeps those of one circuit together.
    """

    _PIECE = 100  # A wider register is cut up, so that no copy gets far more than its share.

    def transform_instance(self, instance: Module) -> None:
        instance.reset_next = Signal()

    def transform_fragment(self, instance: Module, fragment: Value) -> None:
        if "sys" not in fragment.sync:  # As when its parts have been cut out, to be measured alone.
            return
        registers = sorted(list_targets(fragment.sync["sys"]), key=lambda signal: signal.duid)
        pieces = [
            (signal, slice(low, low + self._PIECE))
            for signal in registers
            if not signal.reset_less
            for low in range(0, len(signal), self._PIECE)
        ]
        spreader = Module()
        # The first copy gets no load, since synthesis merges it with that of any other module under this reset.
        loads = [MOST_LOADS, *(len(signal[bits]) for signal, bits in pieces)]
        resets = copy_for_each(spreader, instance.reset_next, loads, reset=1)[1:]
        for reset in dict.fromkeys(resets):
            mine = [piece for piece, its in zip(pieces, resets, strict=True) if its is reset]
            fragment.sync["sys"].append(If(reset, [_reset(signal, bits) for signal, bits in mine]))
        fragment += spreader.get_fragment()


def _reset(signal: Signal, bits: slice) -> Value:
    if bits.start == 0 and bits.stop >= len(signal):
        return signal.eq(signal.reset)
    return signal[bits].eq(signal.reset.value >> bits.start & ((1 << len(signal[bits])) - 1))
