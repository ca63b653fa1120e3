"""The arguments of `litepqc profile`."""

import argparse
from pathlib import Path

from litepqc.gateware.config import Config
from litepqc.host.device import any_set, include_sets, waveform
from litepqc.host.errors import UsageError
from litepqc.host.files import STREAM, Guard, Output
from litepqc.host.measure.profile.recording import record
from litepqc.host.measure.reports import timeline
from litepqc.soc import profiles

_ATTEMPTS = 2
"""One that is rejected, and one that is not."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("set", type=any_set, metavar="SET", help="a parameter set")
    parser.add_argument(
        "operation",
        type=str.lower,
        metavar="OP",
        help="keygen, encrypt, decrypt, encaps, decaps, sign or verify",
    )
    parser.add_argument(
        "--attempts",
        type=int,
        choices=range(1, 11),
        metavar="N",
        help=f"for sign, draw a signature that takes 1 to 10 attempts (default: {_ATTEMPTS})",
    )
    parser.add_argument("--svg", type=Path, metavar="FILE", help="also draw the timeline into this file")
    waveform.add_argument(parser)
    profiles.add_arguments(parser)


def _accelerates(config: Config, name: str) -> bool:
    return any(s.name == name for s in config.accelerated) or any(s.name == name for s in config.signers)


def run(args: argparse.Namespace) -> None:
    include_sets(args, args.set)
    profile, parameters = profiles.from_arguments(args), args.set
    steps = parameters.operations
    if args.operation not in steps:
        raise UsageError(f"{parameters.name} has no {args.operation}; choose from {', '.join(steps)}")
    if args.attempts and args.operation != "sign":
        raise UsageError(f"--attempts is for sign, not {args.operation}")
    if not _accelerates(profile.config, parameters.name):
        others = [name for name, config in profiles.PROFILES.items() if _accelerates(config, parameters.name)]
        advice = f"try --profile {others[0]}" if others else "nor does any profile"
        raise UsageError(f"this build does not accelerate {parameters.name}; {advice}")
    guard = Guard(args, outputs=[Output(name) for name in (STREAM, args.svg) if name])
    attempts = args.attempts or _ATTEMPTS
    recording = record(profile, parameters, steps.index(args.operation), args.trace, attempts)
    title = f"{parameters.name} {args.operation} on the {profile.name} profile"
    if args.operation == "sign":
        title += f", accepted at attempt {attempts} (the mean is {parameters.mean_attempts})"
    print(timeline.text(title, recording))
    if args.svg:
        guard.write({Output(args.svg): timeline.svg(title, recording).encode()})
