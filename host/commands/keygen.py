"""`litepqc keygen`."""

import argparse
import os

from litepqc.host.files import Guard, Output
from litepqc.host.keys import formats, session
from litepqc.host.keys.material import Kind, Material
from litepqc.model.sets import DEFAULT_SET


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags = {"--key": "the private key to write", "--pub": "the public key to write"}
    session.add_arguments(parser, flags, DEFAULT_SET)


def run(args: argparse.Namespace) -> None:
    key, pub = Output(args.key_file, secret=True, key=True), Output(args.pub_file, key=True)
    guard = Guard(args, [], [key, pub])
    seed = os.urandom(args.set.seed_bytes)  # Drawn here, because a PKCS#8 key file holds the seed.
    with session.connect(args, args.set) as soc:
        pk, sk = soc.keygen(args.set.name, seed=seed, path=args.path)
    private = Material(Kind.PRIVATE, args.set, sk, seed, formats.key_id(pk))
    public = Material(Kind.PUBLIC, args.set, pk, key_id=private.key_id)
    guard.write({key: formats.write(private), pub: formats.write(public)})
