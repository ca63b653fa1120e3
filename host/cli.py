"""The `litepqc` command.

A subcommand is a module in commands/ with `add_arguments(parser)` and `run(args) -> int | None`, listed in
`COMMANDS`. Only the chosen one is imported, since LiteX is slow to load.
"""

import argparse
import importlib
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version

from litepqc.gateware.config import ConfigError
from litepqc.host import files, flags
from litepqc.host.errors import Failure, UsageError
from litepqc.toolchain.errors import LitepqcError

COMMANDS: dict[str, str] = {
    "build": "build the SoC for a board or the simulator",
    "demo": "encrypt and decrypt a message on the SoC, and show the cycles",
    "console": "open the firmware's console, or send it lines from a pipe",
    "run": "run your own firmware on the simulator",
    "bench": "time the CPU alone against the coprocessor",
    "reproduce": "simulate the published designs, beside their papers' cycles",
    "sweep": "compare the multipliers in one ring",
    "keygen": "make a key pair",
    "pubkey": "write the public key of a private one",
    "encrypt": "encrypt a file with ML-KEM or R-LWE",
    "decrypt": "decrypt a file",
    "encaps": "make a shared secret and its ciphertext with ML-KEM or Saber",
    "decaps": "recover a shared secret",
    "sign": "sign a file with ML-DSA",
    "verify": "check a file's signature",
    "image": "sign a firmware, for a SoC with --boot-key, or show an image",
    "update": "give a device a new image, through its serial port",
    "token": "look after a token, whose keys never leave the board",
    "params": "show a set's sizes, and how often it decrypts wrongly",
    "profile": "draw one operation as a timeline of the units",
    "synth": "measure area with Yosys, and the clock rate with nextpnr",
    "gen": "write the coprocessor alone, as Verilog with its C library",
}


def _overview() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="litepqc", description="Lattice cryptography on a LiteX SoC.")
    parser.add_argument("--version", action="version", version=f"litepqc {version('litepqc')}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


def _dispatch(name: str, argv: Sequence[str]) -> int | None:
    summary = COMMANDS[name]
    module = importlib.import_module(f"litepqc.host.commands.{name}")
    if hasattr(module, "main"):  # It brings a parser of its own.
        return module.main(list(argv))
    parser = flags.Parser(prog=f"litepqc {name}", description=f"{summary[0].upper()}{summary[1:]}.")
    module.add_arguments(parser)
    files.add_arguments(parser)
    args = parser.parse_args(argv)
    files.Guard(args)  # For --trace. A command with more files than that makes its own as well.
    return module.run(args)


def _hold_closed_streams() -> None:
    """Give each closed standard stream a descriptor, or the next file to be opened would take its place.

    Input and output are opened the wrong way round, so that using them still fails. Messages are dropped.
    """
    stand_ins = (("stdin", os.O_WRONLY, "r"), ("stdout", os.O_RDONLY, "w"), ("stderr", os.O_WRONLY, "w"))
    for name, access, mode in stand_ins:
        if getattr(sys, name) is None:
            descriptor = os.open(os.devnull, access)  # The lowest that is free, which is this stream's.
            os.set_inheritable(descriptor, True)
            setattr(sys, name, os.fdopen(descriptor, mode))


def _drop_unwritable_output() -> None:
    """Python flushes standard output at exit, and would report the same error again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main(argv: Sequence[str] | None = None) -> int:
    """Return the exit status: 0, 1 for a failure, 2 for bad usage, or 128 + n after the signal n."""
    _hold_closed_streams()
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
        status = _dispatch(name, argv[1:])
        with files.reporting("write", "standard output"):
            sys.stdout.flush()
        return status or 0
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:  # The reader has left, as `head` does, and wants no message.
        return 1
    except MemoryError:
        print(f"litepqc {name}: there is not enough memory", file=stderr)
        return 1
    except ImportError as error:  # As when a limit on memory leaves no room for a shared library.
        print(f"litepqc {name}: cannot load {error.name or 'a library'}: {error}", file=stderr)
        return 1
    except (UsageError, ConfigError, Failure, LitepqcError, OSError) as error:
        cause = (
            f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else error
        )
        with suppress(OSError):
            print(f"litepqc {name}: {cause}", file=stderr)
        return 2 if isinstance(error, UsageError | ConfigError) else 1
    finally:
        _drop_unwritable_output()
        for ending, handler in previous.items():
            signal.signal(ending, handler)
