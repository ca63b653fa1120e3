"""The flags that choose between the simulator and a board, for the commands that run the SoC."""

import argparse
from contextlib import AbstractContextManager, suppress

from litepqc.host import flags
from litepqc.host.device import token, transports, waveform
from litepqc.host.device.client import Client
from litepqc.host.device.transports import PORT_TIMEOUT, SIMULATOR_TIMEOUT
from litepqc.host.errors import UsageError
from litepqc.model.schemes.base import ParameterSet, SignatureSet
from litepqc.model.schemes.rlwe import CUSTOM_PREFIX
from litepqc.model.sets import SETS, SIGNATURE_SETS, find, find_signature
from litepqc.soc import profiles

_BAUD_HELP = "its baud rate (default: try the usual ones)"


def any_set(text: str) -> ParameterSet | SignatureSet:
    """An argparse type. Like the console, it ignores case and hyphens."""
    with suppress(ValueError):
        return find_signature(text)
    try:
        return find(text)
    except ValueError as error:
        signing = "" if text.lower().startswith(CUSTOM_PREFIX) else f"; to sign, {', '.join(SIGNATURE_SETS)}"
        raise argparse.ArgumentTypeError(f"{error}{signing}") from None


def include_sets(args: argparse.Namespace, *sets: ParameterSet | SignatureSet) -> None:
    """Have the simulator built for these: as if --rlwe had named the custom set, and on `nist` if one signs."""
    if getattr(args, "port", None) is not None:
        return
    if args.profile is None and any(isinstance(s, SignatureSet) for s in sets):
        args.profile = "nist"
    custom = {s.name for s in sets if s.name.startswith(CUSTOM_PREFIX)}
    if not custom:
        return
    if args.rlwe is not None:
        custom.add(profiles.custom_set(args.rlwe).name)
    if len(custom) > 1:
        raise UsageError(f"a build has one custom R-LWE set, not {' and '.join(sorted(custom))}")
    (args.rlwe,) = custom


def sets_in(names: list[str]) -> list[ParameterSet]:
    """The sets in a line of `info`, less any that only a later firmware knows."""
    return [find(name) for name in names if name in SETS or name.startswith(CUSTOM_PREFIX)]


def add_arguments(parser: flags.Parser) -> None:
    group = parser.add_argument_group("where to run (the simulator, unless --port is given)")
    group.add_argument("--port", metavar="DEVICE", help="a board's serial port, such as /dev/ttyUSB1")
    group.add_argument("--baud", type=flags.positive, help=_BAUD_HELP)
    group.add_argument(
        "--timeout",
        type=flags.positive,
        metavar="SECONDS",
        help=f"how long to wait for a reply (default: {PORT_TIMEOUT} for a board, "
        f"{token.TIMEOUT} for a key in a token, and {SIMULATOR_TIMEOUT} for the simulator)",
    )
    waveform.add_argument(group)
    profiles.add_arguments(parser)
    parser.add_check(_refuse_flags_of_the_other_place)


def _refuse_flags_of_the_other_place(args: argparse.Namespace) -> None:
    if args.port is None:
        flags.refuse(
            args, ["--baud"], "is the rate of a serial port; add --port, or leave it out to simulate"
        )
    else:
        for_the_simulator = [*flags.added_by(profiles.add_arguments), "--trace"]
        flags.refuse(args, for_the_simulator, "is for the simulator; a board runs what was loaded into it")


def add_token_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("where the token is")
    group.add_argument(
        "--port", required=True, metavar="DEVICE", help="its serial port, such as /dev/ttyUSB1"
    )
    group.add_argument("--baud", type=flags.positive, help=_BAUD_HELP)
    about = f"how long to wait for a reply (default: {token.TIMEOUT})"
    group.add_argument("--timeout", type=flags.positive, metavar="SECONDS", help=about)


def connect(args: argparse.Namespace) -> AbstractContextManager[Client]:
    """The console that the flags ask for. `api.attach` gives it typed calls."""
    if args.port is None:
        return transports.simulator(profiles.from_arguments(args), args.timeout, args.trace)
    return transports.board(args.port, args.baud, args.timeout)


def connect_token(args: argparse.Namespace) -> AbstractContextManager[token.Token]:
    if args.port is None:
        raise UsageError(
            "a key in a token needs --port; `build.py --board sim --token` makes one with no board"
        )
    return token.connect(args.port, args.baud, args.timeout)
