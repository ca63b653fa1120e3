"""`litepqc encaps`."""

import argparse

from litepqc.host.keys import formats, session, storage
from litepqc.host.keys.material import Kind, Material


def add_arguments(parser: argparse.ArgumentParser) -> None:
    files = {
        "--pub": "an ML-KEM or Saber public key",
        "--out": "the ciphertext to write",
        "--secret": "the shared secret to write, 32 raw bytes",
    }
    session.add_arguments(parser, files)


def run(args: argparse.Namespace) -> None:
    out, secret = storage.Output(args.out_file), storage.Output(args.secret_file, secret=True)
    storage.check([args.pub_file], [out, secret], args.force)
    key = session.load_key(args.pub_file, Kind.PUBLIC, args.set, kem=True)
    with session.connect(args, key=args.pub_file) as client:
        reply = client.request("encaps", set=key.set.name, path=args.path, pk=key.data)
    ciphertext = Material(Kind.CIPHERTEXT, key.set, reply["ct"], key_id=key.key_id)
    storage.write([(out, formats.write(ciphertext)), (secret, reply["ss"])], args.force)
