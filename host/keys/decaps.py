"""`litepqc decaps`."""

import argparse

from litepqc.host.errors import Failure
from litepqc.host.keys import session, storage
from litepqc.host.keys.material import Kind


def add_arguments(parser: argparse.ArgumentParser) -> None:
    files = {
        "--key": "an ML-KEM or Saber private key",
        "--in": "the ciphertext",
        "--secret": "the shared secret to write, 32 raw bytes",
    }
    session.add_arguments(parser, files)


def run(args: argparse.Namespace) -> None:
    secret = storage.Output(args.secret_file, secret=True)
    storage.check([args.key_file, args.in_file], [secret], args.force)
    key = session.load_key(args.key_file, Kind.PRIVATE, args.set, kem=True)
    ciphertext = session.load_ciphertext(args.in_file, key)
    with session.connect(args, key=args.key_file) as client:
        if key.seed:  # The console remembers the key that it expands.
            expanded = client.request("keygen", set=key.set.name, path=args.path, seed=key.seed)["sk"]
            if key.data and key.data != expanded:
                raise Failure(f"{storage.title(args.key_file)} holds a seed and an expanded key that differ")
        sk = None if key.seed else key.data
        reply = client.request("decaps", set=key.set.name, path=args.path, sk=sk, ct=ciphertext.data)
    storage.write([(secret, reply["ss"])], args.force)
