"""`litepqc encrypt`."""

import argparse

from litepqc.host import files
from litepqc.host.files import Guard, Output
from litepqc.host.keys import formats, hpke, padding, session
from litepqc.host.keys.material import Kind, Material
from litepqc.model.schemes.base import Encryption
from litepqc.model.schemes.mlkem import MlkemSet


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags = {
        "--pub": "an ML-KEM or R-LWE public key",
        "--in": "the message: up to 1 GiB for ML-KEM, and less than a block for R-LWE",
        "--out": "the ciphertext to write",
    }
    session.add_arguments(parser, flags)


def _file(args: argparse.Namespace, key: Material, s: MlkemSet) -> bytearray:
    message = files.read_whole(args.in_file, hpke.LONGEST_MESSAGE, "encrypt takes at most 1 GiB")
    with session.connect(args, s, key=args.pub_file) as soc:
        enc, shared_secret = soc.encaps(s.name, key.data, path=args.path)
    return hpke.seal(s, enc, shared_secret, message)


def _block(args: argparse.Namespace, key: Material, s: Encryption) -> bytes:
    limit = s.msg_bytes - 1
    rule = f"{s.name} takes at most {limit} bytes; for more, use an ML-KEM key"
    block = padding.pad(bytes(files.read_whole(args.in_file, limit, rule)), s.msg_bytes)
    with session.connect(args, s, key=args.pub_file) as soc:
        ct = soc.encrypt(s.name, key.data, block, path=args.path)
    return formats.write(Material(Kind.CIPHERTEXT, s, ct, key_id=key.key_id))


def run(args: argparse.Namespace) -> None:
    out = Output(args.out_file)
    guard = Guard(args, [args.pub_file, args.in_file], [out])
    key = session.load_key(args.pub_file, Kind.PUBLIC, args.set, "encrypt")
    if isinstance(key.set, Encryption):
        guard.write({out: _block(args, key, key.set)})
    else:
        assert isinstance(key.set, MlkemSet)
        guard.write({out: _file(args, key, key.set)})
