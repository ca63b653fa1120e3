"""Adding an entropy source to a SoC, and what its oscillators ask of a toolchain. Private to LitePQC."""

from typing import Any

from litex.build.xilinx.vivado import XilinxVivadoToolchain
from litex.build.yosys_nextpnr_toolchain import YosysNextPNRToolchain
from migen import Module

from litepqc.gateware.config import ConfigError
from litepqc.gateware.entropy.health import WINDOW, Entropy
from litepqc.gateware.entropy.oscillators import RingOscillators
from litepqc.soc import litex_private

_FAMILIES = {"xc7": "7series", "xa7": "7series", "lfe5u": "ecp5"}
_LONGEST_PERIOD = (1 << 30) // WINDOW  # The driver counts its wait in 32 bits.
_OWN_MODULE = (
    "a module with the one-bit signals `valid` and `sample`, and `period`, the cycles between samples"
)


def noise_for(platform: Any, entropy: Any) -> Any:
    """The noise source for `add_litepqc(entropy=...)`: ring oscillators for True, or else the user's own module.

    Raises ConfigError if that cannot be used. The SoC is not changed.
    """
    if entropy is not True:
        signals = all(hasattr(entropy, name) for name in ("valid", "sample"))
        if not (isinstance(entropy, Module) and signals and len(entropy.valid) == len(entropy.sample) == 1):
            raise ConfigError(f"entropy must be True, False, or {_OWN_MODULE}")
        period = getattr(entropy, "period", None)
        if type(period) is not int or not 0 < period <= _LONGEST_PERIOD:
            raise ConfigError(
                f"the noise module's `period` must be from 1 to {_LONGEST_PERIOD} cycles, not {period!r}"
            )
        return entropy
    family = next((f for start, f in _FAMILIES.items() if platform.device.lower().startswith(start)), None)
    if not family or not isinstance(platform.toolchain, XilinxVivadoToolchain | YosysNextPNRToolchain):
        raise ConfigError(
            "there are ring oscillators only for the 7 series and the ECP5, with Vivado or nextpnr; "
            f"for {platform.device} with this toolchain, pass as `entropy` {_OWN_MODULE}"
        )
    return RingOscillators(family)


def add(soc: Any, noise: Any) -> None:
    """Add the health tests as `soc.pqc_entropy`, and `noise` too unless the SoC has it already."""
    if not _holds(soc, noise):
        soc.add_module("pqc_noise", noise)
    soc.add_module("pqc_entropy", Entropy(noise.period))
    connect(soc, noise, soc.pqc_entropy)


def connect(soc: Any, noise: Any, tests: Entropy) -> None:
    """Wire a source to its health tests. LitePQC's own SoC adds both itself, and calls only this."""
    soc.comb += [tests.valid.eq(noise.valid), tests.sample.eq(noise.sample)]
    if isinstance(noise, RingOscillators):
        _allow_loops(soc.platform, noise)


def _holds(module: Any, part: Any) -> bool:
    return any(child is part or _holds(child, part) for child in litex_private.submodules(module))


def _allow_loops(platform: Any, oscillators: RingOscillators) -> None:
    """Both Vivado and nextpnr refuse a combinational loop unless they are told of it."""
    toolchain = platform.toolchain
    if isinstance(toolchain, XilinxVivadoToolchain):
        for tap in oscillators.taps:
            platform.add_platform_command(
                "set_property ALLOW_COMBINATORIAL_LOOPS TRUE [get_nets {tap}]\n"
                "set_false_path -through [get_nets {tap}]",
                tap=tap,
            )
    else:
        litex_private.ignore_loops(toolchain)
