"""What the file commands share."""

import argparse
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial

from litepqc.host import device, files
from litepqc.host.device.api import Device
from litepqc.host.device.client import DeviceError
from litepqc.host.device.connection import attach
from litepqc.host.errors import Failure, warn
from litepqc.host.flags import Parser
from litepqc.host.keys import formats, passphrase, protection, rlwe_files
from litepqc.host.keys.material import AnySet, FormatError, Kind, Material
from litepqc.model.schemes.base import MAX_CONTEXT_BYTES, SignatureSet
from litepqc.model.schemes.mlkem import MlkemSet
from litepqc.model.schemes.rlwe import RlweSet


def add_arguments(
    parser: Parser,
    flags: dict[str, str],
    default_set: str | None = None,
    passphrase_help: str = "its first line opens an encrypted --key (default: ask at the terminal)",
) -> None:
    """Add the file flags, each with its help, and then the common ones."""
    for flag, text in flags.items():
        parser.add_argument(flag, required=True, metavar="FILE", help=text, dest=f"{flag[2:]}_file")
    if "--key" in flags:
        parser.add_argument("--passphrase-file", metavar="FILE", help=passphrase_help)
    about = f"default: {default_set}" if default_set else "by default, the key's; any other is refused"
    parser.add_argument(
        "--set", type=device.any_set, default=default_set, help=f"the parameter set ({about})"
    )
    parser.add_argument(
        "--path",
        choices=("hw", "cpu"),
        help="the coprocessor or the CPU (default: hw where the build accelerates the set)",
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


def load(
    name: str, kind: Kind, expected: AnySet | None, passphrases: protection.Passphrases | None = None
) -> Material:
    with blaming(name):
        return formats.read(_small_file(name, kind.value), kind, expected, passphrases)


def load_private_key(args: argparse.Namespace) -> Material:
    """The key in the file that --key names."""
    if args.passphrase_file is None:
        return load(args.key_file, Kind.PRIVATE, args.set, partial(passphrase.from_terminal, args.key_file))
    is_encrypted = False

    def passphrases() -> list[bytes]:
        nonlocal is_encrypted
        is_encrypted = True
        return passphrase.from_file(args.passphrase_file)

    key = load(args.key_file, Kind.PRIVATE, args.set, passphrases)
    if not is_encrypted:
        warn(f"{files.title(args.key_file)} is not encrypted, so --passphrase-file was not used")
    return key


def load_public_key(name: str, expected: AnySet | None, command: str) -> Material:
    """The key in a file, which must be one that `command` works with."""
    key = load(name, Kind.PUBLIC, expected)
    require_use(name, key, command)
    return key


def require_use(name: str, key: Material, command: str) -> None:
    commands = [*key.set.operations[1:], *(("encrypt", "decrypt") if isinstance(key.set, MlkemSet) else ())]
    if command not in commands:
        uses = f"{', '.join(commands[:-1])} and {commands[-1]}"
        raise Failure(
            f"{files.title(name)} holds a key for {key.set.name}, which works with {uses}, not with {command}"
        )


def load_signature(name: str, key: Material) -> bytes:
    with blaming(name):
        return formats.read_signature(_small_file(name, "signature"), key.set)


def read_ciphertext(data: bytes, key: Material) -> Material:
    """A file's content, which must have been made for `key` if it names one."""
    ciphertext = formats.read(data, Kind.CIPHERTEXT, key.set)
    if ciphertext.key_id and ciphertext.key_id != key.key_id:
        raise FormatError(f"was made for the key {ciphertext.key_id}, not for {key.key_id}")
    return ciphertext


def load_ciphertext(name: str, key: Material) -> Material:
    with blaming(name):
        return read_ciphertext(_small_file(name, Kind.CIPHERTEXT.value), key)


def _pass_on(s: AnySet, warning: str) -> None:
    """The console warns of single blocks that decrypt wrongly. In a file those are outvoted."""
    if isinstance(s, RlweSet) and warning == s.warning:
        warning = (
            f"{s.name} decrypts some blocks wrongly, so each new file carries {rlwe_files.MOST_COPIES} copies of "
            "its key; ML-KEM needs one, and is safer"
        )
    warn(warning)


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
    warn_once = cache(partial(_pass_on, s))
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
