"""Which of LiteX's flags work with our SoC.

LiteX ignores a flag that does not apply, and builds SoCs on which our firmware cannot run. So a flag may differ
from its default only where a rule here allows it. One that a later LiteX adds is refused until it has a rule.
"""

import argparse
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from litex.soc.integration.builder import builder_args
from litex.soc.integration.soc_core import soc_core_args

from litepqc.boards.catalogue import BOARDS
from litepqc.host.errors import UsageError
from litepqc.soc.system.cpu import CACHE_LINE_BYTES


class _Rule(NamedTuple):
    """A flag may differ from its default if `holds`. If not, the error is the flag's name and then `otherwise`."""

    holds: bool
    otherwise: str = ""


_ALLOWED = _Rule(True)
_UNSUPPORTED = _Rule(False, "is not supported by LitePQC's SoC; for a SoC of your own, use add_litepqc")

_LEAST_BIOS_MEMORY = 0x1000
_BUS_TIMEOUTS = (1000, 1 << 30)  # A word from the flash takes some hundreds of cycles.
_FIFO_DEPTHS = range(2, 257)  # The firmware's ring of 1,024 bytes keeps room for a full FIFO.


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _check(
    parser: Any, args: argparse.Namespace, add_flags: Callable[[Any], None], rules: dict[str, _Rule]
) -> None:
    """Apply the rules to the group of flags that `add_flags` makes."""
    group = argparse.ArgumentParser()
    add_flags(group)
    for name in vars(group.parse_args([])):
        rule = rules.get(name, _UNSUPPORTED)
        if getattr(args, name) != parser.get_default(name) and not rule.holds:
            raise UsageError(f"{_flag(name)} {rule.otherwise}")


def check_builder(parser: Any, args: argparse.Namespace) -> None:
    """Raise UsageError unless the flags of LiteX's Builder take effect, for a board or the simulator."""
    simulates = args.board == "sim" and not (args.no_compile or args.no_compile_gateware)
    writes = args.build or (args.board == "sim" and not simulates)
    for_a_build = _Rule(writes, "is for the files that a build writes; add --build")
    if simulates:
        for_the_bios = _Rule(False, "is for a board; the simulator runs LiteX's default BIOS")
    elif args.no_compile or args.no_compile_software or getattr(args, "integrated_rom_init", None):
        for_the_bios = _Rule(False, "is for compiling LiteX's BIOS, which this build does not do")
    else:
        for_the_bios = _Rule(args.with_bios or args.with_dram, "is for LiteX's BIOS; add --with-bios")
    rules = {
        **dict.fromkeys(("no_compile", "no_compile_gateware"), _ALLOWED),
        **dict.fromkeys(("output_dir", "gateware_dir"), for_a_build if simulates else _ALLOWED),
        **dict.fromkeys(("software_dir", "include_dir", "no_compile_software"), for_a_build),
        **dict.fromkeys(("soc_csv", "soc_json", "soc_svd", "memory_x"), for_a_build),
        **dict.fromkeys(("bios_lto", "bios_format", "bios_console"), for_the_bios),
        "generated_dir": _Rule(False, "is not supported; the headers go to generated/ in --include-dir"),
        "build_backend": _Rule(
            False, f"{args.build_backend} is not supported; nothing would check its timing"
        ),
        "doc": _Rule(False, "is not supported; --soc-svd writes every register with its description"),
    }
    _check(parser, args, builder_args, rules)


def check_soc(parser: Any, args: argparse.Namespace) -> None:
    """Raise UsageError unless the flags of LiteX's SoCCore make a board's SoC that runs our firmware."""
    rules = _bus_and_cpu(args) | _memories(args) | _serial_lines(args) | _timers(args)
    _check(parser, args, soc_core_args, rules)


def toolchain_options(parser: Any) -> dict[str, Any]:
    """The toolchain's arguments, which LiteX writes into scripts unquoted. Raises UsageError."""
    try:
        options: dict[str, Any] = parser.toolchain_argdict
    except ValueError as error:
        raise UsageError(f"an option of the toolchain must be a number: {error}") from None
    if options.get("synth_mode", "vivado") != "vivado":
        raise UsageError("--synth-mode is not supported; to synthesise with Yosys, use --toolchain openxc7")
    for name, value in options.items():
        if isinstance(value, str) and not re.fullmatch(r"\w[\w.-]*", value, re.ASCII):
            raise UsageError(f"the toolchain's option {name} must be one word or number, not {value!r}")
    return options


def _bus_and_cpu(args: argparse.Namespace) -> dict[str, _Rule]:
    needs_vexriscv = "must leave the CPU a VexRiscv `full`, with +cfu or +debug if you like"
    if args.cpu_variant.startswith("full+cfu") and not args.cpu_cfu:
        raise UsageError(f"--cpu-variant {args.cpu_variant} needs the unit's Verilog; add --cpu-cfu FILE")
    least, most = _BUS_TIMEOUTS
    return {
        "bus_timeout": _Rule(least <= args.bus_timeout <= most, f"must be from {least} to {most} cycles"),
        "cpu_type": _Rule(False, f"{needs_vexriscv}; for another CPU, use add_litepqc"),
        "cpu_variant": _Rule(args.cpu_variant.startswith("full+"), f"{needs_vexriscv}; or use add_litepqc"),
        "cpu_cfu": _Rule("+cfu" in args.cpu_variant, "needs --cpu-variant full+cfu"),
        "cpu_reset_address": _Rule(
            False, "cannot change: the CPU starts in the firmware, the loader or the BIOS"
        ),
        "no_ctrl": _Rule(False, "is not supported: the firmware reboots through the controller"),
        "csr_data_width": _Rule(False, "cannot change: the coprocessor needs a CSR data width of 32"),
        "csr_paging": _Rule(False, "cannot change: it would move LitePQC's own registers"),
        "csr_address_width": _ALLOWED,
    }


def _memories(args: argparse.Namespace) -> dict[str, _Rule]:
    bios = args.with_bios or args.with_dram
    rom, sram, ram = args.integrated_rom_size, args.integrated_sram_size, args.integrated_main_ram_size
    least_sram = _LEAST_BIOS_MEMORY if bios else CACHE_LINE_BYTES
    if args.with_dram:
        main_ram = _Rule(ram == 0, "would replace the DRAM; use --with-bios in place of --with-dram")
    else:
        main_ram = _Rule(ram != 0, "must not be 0; for firmware in DRAM, use --with-dram")
    return {
        "integrated_rom_size": _Rule(
            bios and rom >= _LEAST_BIOS_MEMORY and not args.integrated_rom_init,
            f"is the room for LiteX's own BIOS; it needs --with-bios, and {_LEAST_BIOS_MEMORY:#x} or more",
        ),
        "integrated_rom_init": _Rule(bios, "replaces the BIOS; add --with-bios"),
        "integrated_sram_size": _Rule(
            sram >= least_sram and sram % 4 == 0, f"must be a multiple of 4, and {least_sram:#x} or more"
        ),
        "integrated_main_ram_size": main_ram,
        "l2_size": _Rule(
            args.with_dram and args.l2_size >= 0, "is the DRAM's cache; it needs --with-dram, and a size"
        ),
    }


def _serial_lines(args: argparse.Namespace) -> dict[str, _Rule]:
    name, has_chains = args.uart_name, BOARDS[args.board].family == "7series"
    if name == "crossover":
        uart = _Rule(
            args.with_uartbone or args.with_jtagbone, f"{name} needs --with-uartbone or --with-jtagbone"
        )
    else:
        uart = _Rule(name == "jtag_uart", "must be serial, jtag_uart or crossover")
    if not 0 < args.uart_baudrate <= args.sys_clk_freq / 8:
        raise UsageError("--uart-baudrate must be positive, and at most an eighth of --sys-clk-freq")
    return {
        "no_uart": _Rule(False, "is not supported: the firmware needs the UART"),
        "uart_name": uart,
        "uart_baudrate": _Rule(
            name == "serial" or args.with_uartbone, "is for the serial port, which is unused"
        ),
        "uart_fifo_depth": _Rule(
            args.uart_fifo_depth in _FIFO_DEPTHS, f"must be from {_FIFO_DEPTHS[0]} to {_FIFO_DEPTHS[-1]}"
        ),
        "with_uartbone": _Rule(name != "serial", "takes the UART's serial port; add --uart-name crossover"),
        "with_jtagbone": _Rule(name != "jtag_uart", "takes the UART's JTAG port; use another --uart-name"),
        "jtagbone_chain": _Rule(
            args.with_jtagbone and has_chains and 1 <= args.jtagbone_chain <= 4,
            "needs --with-jtagbone, a Xilinx board, and a chain from 1 to 4",
        ),
    }


def _timers(args: argparse.Namespace) -> dict[str, _Rule]:
    watchdog, delay = args.with_watchdog, args.watchdog_reset_delay or 0
    return {
        "no_timer": _Rule(
            not (args.with_bios or args.with_dram), "does not go with the BIOS, which needs the timer"
        ),
        "timer_uptime": _Rule(not args.no_timer, "needs the timer; leave out --no-timer"),
        "with_watchdog": _ALLOWED,
        "watchdog_width": _Rule(
            watchdog and 1 <= args.watchdog_width <= 32, "needs --with-watchdog, and from 1 to 32 bits"
        ),
        "watchdog_reset_delay": _Rule(
            watchdog and delay > 0, "needs --with-watchdog, and a positive count of cycles"
        ),
    }
