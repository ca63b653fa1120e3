"""`litepqc encaps`."""

import argparse

from litepqc.host.files import Guard, Output
from litepqc.host.flags import Parser
from litepqc.host.keys import formats, session
from litepqc.host.keys.material import Kind, Material


def add_arguments(parser: Parser) -> None:
    flags = {
        "--pub": "an ML-KEM or Saber public key",
        "--out": "the ciphertext to write",
        "--secret": "the shared secret to write, 32 raw bytes",
    }
    session.add_arguments(parser, flags)


def run(args: argparse.Namespace) -> None:
    out, secret = Output(args.out_file), Output(args.secret_file, secret=True)
    guard = Guard(args, [args.pub_file], [out, secret])
    key = session.load_public_key(args.pub_file, args.set, "encaps")
    with session.connect(args, key.set, key=args.pub_file) as soc:
        ct, ss = soc.encaps(key.set.name, key.data, path=args.path)
    ciphertext = Material(Kind.CIPHERTEXT, key.set, ct, key_id=key.key_id)
    guard.write({out: formats.write(ciphertext), secret: ss})
