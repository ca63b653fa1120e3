"""A signed image: a header, the firmware, and an ML-DSA signature over both. Private to LitePQC.

The format is stored data, and loaders in ROM read it. docs/boot.md describes it.
"""

import struct
from dataclasses import dataclass
from typing import NamedTuple

from litepqc.model.schemes.base import SignatureSet
from litepqc.model.sets import SIGNATURE_SETS

MAGIC = b"LPQCBOOT"
FORMAT = 1
CONTEXT = b"LitePQC boot image"
MAX_VERSION = (1 << 32) - 1
MAX_FIRMWARE_BYTES = 80 * 1024
"""The rest of the RAM holds the signature, and the loader's variables and stack."""

_HEADER = struct.Struct(f"<{len(MAGIC)}s4I")
CAPACITY = _HEADER.size + MAX_FIRMWARE_BYTES + max(s.sig_bytes for s in SIGNATURE_SETS.values())
"""The size of the largest image."""


class Header(NamedTuple):
    magic: bytes
    format: int
    version: int
    firmware_bytes: int
    signature_bytes: int


@dataclass(frozen=True)
class BootKey:
    """What a loader accepts: images that this public key verifies, from `min_version` on."""

    set: SignatureSet
    public: bytes
    min_version: int = 0


def to_sign(firmware: bytes, version: int, s: SignatureSet) -> bytes:
    """An image, up to its signature."""
    return _HEADER.pack(*Header(MAGIC, FORMAT, version, len(firmware), s.sig_bytes)) + firmware


def fault(image: bytes, key: BootKey | None) -> str | None:
    """Why a loader would refuse this file, to follow its name. Without a key, only its form is judged."""
    if len(image) < _HEADER.size or not image.startswith(MAGIC):
        return "is not an image; `litepqc image` makes one from firmware.bin"
    header = Header(*_HEADER.unpack_from(image))
    if header.format != FORMAT:
        return f"has format {header.format}, and this release knows only {FORMAT}"
    signed = _HEADER.size + header.firmware_bytes
    if not 0 < header.firmware_bytes <= MAX_FIRMWARE_BYTES or len(image) != signed + header.signature_bytes:
        return "is damaged or cut short: its length is not what its header says"
    if key is None:
        return None
    if header.signature_bytes != key.set.sig_bytes:
        return f"is not signed with {key.set.name}, which the boot key is for"
    if not key.set.verify(key.public, image[:signed], image[signed:], CONTEXT):
        return "is damaged, or was not signed for the boot key"
    if header.version < key.min_version:
        return f"has version {header.version}, which is below --min-version {key.min_version}"
    return None
