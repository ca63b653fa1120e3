"""`litepqc decrypt`."""

import argparse

from litepqc.host.files import Guard, Output
from litepqc.host.keys import padding, session, soundness
from litepqc.host.keys.material import Kind


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags = {"--key": "an R-LWE private key", "--in": "the ciphertext", "--out": "the message to write"}
    session.add_arguments(parser, flags)


def run(args: argparse.Namespace) -> None:
    out = Output(args.out_file, secret=True)
    guard = Guard(args, [args.key_file, args.in_file], [out])
    key = session.load_key(args.key_file, Kind.PRIVATE, args.set, kem=False)
    ciphertext = session.load_ciphertext(args.in_file, key)
    with session.connect(args, key.set, key=args.key_file, ciphertext=args.in_file) as soc:
        block = soundness.decrypt(soc, key, ciphertext, args.path)
    guard.write({out: padding.unpad(block)})
