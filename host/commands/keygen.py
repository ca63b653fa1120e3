"""`litepqc keygen`."""

import argparse
import os

from litepqc.host.errors import UsageError
from litepqc.host.files import Guard, Output
from litepqc.host.flags import Parser
from litepqc.host.keys import formats, passphrase, session, tokens
from litepqc.host.keys.material import Kind, Material, StandardSet, key_id

DEFAULT_SET = "mlkem768"


def add_arguments(parser: Parser) -> None:
    flags = {"--key": "the private key to write", "--pub": "the public key to write"}
    protects = "encrypt an ML-KEM or ML-DSA private key with this file's first line"
    session.add_arguments(parser, flags, DEFAULT_SET, protects)


def _advice_on_existing_key(pub_file: str) -> str:
    """Whoever has a private key without its public key most likely wants that back, and --force would lose both."""
    recover = "`litepqc pubkey` writes its public key again, and a new pair needs another name"
    has_public_key = os.path.isfile(pub_file) and os.path.getsize(pub_file) > 0
    return "use --force to replace the pair for good" if has_public_key else recover


def run(args: argparse.Namespace) -> None:
    if args.key_file.startswith(tokens.PREFIX):
        raise UsageError(
            "this command writes a key to a file; to make one in a token, use `litepqc token keygen`"
        )
    protected = args.passphrase_file is not None
    if protected and not isinstance(args.set, StandardSet):
        raise UsageError(
            f"--passphrase-file is for ML-KEM and ML-DSA; a key for {args.set.name} cannot have one"
        )
    key = Output(args.key_file, secret=True, key=True, advice=_advice_on_existing_key(args.pub_file))
    pub = Output(args.pub_file, key=True)
    guard = Guard(args, [args.passphrase_file] if protected else [], [key, pub])
    secret = passphrase.for_new_key(args.passphrase_file) if protected else None
    seed = os.urandom(args.set.seed_bytes)  # Drawn here, because a PKCS#8 key file holds the seed.
    with session.connect(args, args.set) as soc:
        pk, sk = soc.keygen(args.set.name, seed=seed, path=args.path)
    private = Material(Kind.PRIVATE, args.set, sk, seed, key_id(pk))
    public = Material(Kind.PUBLIC, args.set, pk, key_id=private.key_id)
    guard.write({key: formats.write(private, secret), pub: formats.write(public)})
