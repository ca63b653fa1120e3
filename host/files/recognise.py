"""Telling that a file holds a key, so that it is not written over.

This asks far less than reading a key does: one that is damaged, encrypted or of another algorithm counts too.
"""

import hashlib
import re

from litepqc.host.files import text
from litepqc.model.formats.codings import packed, unpack
from litepqc.model.formats.distributions import GAUSSIAN_TAIL
from litepqc.model.schemes import rlwe
from litepqc.model.schemes.base import SEED_BYTES
from litepqc.model.schemes.mlkem import MLKEM_SETS
from litepqc.model.sets import SETS, SIGNATURE_SETS

_EDGE = r"[-\u2010-\u2015]\s*(?:BEGIN|END)\W.{0,60}?"  # A word processor turns hyphens into dashes.
_PRIVATE_TEXT = re.compile(
    "|".join(
        [
            _EDGE + r"PRIVATE\W+KEY",  # PEM, OpenSSH, OpenPGP and ours.
            r"PuTTY-User-Key-File-",
            r"AGE-SECRET-KEY-",
            r'"kty"\s*:',  # A JSON Web Key.
            r"\bsk=[0-9a-f]{64}",  # The console's reply to keygen.
        ]
    ),
    re.IGNORECASE,
)
_ANY_KEY_TEXT = re.compile(_EDGE + "(?:KEY|CERTIFICATE)", re.IGNORECASE)

_SEQUENCE = rb"\x30(?:[\x00-\x80]|\x81.|\x82..|\x83...)"
_PRIVATE_START = re.compile(
    b"|".join(
        [
            # A small version number, then more: PKCS#8, PKCS#1, SEC 1, DSA and PKCS#12.
            _SEQUENCE + rb"\x02\x01[\x00-\x03][\x02\x04\x30]",
            # An algorithm under RSA's arc for password-based schemes: encrypted PKCS#8.
            _SEQUENCE * 2 + rb"\x06.\x2a\x86\x48\x86\xf7\x0d\x01[\x05\x0c]",
            rb"openssh-key-v1\x00",
        ]
    ),
    re.DOTALL,
)
# Any algorithm, as in a public key; or a version or a serial number, as in a certificate.
_ANY_KEY_START = re.compile(_SEQUENCE * 2 + rb"(?:\x06[\x03-\x10]|\xa0\x03\x02|\x02[\x01-\x15])", re.DOTALL)


def _spellings(data: bytes, words: str) -> list[bytes]:
    """The file itself, and what it spells in hex or base64."""
    return [data, text.from_hex(words) or text.from_base64(words) or b""]


def _is_raw_kem_key(data: bytes) -> bool:
    """ML-KEM's and Saber's private keys end with the public key, its hash, and 32 more bytes."""
    for s in SETS.values():
        if s.is_kem and len(data) in (s.sk_bytes, s.sk_bytes + s.pk_bytes):
            end = s.sk_bytes - 2 * SEED_BYTES
            if hashlib.sha3_256(data[end - s.pk_bytes : end]).digest() == data[end : end + SEED_BYTES]:
                return True
    return False


def _is_raw_signing_key(data: bytes) -> bool:
    """The parts of an expanded ML-DSA key follow from each other."""
    return any(
        len(data) in (s.sk_bytes, s.sk_bytes + s.pk_bytes) and not s.key_fault(data[: s.sk_bytes])
        for s in SIGNATURE_SETS.values()
    )


def _is_raw_rlwe_key(data: bytes) -> bool:
    """The private key of any custom set: fields of w bits, each within ±31 modulo some q."""
    for n in rlwe.CUSTOM_DEGREES:
        bits, rest = divmod(8 * len(data), n)
        if not rest and 13 <= bits <= 16:
            large = [x for x in unpack(data, bits) if x > GAUSSIAN_TAIL]
            if large and max(large) - min(large) < GAUSSIAN_TAIL:
                return True
    return False


def _has_size_of_key(data: bytes) -> bool:
    if any(len(data) in (s.pk_bytes, s.sk_bytes, s.sk_bytes + s.pk_bytes) for s in SIGNATURE_SETS.values()):
        return True
    for s in MLKEM_SETS:
        if len(data) in (s.seed_bytes, s.sk_bytes + s.pk_bytes):
            return True
        # A ciphertext of mlkem1024 is as long as its public key, but does not pass for one.
        if len(data) == s.pk_bytes:
            return packed(s.ring).is_valid(data[:-SEED_BYTES])
    return any(len(data) == s.sk_bytes for s in SETS.values()) or _is_raw_rlwe_key(data)


def is_private_key(data: bytes) -> bool:
    """Whether the content shows itself to be a private key."""
    words = text.decode(data)
    if _PRIVATE_TEXT.search(words):
        return True
    return any(
        _PRIVATE_START.match(raw) or _is_raw_kem_key(raw) or _is_raw_signing_key(raw)
        for raw in _spellings(data, words)
    )


def may_be_key(data: bytes) -> bool:
    """The same, or a public key, or anything of just the size of a raw key."""
    words = text.decode(data)
    if is_private_key(data) or _ANY_KEY_TEXT.search(words):
        return True
    raw, spelt = _spellings(data, words)
    if len(raw) > 2 * SEED_BYTES and text.is_legible(words):
        raw = b""
    return any(_ANY_KEY_START.match(content) or _has_size_of_key(content) for content in (raw, spelt))
