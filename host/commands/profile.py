"""The arguments of `litepqc profile`."""

import argparse
from pathlib import Path

from litepqc.host.device import include_sets, parameter_set, waveform
from litepqc.host.errors import UsageError
from litepqc.host.files import STREAM, Guard, Output
from litepqc.host.profile.recording import record
from litepqc.host.reports import timeline
from litepqc.soc import profiles


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("set", type=parameter_set, metavar="SET", help="a parameter set")
    parser.add_argument(
        "operation", type=str.lower, metavar="OP", help="keygen, encrypt, decrypt, encaps or decaps"
    )
    parser.add_argument("--svg", type=Path, metavar="FILE", help="also draw the timeline into this file")
    waveform.add_argument(parser)
    profiles.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    include_sets(args, args.set)
    profile, parameters = profiles.from_arguments(args), args.set
    steps = parameters.operations
    if args.operation not in steps:
        raise UsageError(f"{parameters.name} has no {args.operation}; choose from {', '.join(steps)}")
    if parameters not in profile.config.accelerated:
        others = [name for name, config in profiles.PROFILES.items() if parameters in config.accelerated]
        advice = f"try --profile {others[0]}" if others else "nor does any profile"
        raise UsageError(f"this build does not accelerate {parameters.name}; {advice}")
    guard = Guard(args, outputs=[Output(name) for name in (STREAM, args.svg) if name])
    recording = record(profile, parameters, steps.index(args.operation), args.trace)
    title = f"{parameters.name} {args.operation} on the {profile.name} profile"
    print(timeline.text(title, recording))
    if args.svg:
        guard.write({Output(args.svg): timeline.svg(title, recording).encode()})
