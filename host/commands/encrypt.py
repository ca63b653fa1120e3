"""`litepqc encrypt`."""

import argparse

from litepqc.host import files
from litepqc.host.errors import Failure
from litepqc.host.files import Guard, Output
from litepqc.host.keys import formats, padding, session
from litepqc.host.keys.material import Kind, Material


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags = {"--pub": "an R-LWE public key", "--in": "the message", "--out": "the ciphertext to write"}
    session.add_arguments(parser, flags)


def run(args: argparse.Namespace) -> None:
    out = Output(args.out_file)
    guard = Guard(args, [args.pub_file, args.in_file], [out])
    key = session.load_key(args.pub_file, Kind.PUBLIC, args.set, kem=False)
    limit = key.set.msg_bytes - 1
    message = files.read(args.in_file, limit)
    if len(message) > limit:
        raise Failure(f"{files.title(args.in_file)} is too long: {key.set.name} takes at most {limit} bytes")
    block = padding.pad(message, key.set.msg_bytes)
    with session.connect(args, key.set, key=args.pub_file) as soc:
        ct = soc.encrypt(key.set.name, key.data, block, path=args.path)
    ciphertext = Material(Kind.CIPHERTEXT, key.set, ct, key_id=key.key_id)
    guard.write({out: formats.write(ciphertext)})
