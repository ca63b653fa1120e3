"""A file that is encrypted to an ML-KEM key: single-shot HPKE (RFC 9180) in base mode.

It is the KEM's ciphertext, which the RFC calls enc, and then the message under ChaCha20-Poly1305. The KDF is
HKDF-SHA256, and both info and the associated data are empty. The KEM is the caller's to run.
"""

import struct
from dataclasses import dataclass

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF, HKDFExpand

from litepqc.host.keys import formats
from litepqc.host.keys.material import FormatError
from litepqc.model.schemes.mlkem import MLKEM_SETS, MlkemSet

LONGEST_MESSAGE = 1 << 30

_KEM_IDS = {s.name: number for number, s in enumerate(MLKEM_SETS, 0x0040)}
_HKDF_SHA256, _CHACHA20_POLY1305 = 0x0001, 0x0003
_BASE_MODE = b"\0"
_KEY_BYTES, _NONCE_BYTES, _TAG_BYTES = 32, 12, 16


def overhead(s: MlkemSet) -> int:
    """How much longer a file is than its message."""
    return s.ct_bytes + _TAG_BYTES


def _key_schedule(s: MlkemSet, shared_secret: bytes) -> tuple[ChaCha20Poly1305, bytes]:
    """The cipher, and the nonce of its first and only message: section 5.1, with section 4's labels."""
    prefix = b"HPKE-v1" + b"HPKE" + struct.pack(">3H", _KEM_IDS[s.name], _HKDF_SHA256, _CHACHA20_POLY1305)
    psk_id_hash = HKDF.extract(SHA256(), b"", prefix + b"psk_id_hash")
    info_hash = HKDF.extract(SHA256(), b"", prefix + b"info_hash")
    secret = HKDF.extract(SHA256(), shared_secret, prefix + b"secret")

    def expand(label: bytes, length: int) -> bytes:
        info = length.to_bytes(2) + prefix + label + _BASE_MODE + psk_id_hash + info_hash
        return HKDFExpand(SHA256(), length, info).derive(secret)

    return ChaCha20Poly1305(expand(b"key", _KEY_BYTES)), expand(b"base_nonce", _NONCE_BYTES)


def seal(s: MlkemSet, enc: bytes, shared_secret: bytes, message: bytes | bytearray) -> bytearray:
    """The file. It is filled in place, so that a large message is not copied once more."""
    cipher, nonce = _key_schedule(s, shared_secret)
    file = bytearray(len(message) + overhead(s))
    view = memoryview(file)
    view[: s.ct_bytes] = enc
    cipher.encrypt_into(nonce, message, None, view[s.ct_bytes :])
    return file


@dataclass(frozen=True, repr=False)
class Sealed:
    """A file in its two parts."""

    set: MlkemSet
    enc: bytes
    body: memoryview

    def open(self, shared_secret: bytes) -> bytes:
        """The message, once all of it has proved sound."""
        cipher, nonce = _key_schedule(self.set, shared_secret)
        try:
            return cipher.decrypt(nonce, self.body, None)
        except InvalidTag:
            raise FormatError("does not decrypt: it is damaged, or was made for another key") from None


def read(data: bytes | bytearray, s: MlkemSet) -> Sealed:
    """A file's content, which may also be hex or base64."""
    raw = memoryview(formats.unlabelled(data, f"file encrypted to an {s.name} key"))
    if len(raw) == s.ct_bytes:
        raise FormatError(f"is the size of an {s.name} ciphertext alone, which is for decaps")
    if len(raw) < overhead(s):
        raise FormatError(
            f"has {len(raw)} bytes, but a file encrypted to an {s.name} key has at least {overhead(s)}"
        )
    return Sealed(s, raw[: s.ct_bytes].tobytes(), raw[s.ct_bytes :])
