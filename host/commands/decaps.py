"""`litepqc decaps`."""

import argparse

from litepqc.host.files import Guard, Output
from litepqc.host.keys import session, soundness


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags = {
        "--key": "an ML-KEM or Saber private key",
        "--in": "the ciphertext",
        "--secret": "the shared secret to write, 32 raw bytes",
    }
    session.add_arguments(parser, flags)


def run(args: argparse.Namespace) -> None:
    secret = Output(args.secret_file, secret=True)
    guard = Guard(args, [*session.key_files(args), args.in_file], [secret])
    key = session.load_private_key(args, "decaps")
    ciphertext = session.load_ciphertext(args.in_file, key)
    with session.connect(args, key.set, key=args.key_file) as soc, session.blaming(args.key_file):
        ss = soundness.decaps(soc, key, ciphertext.data, args.path)
    guard.write({secret: ss})
