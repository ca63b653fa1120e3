"""`litepqc decaps`."""

import argparse

from litepqc.host.files import Guard, Output
from litepqc.host.flags import Parser
from litepqc.host.keys import private, session


def add_arguments(parser: Parser) -> None:
    flags = {
        "--key": "an ML-KEM or Saber private key",
        "--in": "the ciphertext",
        "--secret": "the shared secret to write, 32 raw bytes",
    }
    private.add_arguments(parser, flags)


def run(args: argparse.Namespace) -> None:
    secret = Output(args.secret_file, secret=True)
    guard = Guard(args, [*private.inputs(args), args.in_file], [secret])
    key = private.load(args, "decaps")
    ciphertext = session.load_ciphertext(args.in_file, key.material)
    guard.write({secret: key.decaps(ciphertext.data)})
