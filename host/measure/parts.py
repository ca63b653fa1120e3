"""The coprocessor, and each of its units alone, as designs for synthesis. Private to LitePQC."""

from typing import Any

from litex.soc.interconnect import csr_bus
from migen import Module
from migen.fhdl.tools import list_signals, list_special_ios, list_targets

from litepqc.gateware.config import Config
from litepqc.gateware.coprocessor import Coprocessor
from litepqc.soc import litex_private

Ported = tuple[Any, dict[str, Any], dict[str, Any]]
"""A module with its inputs and outputs by name."""

_FROM_MASTER = ("adr", "dat_w", "sel", "cyc", "stb", "we", "cti")
_FROM_SLAVE = ("dat_r", "ack", "err")


def whole(config: Config) -> Ported:
    """The coprocessor with its register bank."""
    top = Module()
    top.submodules.pqc = pqc = Coprocessor(config)
    csr = csr_bus.Interface(data_width=32)
    top.submodules.bank = csr_bus.CSRBank(pqc.get_csrs(), bus=csr)
    driven, sensed = (_FROM_MASTER, _FROM_SLAVE) if config.dma else (_FROM_SLAVE, _FROM_MASTER)
    inputs = {f"csr_{name}": getattr(csr, name) for name in ("adr", "we", "dat_w")}
    inputs |= {f"bus_{name}": getattr(pqc.bus, name) for name in sensed}
    outputs = {"csr_dat_r": csr.dat_r, "irq": pqc.ev.irq} | {f"bus_{n}": getattr(pqc.bus, n) for n in driven}
    return top, inputs, outputs


def units(config: Config) -> dict[str, Ported]:
    """Each unit, cut out of a whole coprocessor: its ports are the signals that it shares with the rest."""
    top, inputs, outputs = whole(config)
    core = top.pqc.core
    groups = {name: [unit] for name, unit in core.datapath.units.items()}
    groups |= {
        "switch": [core.datapath.switch],
        "slots": [core.slots],
        "control": [core.dispatcher, core.sequencer, *([core.interleaver] if config.dma else [])],
    }
    modules = {name: Module() for name in groups}
    fragments = {name: litex_private.logic(module) for name, module in modules.items()}
    for name, members in groups.items():
        for member in members:
            fragments[name] += member.get_fragment()

    fragments[""] = top.get_fragment()
    driven = {
        name: list_targets(f) | list_special_ios(f, False, True, False) for name, f in fragments.items()
    }
    used = {name: list_signals(f) | list_special_ios(f, True, False, False) for name, f in fragments.items()}
    driven[""] |= set(inputs.values())
    used[""] |= set(outputs.values())

    def shared(mine: set[Any], theirs: dict[str, set[Any]], name: str, prefix: str) -> dict[str, Any]:
        signals = mine & set().union(*(signals for other, signals in theirs.items() if other != name))
        return {f"{prefix}{i}": signal for i, signal in enumerate(sorted(signals, key=lambda s: s.duid))}

    return {
        name: (module, shared(used[name], driven, name, "in"), shared(driven[name], used, name, "out"))
        for name, module in modules.items()
    }


def part(config: Config, name: str) -> Ported:
    """A unit, or "coprocessor"."""
    return whole(config) if name == "coprocessor" else units(config)[name]
