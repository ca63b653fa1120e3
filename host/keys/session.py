"""What the five file commands share."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from litepqc.host import device, files
from litepqc.host.device.api import Device, DeviceError, attach
from litepqc.host.errors import Failure
from litepqc.host.keys import formats
from litepqc.host.keys.material import FormatError, Kind, Material
from litepqc.model.schemes.base import ParameterSet


def add_arguments(
    parser: argparse.ArgumentParser, flags: dict[str, str], default_set: str | None = None
) -> None:
    """Add the file flags, each with its help, and then the common ones."""
    for flag, text in flags.items():
        parser.add_argument(flag, required=True, metavar="FILE", help=text, dest=f"{flag[2:]}_file")
    about = f"default: {default_set}" if default_set else "by default, the key's; any other is refused"
    parser.add_argument(
        "--set", type=device.parameter_set, default=default_set, help=f"the parameter set ({about})"
    )
    parser.add_argument(
        "--path", choices=("hw", "cpu"), help="default: hw where the build accelerates the set"
    )
    parser.epilog = "A FILE of - is standard input or output."
    device.add_arguments(parser)


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Put the file's name before a FormatError's message."""
    try:
        yield
    except FormatError as error:
        raise Failure(f"{files.title(name)} {error}") from None


def load(name: str, kind: Kind, expected: ParameterSet | None) -> Material:
    data = files.read(name)
    with blaming(name):
        if len(data) > files.LIMIT:
            raise FormatError(f"is larger than {files.LIMIT // 1024} KiB, so it is no {kind.value}")
        return formats.read(data, kind, expected)


def load_key(name: str, kind: Kind, expected: ParameterSet | None, kem: bool) -> Material:
    key = load(name, kind, expected)
    if key.set.is_kem != kem:
        commands = "encrypt and decrypt" if kem else "encaps and decaps"
        raise Failure(f"{files.title(name)} holds a key for {key.set.name}, which works with {commands}")
    return key


def load_ciphertext(name: str, key: Material) -> Material:
    ciphertext = load(name, Kind.CIPHERTEXT, key.set)
    if ciphertext.key_id != key.key_id:
        raise Failure(f"{files.title(name)} was made for the key {ciphertext.key_id}, not for {key.key_id}")
    return ciphertext


def _warn(text: str) -> None:
    print(f"warning: {text}", file=sys.stderr)


def _explain_unsupported(soc: Device, args: argparse.Namespace, s: ParameterSet) -> None:
    """Raise a Failure that says what the build lacks, with advice in this command's flags."""
    another = "load another build" if args.port else "use another --profile"
    if s.name not in soc.info["sets"].split(","):
        raise Failure(f"this build has no {s.name}; {another}")
    if args.path == "hw" and s.name not in soc.info["accelerated"].split(","):
        raise Failure(f"this build does not accelerate {s.name}; leave out --path, or {another}")
    if args.path == "cpu":
        raise Failure(f"this build has no CPU code for {s.name}; leave out --path, or {another}")


@contextmanager
def connect(args: argparse.Namespace, s: ParameterSet, **culprits: str) -> Iterator[Device]:
    """The SoC. A board is wiped however the work ends. `culprits` gives the file to blame for each error code."""
    device.include_sets(args, s)
    warn_once = cache(_warn)
    with device.connect(args) as client, attach(client, warn_once, on_board=args.port is not None) as soc:
        try:
            yield soc
        except DeviceError as error:
            if error.code in culprits:
                name = files.title(culprits[error.code])
                raise Failure(f"{name} holds an invalid {error.code}: {error.cause}") from None
            if error.code == "unsupported":
                _explain_unsupported(soc, args, s)
            raise
