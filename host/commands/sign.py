"""`litepqc sign`."""

import argparse

from litepqc.host import files
from litepqc.host.files import Guard, Output
from litepqc.host.keys import session, signing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags = {
        "--key": "an ML-DSA private key",
        "--in": "the file to sign, of any size",
        "--out": "the signature to write, raw",
    }
    session.add_arguments(parser, flags)
    session.add_context_argument(parser)


def run(args: argparse.Namespace) -> None:
    out = Output(args.out_file)
    guard = Guard(args, [*session.key_files(args), args.in_file], [out])
    key = session.load_private_key(args, "sign")
    with (
        files.in_pieces(args.in_file) as message,
        session.connect(args, key.set, key=args.key_file) as soc,
        session.blaming(args.key_file),
    ):
        signature = signing.sign(soc, key, message, args.context, args.path)
    guard.write({out: signature})
