"""`litepqc decrypt`."""

import argparse

from litepqc.host import files
from litepqc.host.files import Guard, Output
from litepqc.host.keys import hpke, padding, session, soundness
from litepqc.host.keys.material import Kind, Material
from litepqc.model.schemes.mlkem import MlkemSet


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags = {
        "--key": "an ML-KEM or R-LWE private key",
        "--in": "the ciphertext",
        "--out": "the message to write",
    }
    session.add_arguments(parser, flags)


def _file(args: argparse.Namespace, key: Material, s: MlkemSet) -> bytes:
    limit = hpke.LONGEST_MESSAGE + hpke.overhead(s)
    with session.blaming(args.in_file):
        sealed = hpke.read(files.read_whole(args.in_file, limit, "a message has at most 1 GiB"), s)
    with session.connect(args, s, key=args.key_file) as soc, session.blaming(args.key_file):
        shared_secret = soundness.decaps(soc, key, sealed.enc, args.path)
    with session.blaming(args.in_file):
        return sealed.open(shared_secret)


def _block(args: argparse.Namespace, key: Material) -> bytes:
    ciphertext = session.load_ciphertext(args.in_file, key)
    with session.connect(args, key.set, key=args.key_file, ciphertext=args.in_file) as soc:
        return padding.unpad(soundness.decrypt(soc, key, ciphertext, args.path))


def run(args: argparse.Namespace) -> None:
    out = Output(args.out_file, secret=True)
    guard = Guard(args, [args.key_file, args.in_file], [out])
    key = session.load_key(args.key_file, Kind.PRIVATE, args.set, "decrypt")
    guard.write({out: _file(args, key, key.set) if isinstance(key.set, MlkemSet) else _block(args, key)})
