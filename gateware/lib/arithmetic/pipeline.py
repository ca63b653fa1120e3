"""Pipelines that never stall, and the integer sums and products that are built as such.

Their registers have no reset, and are wiped by feeding them zeros. That keeps them off the wipe's reset net, and
lets synthesis move them into DSP blocks.
"""

from collections.abc import Sequence
from typing import NamedTuple

from migen import Cat, Constant, Module, Signal, value_bits_sign

from litepqc.gateware.lib.logic import Value, choose, wire
from litepqc.gateware.lib.names import callers_name

TILE = (24, 17)
"""The widest unsigned factors of one 7-series DSP block."""

_LONGEST_IN_FLIP_FLOPS = 10
_ADDERS_A_CYCLE = 2
_SHORT_ADDER = 4  # One of at most these bits is as quick as a gate.
_LONG_ADDER = 64  # One of more bits than these would set the clock of any design.


def stage(module: Module, value: Value, width: int | None = None, name: str | None = None) -> Signal:
    """`value` one cycle later, in a register without reset."""
    signal = Signal(width or value_bits_sign(value)[0], reset_less=True, name=name or callers_name())
    module.sync += signal.eq(value)
    return signal


def kept(signal: Signal) -> Signal:
    """Stops synthesis from merging a register into what follows it.

    It would turn a row of three into a shift register, at a LUT a bit. And it would give a DSP block's result
    register to the next block, which can leave the first with none.

    A register between an adder and a multiplier must be kept. Otherwise Yosys 0.71 moves the adder into the DSP block,
    as its pre-adder, and leaves the register's other readers with zeros.
    """
    signal.attr.add(("keep", "true"))
    return signal


def later(module: Module, value: Value, cycles: int) -> Value:
    """`value`, `cycles` cycles later.

    A long wait is in a shift register. That is slow to reach and to leave, so it gets flip-flops at both ends.
    Yosys ends a shift register with the register that follows a kept one, and starts none there.
    """
    if isinstance(value, Constant):
        return value
    to_keep = range(cycles - 1) if cycles <= _LONGEST_IN_FLIP_FLOPS else (0, cycles - 3)
    for cycle in range(cycles):
        value = stage(module, value)
        if cycles > 2 and cycle in to_keep:
            kept(value)
    return value


def setting(module: Module, select: Value, values: Sequence[int]) -> Value:
    """values[select], for a `select` that rests while it matters. It is a constant if they are all the same."""
    if len(set(values)) == 1:
        return Constant(values[0])
    return stage(module, choose(select, values), max(values).bit_length())


def factor_setting(module: Module, select: Value, values: Sequence[int]) -> Value:
    """As `setting`, a cycle later, for a DSP block. That takes the last register for its own, wherever it lies."""
    value = setting(module, select, values)
    return value if isinstance(value, Constant) else stage(module, kept(value))


class Timed(NamedTuple):
    """A result, and how many cycles after its operands it comes."""

    value: Value
    cycles: int


class Term(NamedTuple):
    """`value` * 2^`shift`, or minus that."""

    value: Value
    shift: int = 0
    negative: bool = False


def total(module: Module, terms: Sequence[Term], width: int, quick: bool = False) -> Timed:
    """The sum of the terms modulo 2^`width`, in a register.

    They are added one by one, each adder only as wide as its operands overlap. So shifts must not rise, and the
    last term must be positive and unshifted. Where signs differ, a term must outweigh the sum of those before
    it, or else reach up to `width`. Two adders share a cycle, unless the sum is to be `quick`. Then each has its
    own, and a very long addition has two.
    """
    so_far, cycles, adders = terms[0], 0, 0
    for term in terms[1:]:
        gap = so_far.shift - term.shift  # This many low bits of the term pass by the adder.
        bits = min(max(len(term.value) - gap, len(so_far.value)) + 1, width - so_far.shift)
        adders += quick or bits > _SHORT_ADDER
        earlier = so_far.value
        if adders > (1 if quick else _ADDERS_A_CYCLE):
            earlier, cycles, adders = stage(module, earlier), cycles + 1, 1
        value = wire(module, later(module, term.value, cycles), max(len(term.value), gap + 1))
        adds = term.negative == so_far.negative
        if quick and adds and bits > _LONG_ADDER:
            upper = _add_in_two_cycles(module, value[gap:], earlier, bits)
            value, cycles = kept(stage(module, value[: max(gap, 1)])), cycles + 1
        else:
            upper = wire(module, value[gap:] + earlier if adds else value[gap:] - earlier, bits)
        so_far = term._replace(value=Cat(value[:gap], upper) if gap else upper)
    return Timed(stage(module, so_far.value, width), cycles + 1)


def _add_in_two_cycles(module: Module, a: Value, b: Value, bits: int) -> Value:
    """a + b modulo 2^`bits`, a cycle later. The low halves are added in this cycle, and the high ones in that."""
    a, b, half = wire(module, a, bits), wire(module, b, bits), bits // 2
    low = kept(stage(module, a[:half] + b[:half], half + 1))
    # The carry goes in as a bit below both, so that synthesis sees one adder, not two.
    a_high, b_high = (Cat(low[half], kept(stage(module, x[half:]))) for x in (a, b))
    return wire(module, Cat(low[:half], wire(module, a_high + b_high, bits - half + 1)[1:]))


def tiles(bits_a: int, bits_b: int, width: int) -> list[list[tuple[int, int]]]:
    """The DSP blocks for the low `width` bits of a product: the lowest bit of each factor that each one takes.

    `a` is the wider factor. The blocks in one list share their piece of it.
    """
    return [
        [(i, j) for j in range(0, min(bits_b, width - i), TILE[1])]
        for i in range(0, min(bits_a, width), TILE[0])
    ]


def multiply_add(module: Module, a: Value, b: Value, addend: Value, width: int, quick: bool = False) -> Timed:
    """a * b + addend modulo 2^`width`, in a register. It takes one cycle if it fits one DSP block.

    The blocks that share a piece of the wider factor form a chain, in which each adds the upper bits of the one
    before, a cycle later. Only the sum of several chains takes LUTs. `quick` puts a register between each block's
    multiplier and its adder, for a faster clock: the result and the addend are then a cycle later. It also gives
    each adder between chains a cycle of its own.
    """
    b, a = sorted((wire(module, a), wire(module, b)), key=len)
    chains: list[Timed] = []
    for chain in tiles(len(a), len(b), width):
        finished: list[Value] = []  # The low bits, which no later block of the chain changes.
        carried = None if chains else addend
        for step, (i, j) in enumerate(chain):
            x, y = later(module, a[i : i + TILE[0]], step), later(module, b[j : j + TILE[1]], step)
            room = width - i - j
            product = later(module, wire(module, x * y, min(len(x) + len(y), room)), int(quick))
            summed = product if carried is None else product + carried
            result = kept(stage(module, summed, min(len(summed), room)))
            finished = [stage(module, bits) for bits in finished]
            # In a long chain, the lowest bits would otherwise reach the sum through a slow shift register.
            if len(chain) > 3:
                finished = [kept(bits) for bits in finished]
            if step < len(chain) - 1:
                finished.append(result[: TILE[1]])
                carried = result[TILE[1] :]
        chains.append(Timed(wire(module, Cat(*finished, result)), len(chain) + quick))
    if len(chains) == 1:
        return Timed(wire(module, chains[0].value, width), chains[0].cycles)
    longest = chains[0].cycles
    terms = [Term(later(module, c.value, longest - c.cycles), k * TILE[0]) for k, c in enumerate(chains)]
    value, cycles = total(module, terms[::-1], width, quick)
    if width > _LONG_ADDER:  # Or it would be the start of a shift register, far from its adder.
        kept(value)
    return Timed(value, longest + cycles)
