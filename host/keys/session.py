"""What the file commands share."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from litepqc.host import device, files
from litepqc.host.device.api import Device
from litepqc.host.device.client import DeviceError
from litepqc.host.device.connection import attach
from litepqc.host.errors import Failure
from litepqc.host.keys import formats
from litepqc.host.keys.material import AnySet, FormatError, Kind, Material
from litepqc.model.schemes.base import MAX_CONTEXT_BYTES, SignatureSet
from litepqc.model.schemes.mlkem import MlkemSet


def add_arguments(
    parser: argparse.ArgumentParser, flags: dict[str, str], default_set: str | None = None
) -> None:
    """Add the file flags, each with its help, and then the common ones."""
    for flag, text in flags.items():
        parser.add_argument(flag, required=True, metavar="FILE", help=text, dest=f"{flag[2:]}_file")
    about = f"default: {default_set}" if default_set else "by default, the key's; any other is refused"
    parser.add_argument(
        "--set", type=device.any_set, default=default_set, help=f"the parameter set ({about})"
    )
    parser.add_argument(
        "--path", choices=("hw", "cpu"), help="default: hw where the build accelerates the set"
    )
    parser.epilog = "A FILE of - is standard input or output."
    device.add_arguments(parser)


def _context(text: str) -> bytes:
    if len(context := os.fsencode(text)) > MAX_CONTEXT_BYTES:
        raise argparse.ArgumentTypeError(f"it may have at most {MAX_CONTEXT_BYTES} bytes, not {len(context)}")
    return context


def add_context_argument(parser: argparse.ArgumentParser) -> None:
    about = "what the signature is for; sign and verify must be given the same (default: none)"
    parser.add_argument("--context", type=_context, default=b"", metavar="TEXT", help=about)


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Put the file's name before a FormatError's message."""
    try:
        yield
    except FormatError as error:
        raise Failure(f"{files.title(name)} {error}") from None


def _small_file(name: str, noun: str) -> bytes:
    data = files.read(name)
    if len(data) > files.LIMIT:
        raise FormatError(f"is larger than {files.LIMIT // 1024} KiB, so it is no {noun}")
    return data


def load(name: str, kind: Kind, expected: AnySet | None) -> Material:
    with blaming(name):
        return formats.read(_small_file(name, kind.value), kind, expected)


def load_key(name: str, kind: Kind, expected: AnySet | None, command: str) -> Material:
    """The key in a file, which must be one that `command` works with."""
    key = load(name, kind, expected)
    commands = [*key.set.operations[1:], *(("encrypt", "decrypt") if isinstance(key.set, MlkemSet) else ())]
    if command not in commands:
        uses = f"{', '.join(commands[:-1])} and {commands[-1]}"
        raise Failure(
            f"{files.title(name)} holds a key for {key.set.name}, which works with {uses}, not with {command}"
        )
    return key


def load_signature(name: str, key: Material) -> bytes:
    with blaming(name):
        return formats.read_signature(_small_file(name, "signature"), key.set)


def load_ciphertext(name: str, key: Material) -> Material:
    ciphertext = load(name, Kind.CIPHERTEXT, key.set)
    if ciphertext.key_id != key.key_id:
        raise Failure(f"{files.title(name)} was made for the key {ciphertext.key_id}, not for {key.key_id}")
    return ciphertext


def _warn(text: str) -> None:
    print(f"warning: {text}", file=sys.stderr)


def _require(soc: Device, args: argparse.Namespace, s: AnySet) -> None:
    """Raise a Failure that says what the build lacks, with advice in this command's flags."""
    present, accelerated = "sets", "accelerated"
    if isinstance(s, SignatureSet):
        present, accelerated = "signature_sets", "accelerated_signature_sets"
    if s.name not in soc.info.get(present, "").split(","):
        raise Failure(f"this build has no {s.name}; {_another_build(args)}")
    if args.path == "hw" and s.name not in soc.info.get(accelerated, "").split(","):
        raise Failure(f"this build does not accelerate {s.name}; leave out --path, or {_another_build(args)}")


def _another_build(args: argparse.Namespace) -> str:
    return "load another build" if args.port else "use another --profile"


@contextmanager
def connect(args: argparse.Namespace, s: AnySet, **culprits: str) -> Iterator[Device]:
    """The SoC. A board is wiped however the work ends. `culprits` gives the file to blame for each error code."""
    device.include_sets(args, s)
    warn_once = cache(_warn)
    with device.connect(args) as client, attach(client, warn_once, on_board=args.port is not None) as soc:
        _require(soc, args, s)
        try:
            yield soc
        except DeviceError as error:
            if error.code in culprits:
                name = files.title(culprits[error.code])
                raise Failure(f"{name} holds an invalid {error.code}: {error.cause}") from None
            if error.code == "unsupported" and args.path == "cpu":
                advice = f"leave out --path, or {_another_build(args)}"
                raise Failure(f"this build has no CPU code for {s.name}; {advice}") from None
            raise
