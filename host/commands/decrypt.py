"""`litepqc decrypt`."""

import argparse

from litepqc.host import files, flags
from litepqc.host.errors import warn
from litepqc.host.files import Guard, Output, text
from litepqc.host.keys import armour, hpke, private, rlwe_files, rlwe_format1, session
from litepqc.host.keys.material import FormatError, Material
from litepqc.model.schemes.mlkem import MlkemSet
from litepqc.model.schemes.rlwe import RlweSet


def add_arguments(parser: flags.Parser) -> None:
    file_flags = {
        "--key": "an ML-KEM or R-LWE private key",
        "--in": "the ciphertext",
        "--out": "the message to write",
    }
    private.add_arguments(parser, file_flags)
    about = "with a new R-LWE key, also open the unauthenticated files that release 0.2.0 and earlier write"
    parser.add_argument("--allow-format-1", action="store_true", help=about)


def _read(args: argparse.Namespace, overhead: int) -> bytearray:
    return files.read_whole(args.in_file, hpke.LONGEST_MESSAGE + overhead, "a message has at most 1 GiB")


def _with_mlkem(args: argparse.Namespace, key: private.Key, s: MlkemSet) -> bytes:
    sealed = hpke.read(_read(args, hpke.overhead(s)), s)
    return sealed.open(key.decaps(sealed.enc))


def _with_rlwe(args: argparse.Namespace, key: Material, s: RlweSet) -> bytes:
    data = _read(args, rlwe_files.most_overhead(s))
    if len(data) <= files.LIMIT and armour.blocks(text.decode(bytes(data))):
        return _format_1(args, key, bytes(data))
    sealed = rlwe_files.read(data, key, s)
    with session.connect(args, s, key=args.key_file, ciphertext=args.in_file) as soc:
        blocks = [soc.decrypt(s.name, key.data, ct, path=args.path) for ct in sealed.ciphertexts]
    return sealed.open(blocks)


def _format_1(args: argparse.Namespace, key: Material, data: bytes) -> bytes:
    ciphertext = session.read_ciphertext(data, key)
    # Otherwise a forger would only have to send the old format.
    if key.has_key_check and not args.allow_format_1:
        raise FormatError(
            "is in R-LWE format 1, which cannot show a forgery, and is older than this key; "
            "have it sent again with a current litepqc, or pass --allow-format-1"
        )
    with session.connect(args, key.set, key=args.key_file, ciphertext=args.in_file) as soc:
        message = rlwe_format1.unpad(rlwe_format1.decrypt_block(soc, key, ciphertext.data, args.path))
    warn(
        f"{files.title(args.in_file)} is in R-LWE format 1, which is unauthenticated: the message may have been "
        "forged, changed or decrypted wrongly. Trust it only if you know where the file has been"
    )
    return message


def run(args: argparse.Namespace) -> None:
    out = Output(args.out_file, secret=True)
    guard = Guard(args, [*private.inputs(args), args.in_file], [out])
    key = private.load(args, "decrypt")
    with session.blaming(args.in_file):
        if isinstance(s := key.material.set, RlweSet):
            message = _with_rlwe(args, key.material, s)
        else:
            assert isinstance(s, MlkemSet)
            message = _with_mlkem(args, key, s)
    guard.write({out: message})
