"""`litepqc encrypt`."""

import argparse

from litepqc.host.errors import Failure
from litepqc.host.keys import formats, padding, session, storage
from litepqc.host.keys.material import Kind, Material


def add_arguments(parser: argparse.ArgumentParser) -> None:
    files = {"--pub": "an R-LWE public key", "--in": "the message", "--out": "the ciphertext to write"}
    session.add_arguments(parser, files)


def run(args: argparse.Namespace) -> None:
    out = storage.Output(args.out_file)
    storage.check([args.pub_file, args.in_file], [out], args.force)
    key = session.load_key(args.pub_file, Kind.PUBLIC, args.set, kem=False)
    limit = key.set.msg_bytes - 1
    message = storage.read(args.in_file, limit)
    if len(message) > limit:
        raise Failure(
            f"{storage.title(args.in_file)} is too long: {key.set.name} takes at most {limit} bytes"
        )
    block = padding.pad(message, key.set.msg_bytes)
    with session.connect(args, key=args.pub_file) as client:
        reply = client.request("encrypt", set=key.set.name, path=args.path, pk=key.data, msg=block)
    session.warn(reply)
    ciphertext = Material(Kind.CIPHERTEXT, key.set, reply["ct"], key_id=key.key_id)
    storage.write([(out, formats.write(ciphertext))], args.force)
