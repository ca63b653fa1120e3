"""`litepqc image`: signing a firmware for the loader, and showing what an image holds."""

import argparse
import re
from pathlib import Path
from typing import Any

from litepqc.host import files, flags
from litepqc.host.errors import Failure, warn
from litepqc.host.files import Guard, Output
from litepqc.host.keys import boot, formats, private, session
from litepqc.host.keys.material import FormatError, Kind
from litepqc.model.schemes.base import SignatureSet
from litepqc.soc.software import image_format
from litepqc.soc.system.boot import image

_FLAGS = {
    "--key": "an ML-DSA private key",
    "--in": "the firmware.bin of a build",
    "--out": "the image to write",
}
_INTEL_HEX = re.compile(rb"(\xef\xbb\xbf)?\s*:[0-9A-Fa-f]{10}")


class _Show(argparse.Action):
    """With --show, the flags for signing are no longer required."""

    def __call__(self, parser: Any, namespace: Any, value: Any, option_string: str | None = None) -> None:
        namespace.show = value
        for action in parser._actions:
            action.required = False


def add_arguments(parser: flags.Parser) -> None:
    parser.add_check(_refuse_flags_of_the_other_task)
    private.add_arguments(parser, _FLAGS)
    about = "the image's version (default: 0); a device runs none below its floor or its --min-version"
    parser.add_argument("--version", type=boot.version, metavar="N", help=about)
    group = parser.add_argument_group("in place of signing")
    about = "print an image's version, its size and the SoC that it is for"
    group.add_argument("--show", action=_Show, type=Path, metavar="IMAGE", help=about)
    group.add_argument("--pub", metavar="FILE", help="and verify it with this public key")


def _refuse_flags_of_the_other_task(args: argparse.Namespace) -> None:
    if args.show is None:
        flags.refuse(args, ["--pub"], "is for --show")
    else:
        flags.allow_only(args, ["--show", "--pub"], "is for signing, and --show signs nothing")


def _holds_private_key(data: bytes) -> bool:
    """Whether it has one in PEM inside, or opens as one."""
    try:
        return b"PRIVATE KEY-----" in data or bool(formats.read(data, Kind.PRIVATE))
    except FormatError:
        return False


def _mistaken_for_firmware(data: bytes) -> str | None:
    """What a file with no firmware's header is, if it is one of the usual mistakes."""
    if not data:
        return "is empty"
    if data.startswith(b"\x7fELF"):
        return "is an ELF file; sign the firmware.bin beside it"
    if data.startswith(image_format.MAGIC):
        return "is an image already; sign the firmware.bin that it was made from"
    if data.lstrip().startswith((b"-----BEGIN", b"Key-Id:")) or _holds_private_key(data):
        return "is a key or a certificate, which the image would give away; sign a firmware.bin"
    if _INTEL_HEX.match(data):
        return "is an Intel HEX file; sign the firmware.bin of the build"
    if b"\0" not in data:
        return (
            "is text, such as a source file; build it with `build.py --firmware`, and sign the firmware.bin"
        )
    return None


def _firmware(name: str) -> bytes:
    data = files.read(name, image.MAX_FIRMWARE_BYTES)
    mistake = None if image_format.firmware_header(data) else _mistaken_for_firmware(data)
    if fault := mistake or image.firmware_fault(data):
        raise Failure(f"{files.title(name)} {fault}")
    return data


def _show(file: Path, pub: str | None) -> None:
    key = None
    if pub is not None:
        public = session.load_public_key(pub, None, "verify")
        assert isinstance(public.set, SignatureSet)
        key = image.BootKey(public.set, public.data)
    data = boot.sound_image(file, key)
    header, signer = image.header_of(data), image.set_of(data)
    firmware = image_format.firmware_header(image.firmware_of(data))
    assert signer
    print(f"version:    {header.version}")
    print(f"size:       {len(data):,} bytes, of which {header.firmware_bytes:,} are the firmware")
    if firmware:
        print(f"SoC:        {firmware.soc_name}, with {firmware.ram_bytes // 1024} KiB of RAM")
        print(f"SoC digest: {firmware.soc:08x}, peripherals {firmware.peripherals:08x}")
    else:
        print("SoC:        not recorded, as in the images of release 0.2.0")
    print(f"signature:  {signer.name}, {'valid' if key else 'not verified; add --pub'}")


def run(args: argparse.Namespace) -> None:
    if args.show is None:
        _sign(args)
    else:
        _show(args.show, args.pub)


def _sign(args: argparse.Namespace) -> None:
    out = Output(args.out_file)
    guard = Guard(args, [*private.inputs(args), args.in_file], [out])
    key = private.load(args, "sign")
    assert isinstance(key.material.set, SignatureSet)
    firmware = _firmware(args.in_file)
    if _holds_private_key(firmware):
        danger = f"{files.title(args.in_file)} holds a private key, which the image would give away"
        if not args.force:
            raise Failure(f"{danger}; use --force to sign it")
        warn(f"{danger}; keep it secret")  # --force may have been meant only for replacing the output.
        out = Output(args.out_file, secret=True)
    message = image.to_sign(firmware, args.version or 0, key.material.set)
    guard.write({out: message + key.sign([message], image.CONTEXT)})
