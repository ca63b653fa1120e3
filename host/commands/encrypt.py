"""`litepqc encrypt`."""

import argparse
import os

from litepqc.host import files
from litepqc.host.files import Guard, Output
from litepqc.host.flags import Parser
from litepqc.host.keys import hpke, rlwe_files, session
from litepqc.host.keys.material import Material
from litepqc.model.schemes.mlkem import MlkemSet
from litepqc.model.schemes.rlwe import RlweSet


def add_arguments(parser: Parser) -> None:
    flags = {
        "--pub": "an ML-KEM or R-LWE public key",
        "--in": "the message, of up to 1 GiB",
        "--out": "the ciphertext to write",
    }
    session.add_arguments(parser, flags)


def _with_mlkem(args: argparse.Namespace, key: Material, s: MlkemSet, message: bytearray) -> bytearray:
    with session.connect(args, s, key=args.pub_file) as soc:
        enc, shared_secret = soc.encaps(s.name, key.data, path=args.path)
    return hpke.seal(s, enc, shared_secret, message)


def _with_rlwe(args: argparse.Namespace, key: Material, s: RlweSet, message: bytearray) -> bytearray:
    block = os.urandom(s.msg_bytes)
    with session.connect(args, s, key=args.pub_file) as soc:
        ciphertexts = [
            soc.encrypt(s.name, key.data, block, path=args.path) for _ in range(rlwe_files.copies(s))
        ]
    return rlwe_files.seal(key, block, ciphertexts, message)


def run(args: argparse.Namespace) -> None:
    out = Output(args.out_file)
    guard = Guard(args, [args.pub_file, args.in_file], [out])
    key = session.load_public_key(args.pub_file, args.set, "encrypt")
    message = files.read_whole(args.in_file, hpke.LONGEST_MESSAGE, "encrypt takes at most 1 GiB")
    if isinstance(key.set, RlweSet):
        guard.write({out: _with_rlwe(args, key, key.set, message)})
    else:
        assert isinstance(key.set, MlkemSet)
        guard.write({out: _with_mlkem(args, key, key.set, message)})
