"""`litepqc verify`."""

import argparse

from litepqc.host import files
from litepqc.host.errors import Failure
from litepqc.host.files import Guard
from litepqc.host.flags import Parser
from litepqc.host.keys import session, signing


def add_arguments(parser: Parser) -> None:
    flags = {
        "--pub": "an ML-DSA public key, or a certificate for one",
        "--in": "the file that was signed, of any size",
        "--sig": "the signature",
    }
    session.add_arguments(parser, flags)
    session.add_context_argument(parser)


def run(args: argparse.Namespace) -> None:
    Guard(args, [args.pub_file, args.in_file, args.sig_file])
    key = session.load_public_key(args.pub_file, args.set, "verify")
    signature = session.load_signature(args.sig_file, key)
    with files.in_pieces(args.in_file) as message, session.connect(args, key.set) as soc:
        valid = signing.verify(soc, key, message, signature, args.context, args.path)
    if not valid:
        raise Failure(
            f"the signature does not verify: {files.title(args.in_file)} or the signature has changed, "
            "or it was made with another key or --context"
        )
