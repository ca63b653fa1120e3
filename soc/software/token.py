"""Building the token's firmware. Private to LitePQC."""

from pathlib import Path

from litepqc.gateware.config import Config, ConfigError
from litepqc.soc.software import firmware, token_protocol
from litepqc.toolchain import cache

FIFO_DEPTH = 16
"""LiteX's default. The firmware polls the UART, and has been tried with no less."""
CYCLES_A_BIT = 16
"""The fewest at which the firmware has been seen to empty that FIFO in time."""

_FLAGS = ("-DPQC_WITH_CPU=0", "-DPQC_HW_DRAWS=0", "-DUART_POLLED=1")  # It makes no plain calls.


def check(config: Config) -> None:
    """Raise ConfigError unless the coprocessor can run all that a token offers."""
    accelerated = {s.name for s in config.accelerated} | {s.name for s in config.signers}
    if missing := [name for name in token_protocol.SETS if name not in accelerated]:
        raise ConfigError(f"the token needs a coprocessor with {', '.join(missing)}; use --profile nist")
    if not config.dma:
        raise ConfigError("the token needs the coprocessor's DMA; leave out --no-dma")


def baud_rates(clock_hz: float, fastest: int) -> list[int]:
    """Those at which a token with this clock loses no byte, the highest first. `fastest` is the board's limit."""
    return [rate for rate in token_protocol.BAUD_RATES if rate <= min(fastest, clock_hz / CYCLES_A_BIT)]


def program(include: Path, ram_bytes: int = firmware.RAM_BYTES) -> firmware.Build:
    protocol = cache.folder_with("headers", "generated/token_protocol.h", token_protocol.header())
    sources = firmware.units("token", "requests")
    return firmware.Build(include, sources, _FLAGS, [f"-I{protocol}"], ram_bytes=ram_bytes)
