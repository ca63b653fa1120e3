"""The command decoder."""

from enum import IntEnum
from typing import Any

from litex.gen import LiteXModule
from migen import Case, Cat, If, Record, Signal

from litepqc.gateware import features
from litepqc.gateware.config import Config
from litepqc.gateware.control.routes import routes
from litepqc.gateware.isa.commands import FIELDS, OPCODE, Fault
from litepqc.gateware.lib.logic import any_of, choose, register, wire
from litepqc.model.schemes.base import SEED_BYTES

_WRITTEN, _READ = ("d", "d2"), ("a", "b", "c", "a2", "c2")
_PRODUCTS = ("mul", "mul_add", "mul_add2")


class _Hash(IntEnum):
    """How far the open hash has come, in program order."""

    NONE = 0
    ABSORBING = 1
    RAGGED = 2
    ENDED = 3


class Decoder(LiteXModule):
    """Decodes `command`, which is held for at least two cycles; everything here is valid from the second.

    fault:          Why the command cannot run, or NONE.
    wanted, jobs:   For each unit in `layouts`, whether it takes part, and its job.
    reads, writes:  The slots used, one bit each.
    accept:         The command has been issued.
    """

    def __init__(self, config: Config, layouts: dict[str, Any], command: Signal, ring: Signal) -> None:
        self.fault = Signal(max=len(Fault))
        self.wanted = {unit: Signal() for unit in layouts}
        self.jobs = {unit: Record(fields) for unit, fields in layouts.items()}
        self.reads, self.writes = Signal(config.slots), Signal(config.slots)
        self.accept = Signal()

        # # #

        self._config = config
        self._commands = {c.name: c for c in features.commands(config)}
        self._opcode = command[: OPCODE.bits]
        self.operands = operands = {name: command[f.offset :][: f.bits] for name, f in FIELDS.items()}

        coding, has_coding, size = self._look_up(
            ring, operands["coding"], {c: c.size for c in config.codings}
        )
        distribution, has_distribution, drops = self._look_up(
            ring, operands["distribution"], {d: int(d.drops) for d in config.distributions}
        )
        fed = None
        if not config.keccak:
            sizes = {d: config.fed_bytes(d) for d in config.distributions}
            fed = register(self, self._look_up(ring, operands["distribution"], sizes)[2])
        self._route(
            routes(operands, register(self, coding), register(self, distribution), register(self, size), fed)
        )
        for mask, names in ((self.writes, _WRITTEN), (self.reads, _READ)):
            uses = [(self._has(name), operands[name]) for name in names]
            self.sync += mask.eq(
                Cat(any_of(has & (slot == s) for has, slot in uses) for s in range(config.slots))
            )

        absorbs = self._has("absorb") & operands["absorb"]
        suffix = operands["suffix"]
        bad_suffix = choose(operands["count"], [suffix != 0, suffix[8:] != 0, 0, 1])
        one_seed = self.is_any("seed_decode", "seed_encode")
        problems = {
            Fault.COMMAND: ~self.is_any(*self._commands)
            | (self._has("length") & (operands["length"] == 0))
            | (self._has("count") & bad_suffix)
            | (absorbs & int(not config.keccak)),
            Fault.SLOT: self._bad_slot(),
            Fault.RING: self._has("ring") & (operands["ring"] >= len(config.rings)),
            Fault.FORMAT: (self._has("coding") & ~has_coding)
            | (one_seed & (size != SEED_BYTES))
            | (self._has("distribution") & ~has_distribution),
            Fault.ORDER: self._out_of_order(absorbs, register(self, drops)),
        }
        noted = {fault: register(self, problem, 1) for fault, problem in problems.items()}
        self.comb += [If(noted[fault], self.fault.eq(fault)) for fault in reversed(noted)]

    def is_any(self, *names: str) -> Signal:
        opcodes = [self._commands[name].opcode for name in names if name in self._commands]
        return wire(self, any_of(self._opcode == opcode for opcode in opcodes), 1)

    def _has(self, operand: str) -> Signal:
        return self.is_any(*(name for name, c in self._commands.items() if operand in c.operands))

    def _look_up(self, ring: Signal, key: Any, table: dict[Any, int]) -> tuple[Signal, Signal, Signal]:
        """The position of (ring, key) in `table`, whether it is there, and its value."""
        position, found = Signal(max=len(table) + 2), Signal()
        value = Signal(max=max(table.values(), default=0) + 2)
        cases = {
            self._config.rings.index(f.ring) << len(key) | self._config.number(f): [
                position.eq(i),
                found.eq(1),
                value.eq(v),
            ]
            for i, (f, v) in enumerate(table.items())
        }
        if cases:
            self.comb += Case(Cat(key, ring), cases)
        return position, found, value

    def _route(self, table: dict[str, Any]) -> None:
        for unit, job in self.jobs.items():
            uses = {name: table[name][unit] for name in self._commands if unit in table.get(name, {})}
            self.sync += self.wanted[unit].eq(
                any_of(self.is_any(n) & f.get("if", 1) for n, f in uses.items())
            )
            for field, _ in job.layout:
                special: dict[int, tuple[Any, list[str]]] = {}
                for name, fields in uses.items():
                    if field in fields:
                        value = fields[field]
                        special.setdefault(value if isinstance(value, int) else id(value), (value, []))[
                            1
                        ].append(name)
                target = getattr(job, field)
                self.comb += target.eq(self.operands.get(field, 0))
                for value, names in special.values():
                    self.comb += If(register(self, self.is_any(*names)), target.eq(value))

    def _bad_slot(self) -> Any:
        slots = self.operands
        missing = any_of(self._has(name) & (slots[name] >= self._config.slots) for name in _WRITTEN + _READ)
        overwrites = self.is_any(*_PRODUCTS) & any_of(slots["d"] == slots[name] for name in "ab")
        crossings = [("d2", name) for name in ("d", "a", "b", "c", "a2")] + [("d", "a2"), ("d", "c2")]
        crossed = self._has("d2") & any_of(slots[x] == slots[y] for x, y in crossings)
        return missing | overwrites | crossed

    def _out_of_order(self, absorbs: Any, drops: Any) -> Any:
        """Follows the hash through the program, since the sponge would wait for ever on a step out of turn."""
        if not self._config.keccak:
            return 0
        state, operands = Signal(max=len(_Hash)), self.operands
        self.sync += If(
            self.accept,
            If(self.is_any("hash_begin"), state.eq(_Hash.ABSORBING)),
            If(self.is_any("absorb") & (operands["length"][:2] != 0), state.eq(_Hash.RAGGED)),
            If(self.is_any("hash_end", "hash_seed"), state.eq(_Hash.ENDED)),
            If(self.is_any("sample") & drops, state.eq(_Hash.NONE)),
        )
        bare_end = (state == _Hash.RAGGED) & (operands["count"] == 0)
        return (
            ((absorbs | self.is_any("absorb", "absorb_seed")) & (state != _Hash.ABSORBING))
            | (self.is_any("hash_end") & (state != _Hash.ABSORBING) & ~bare_end)
            | (self.is_any("squeeze", "squeeze_seed", "sample") & (state != _Hash.ENDED))
        )
