"""`litepqc pubkey`."""

import argparse

from litepqc.host import files
from litepqc.host.errors import Failure
from litepqc.host.files import Guard, Output
from litepqc.host.keys import formats, session, soundness
from litepqc.host.keys.material import Kind, Material, key_id
from litepqc.model.schemes.rlwe import RlweSet


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags = {"--key": "an ML-KEM, ML-DSA or Saber private key", "--pub": "the public key to write"}
    session.add_arguments(parser, flags)


def run(args: argparse.Namespace) -> None:
    pub = Output(args.pub_file)
    guard = Guard(args, session.key_files(args), [pub])
    key = session.load_private_key(args)
    if isinstance(key.set, RlweSet):
        raise Failure(
            f"{files.title(args.key_file)} is an R-LWE private key, which does not determine its public key; "
            f"keep it to decrypt, and look for a copy of the public key, whose Key-Id is {key.key_id}"
        )
    with session.connect(args, key.set, key=args.key_file) as soc, session.blaming(args.key_file):
        pk = soundness.public_key(soc, key, args.path)
    guard.write({pub: formats.write(Material(Kind.PUBLIC, key.set, pk, key_id=key_id(pk)))})
