"""`litepqc pubkey`."""

import argparse

from litepqc.host import files, flags
from litepqc.host.errors import Failure
from litepqc.host.files import Guard, Output
from litepqc.host.keys import formats, private
from litepqc.host.keys.material import Kind, Material, key_id
from litepqc.model.schemes.rlwe import RlweSet


def add_arguments(parser: flags.Parser) -> None:
    file_flags = {"--key": "an ML-KEM, ML-DSA or Saber private key", "--pub": "the public key to write"}
    private.add_arguments(parser, file_flags)


def run(args: argparse.Namespace) -> None:
    flags.refuse(args, ["--pin-file"], "is not needed: a token gives its public keys without the PIN")
    pub = Output(args.pub_file)
    guard = Guard(args, private.inputs(args), [pub])
    key = private.load(args)
    if isinstance(s := key.material.set, RlweSet):
        raise Failure(
            f"{files.title(args.key_file)} is an R-LWE private key, which does not determine its public key; "
            f"keep it to decrypt, and look for a copy of the public key, whose Key-Id is {key.material.key_id}"
        )
    pk = key.public_key()
    guard.write({pub: formats.write(Material(Kind.PUBLIC, s, pk, key_id=key_id(pk)))})
