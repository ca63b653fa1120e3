"""The private key that --key names, in a file or in a token."""

import argparse
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from litepqc.host.device.api import Device
from litepqc.host.errors import Failure, UsageError
from litepqc.host.flags import Parser
from litepqc.host.keys import session, signing, soundness, tokens


class InFile:
    """The SoC gets the key for each operation, after the checks in `soundness`."""

    def __init__(self, args: argparse.Namespace) -> None:
        if args.pin_file is not None:
            raise UsageError(f"--pin-file is for --key {tokens.PREFIX}LABEL")
        self._args = args
        self.material = session.load_private_key(args)

    @contextmanager
    def _soc(self) -> Iterator[Device]:
        name = self._args.key_file
        with session.connect(self._args, self.material.set, key=name) as soc, session.blaming(name):
            yield soc

    def public_key(self) -> bytes:
        with self._soc() as soc:
            return soundness.public_key(soc, self.material, self._args.path)

    def sign(self, message: Iterable[bytes], context: bytes) -> bytes:
        with self._soc() as soc:
            return signing.sign(soc, self.material, message, context, self._args.path)

    def decaps(self, ct: bytes) -> bytes:
        with self._soc() as soc:
            return soundness.decaps(soc, self.material, ct, self._args.path)


class InToken:
    """`material` is the public key. The PIN is asked for only when the private key is used."""

    def __init__(self, args: argparse.Namespace) -> None:
        for flag, value in (("--passphrase-file", args.passphrase_file), ("--path", args.path)):
            if value is not None:
                raise UsageError(f"{flag} is for a key in a file, not in a token")
        self._args = args
        with tokens.connect(args) as token:
            self._serial = token.info["serial"]
            self._entry = tokens.find(token, tokens.label(args.key_file.removeprefix(tokens.PREFIX)))
            self.material = tokens.public_key(self._entry.set, token.public_key(self._entry.number))
        if args.set and args.set != self.material.set:
            raise Failure(f"{args.key_file} is a key for {self._entry.set}, not for {args.set.name}")

    def _use(self, command: str, result: str, **arguments: bytes) -> bytes:
        with tokens.connect(self._args) as token:
            if token.info["serial"] != self._serial:
                raise Failure(f"another token is now on {self._args.port}")
            tokens.log_in(token, self._args.pin_file)
            return token.request(command, key=self._entry.number, **arguments)[result]

    def public_key(self) -> bytes:
        return self.material.data

    def sign(self, message: Iterable[bytes], context: bytes) -> bytes:
        """The token verifies each signature before it sends it."""
        mu = signing.message_mu(self._entry.set, self.material.data, message, context)
        return self._use("sign", "sig", mu=mu)

    def decaps(self, ct: bytes) -> bytes:
        return self._use("decaps", "ss", ct=ct)


Key = InFile | InToken


def add_arguments(parser: Parser, flags: dict[str, str]) -> None:
    """As session.add_arguments, for a command that uses a private key."""
    session.add_arguments(parser, flags | {"--key": f"{flags['--key']}, or {tokens.PREFIX}LABEL"})
    tokens.add_pin_argument(parser)


def inputs(args: argparse.Namespace) -> list[str]:
    """The files that `load` and its key may read, for the command's Guard."""
    key = None if args.key_file.startswith(tokens.PREFIX) else args.key_file
    return [name for name in (key, args.passphrase_file, args.pin_file) if name is not None]


def load(args: argparse.Namespace, command: str | None = None) -> Key:
    """The key, which must be one that `command` works with, if one is given."""
    key = InToken(args) if args.key_file.startswith(tokens.PREFIX) else InFile(args)
    if command:
        session.require_use(args.key_file, key.material, command)
    return key
