"""`litepqc sign`."""

import argparse

from litepqc.host import files
from litepqc.host.files import Guard, Output
from litepqc.host.flags import Parser
from litepqc.host.keys import private, session


def add_arguments(parser: Parser) -> None:
    flags = {
        "--key": "an ML-DSA private key",
        "--in": "the file to sign, of any size",
        "--out": "the signature to write, raw",
    }
    private.add_arguments(parser, flags)
    session.add_context_argument(parser)


def run(args: argparse.Namespace) -> None:
    out = Output(args.out_file)
    guard = Guard(args, [*private.inputs(args), args.in_file], [out])
    key = private.load(args, "sign")
    with files.in_pieces(args.in_file) as message:
        signature = key.sign(message, args.context)
    guard.write({out: signature})
