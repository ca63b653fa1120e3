"""`litepqc decrypt`."""

import argparse

from litepqc.host.keys import padding, session, storage
from litepqc.host.keys.material import Kind


def add_arguments(parser: argparse.ArgumentParser) -> None:
    files = {"--key": "an R-LWE private key", "--in": "the ciphertext", "--out": "the message to write"}
    session.add_arguments(parser, files)


def run(args: argparse.Namespace) -> None:
    out = storage.Output(args.out_file, secret=True)
    storage.check([args.key_file, args.in_file], [out], args.force)
    key = session.load_key(args.key_file, Kind.PRIVATE, args.set, kem=False)
    ciphertext = session.load_ciphertext(args.in_file, key)
    with session.connect(args, key=args.key_file, ciphertext=args.in_file) as client:
        reply = client.request("decrypt", set=key.set.name, path=args.path, sk=key.data, ct=ciphertext.data)
    session.warn(reply)
    storage.write([(out, padding.unpad(reply["msg"]))], args.force)
