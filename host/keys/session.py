"""What the five file commands share."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from litepqc.host import device
from litepqc.host.client import Client, DeviceError, Reply
from litepqc.host.errors import Failure
from litepqc.host.keys import formats, storage
from litepqc.host.keys.material import FormatError, Kind, Material
from litepqc.model.schemes.base import ParameterSet


def add_arguments(
    parser: argparse.ArgumentParser, files: dict[str, str], default_set: str | None = None
) -> None:
    """Add the file flags, each with its help, and then the common ones."""
    for flag, text in files.items():
        parser.add_argument(flag, required=True, metavar="FILE", help=text, dest=f"{flag[2:]}_file")
    about = f"default: {default_set}" if default_set else "by default, the key's; any other is refused"
    parser.add_argument(
        "--set", type=device.parameter_set, default=default_set, help=f"the parameter set ({about})"
    )
    parser.add_argument(
        "--path", choices=("hw", "cpu"), help="default: hw where the build accelerates the set"
    )
    parser.add_argument("--force", action="store_true", help="write over a key or a read-only file")
    parser.epilog = "A FILE of - is standard input or output."
    device.add_arguments(parser)


def load(name: str, kind: Kind, expected: ParameterSet | None) -> Material:
    data = storage.read(name)
    try:
        if len(data) > storage.LIMIT:
            raise FormatError(f"is larger than {storage.LIMIT // 1024} KiB, so it is no {kind.value}")
        return formats.read(data, kind, expected)
    except FormatError as error:
        raise FormatError(f"{storage.title(name)} {error}") from None


def load_key(name: str, kind: Kind, expected: ParameterSet | None, kem: bool) -> Material:
    key = load(name, kind, expected)
    if key.set.is_kem != kem:
        commands = "encrypt and decrypt" if kem else "encaps and decaps"
        raise Failure(f"{storage.title(name)} holds a key for {key.set.name}, which works with {commands}")
    return key


def load_ciphertext(name: str, key: Material) -> Material:
    ciphertext = load(name, Kind.CIPHERTEXT, key.set)
    if ciphertext.key_id != key.key_id:
        raise Failure(f"{storage.title(name)} was made for the key {ciphertext.key_id}, not for {key.key_id}")
    return ciphertext


def warn(reply: Reply) -> None:
    if "warning" in reply.values:
        print(f"warning: {reply.values['warning']}", file=sys.stderr)


def _wipe(client: Client, interrupted: bool) -> None:
    try:
        if interrupted:  # A request or its reply may be under way.
            client.synchronise()
        client.request("wipe")
    except Failure as error:
        print(f"warning: the board may still hold the key, so reset it: {error}", file=sys.stderr)


@contextmanager
def connect(args: argparse.Namespace, **culprits: str) -> Iterator[Client]:
    """The SoC. A board is wiped however the work ends. `culprits` gives the file to blame for each error code."""
    with device.connect(args) as client:
        try:
            yield client
        except DeviceError as error:
            if error.code in culprits:
                name = storage.title(culprits[error.code])
                raise Failure(f"{name} holds an invalid {error.code}: {error.cause}") from None
            if error.code == "unsupported" and args.path:
                cause = error.cause.partition(";")[0]  # What follows is advice in the console's syntax.
                raise Failure(f"{cause}; leave out --path, or use another --profile") from None
            raise
        finally:
            if args.port:
                _wipe(client, interrupted=sys.exception() is not None)
