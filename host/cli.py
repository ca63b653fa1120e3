"""The `litepqc` command.

A subcommand is a module with `add_arguments(parser)` and `run(args) -> int | None`, listed in `COMMANDS`.
Only the chosen one is imported, since LiteX is slow to load.
"""

import argparse
import importlib
import os
import signal
import sys
from collections.abc import Sequence
from importlib.metadata import version

from litepqc.gateware.config import ConfigError
from litepqc.host.errors import Failure, UsageError
from litepqc.toolchain.errors import LitepqcError

COMMANDS: dict[str, tuple[str, str]] = {
    # name: (module in litepqc.host, summary)
    "build": ("build", "build the SoC for a board or the simulator"),
    "demo": ("demo", "encrypt and decrypt a message on the SoC, and show the cycles"),
    "console": ("console", "open the firmware's console, or send it lines from a pipe"),
    "bench": ("bench.command", "time the CPU alone against the coprocessor"),
    "reproduce": ("engines.reproduce", "simulate the published designs, beside their papers' cycles"),
    "sweep": ("engines.sweep", "compare the multipliers in one ring"),
    "keygen": ("keys.keygen", "make a key pair"),
    "encrypt": ("keys.encrypt", "encrypt a short message with R-LWE"),
    "decrypt": ("keys.decrypt", "decrypt a message"),
    "encaps": ("keys.encaps", "make a shared secret and its ciphertext with ML-KEM or Saber"),
    "decaps": ("keys.decaps", "recover a shared secret"),
    "profile": ("profile.command", "draw one operation as a timeline of the units"),
    "synth": ("synth", "measure area with Yosys, and the clock rate with nextpnr"),
    "gen": ("gen", "write the coprocessor alone, as Verilog with its C library"),
}


def _overview() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="litepqc", description="Lattice cryptography on a LiteX SoC.")
    parser.add_argument("--version", action="version", version=f"litepqc {version('litepqc')}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, (_, summary) in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


def _dispatch(name: str, argv: Sequence[str]) -> int:
    path, summary = COMMANDS[name]
    module = importlib.import_module(f"litepqc.host.{path}")
    if hasattr(module, "main"):  # It brings a parser of its own.
        return int(module.main(list(argv)) or 0)
    parser = argparse.ArgumentParser(
        prog=f"litepqc {name}", description=f"{summary[0].upper()}{summary[1:]}."
    )
    module.add_arguments(parser)
    status = module.run(parser.parse_args(argv))
    sys.stdout.flush()
    return int(status or 0)


def main(argv: Sequence[str] | None = None) -> int:
    """Return the exit status: 0, 1 for a failure, or 2 for bad usage."""
    argv = sys.argv[1:] if argv is None else argv
    name = _overview().parse_args(argv[:1]).command
    stderr = sys.stderr  # LiteX's SoCError replaces it with None.
    # Unwind as on Ctrl-C, so that a board is wiped, and the simulator and temporary files go too.
    endings = (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
    previous = {
        ending: signal.signal(ending, lambda number, _: sys.exit(128 + number))
        for ending in endings
        if signal.getsignal(ending) != signal.SIG_IGN  # As under nohup.
    }
    try:
        return _dispatch(name, argv[1:])
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it again at exit.
        return 1
    except (UsageError, ConfigError, Failure, LitepqcError, OSError) as error:
        cause = (
            f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else error
        )
        print(f"litepqc {name}: {cause}", file=stderr)
        return 2 if isinstance(error, UsageError | ConfigError) else 1
    finally:
        for ending, handler in previous.items():
            signal.signal(ending, handler)
