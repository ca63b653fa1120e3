"""A file that is encrypted to an R-LWE key, in format 2; docs/keys.md gives it to the byte.

R-LWE encrypts a random block, and ChaCha20-Poly1305 the message. The cipher's key is a hash of the block and of all
that comes before the message in the file, so any change gives another key. R-LWE is the caller's to run.
"""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from litepqc.host.keys import formats
from litepqc.host.keys.material import FormatError, Material
from litepqc.model.schemes.rlwe import RlweSet

MAGIC = b"LITEPQC R-LWE FILE\n"
VERSION = 2

MOST_COPIES = 15
"""How often the block is encrypted with a set that sometimes decrypts wrongly.

One wrong bit in the block would lose the whole file, and the sender cannot tell. So each bit is taken from the
majority of these copies, whose errors are independent for a given key.
"""

_HEADER = re.compile(
    re.escape(MAGIC) + rb"Version: (?P<version>\d{1,9})\n"
    rb"(Set: (?P<set>[a-z0-9:.]{1,40})\nKey-Id: (?P<key_id>[0-9a-f]{16})\nCopies: (?P<copies>[1-9]\d?)\n\n)?"
)
_LONGEST_HEADER = 128
_NONCE = bytes(12)  # Each key encrypts one message.
_TAG_BYTES = 16


def copies(s: RlweSet) -> int:
    return 1 if s.reliable else MOST_COPIES


def most_overhead(s: RlweSet) -> int:
    """How much longer than its message a file can be."""
    return _LONGEST_HEADER + MOST_COPIES * s.ct_bytes + _TAG_BYTES


def _cipher(front: bytes, block: bytes) -> ChaCha20Poly1305:
    return ChaCha20Poly1305(hashlib.sha3_256(front + block).digest())


def seal(key: Material, block: bytes, ciphertexts: Sequence[bytes], message: bytes | bytearray) -> bytearray:
    """The file. It is filled in place, so that a large message is not copied once more."""
    header = f"Version: {VERSION}\nSet: {key.set.name}\nKey-Id: {key.key_id}\nCopies: {len(ciphertexts)}\n\n"
    front = b"".join([MAGIC, header.encode(), *ciphertexts])
    file = bytearray(len(front) + len(message) + _TAG_BYTES)
    view = memoryview(file)
    view[: len(front)] = front
    _cipher(front, block).encrypt_into(_NONCE, message, None, view[len(front) :])
    return file


def _majority(blocks: Sequence[bytes]) -> bytes:
    """Each bit as most of an odd number of blocks have it."""

    def vote(column: tuple[int, ...], bit: int) -> int:
        return 2 * sum(byte >> bit & 1 for byte in column) > len(column)

    return bytes(sum(vote(column, bit) << bit for bit in range(8)) for column in zip(*blocks, strict=True))


@dataclass(frozen=True, repr=False)
class Sealed:
    """A file in its parts. `front` is the header and the R-LWE ciphertexts."""

    front: bytes
    ciphertexts: list[bytes]
    body: memoryview

    def open(self, blocks: Sequence[bytes]) -> bytes:
        """The message, given what each ciphertext decrypted to, once all of it has proved sound."""
        try:
            return _cipher(self.front, _majority(blocks)).decrypt(_NONCE, self.body, None)
        except InvalidTag:
            raise FormatError(
                "does not decrypt: it or the key is damaged, or R-LWE decrypted wrongly"
            ) from None


def read(data: bytes | bytearray, key: Material, s: RlweSet) -> Sealed:
    """A file's content, which may also be hex or base64. It must have been made for `key`."""
    noun = f"file encrypted to an {s.name} key"
    raw = memoryview(data if data.startswith(MAGIC) else formats.unlabelled(data, noun))
    start = raw[:_LONGEST_HEADER].tobytes()
    if not start.startswith(MAGIC.strip()):
        raise FormatError(f"is not a {noun}: it does not start with {MAGIC.decode().strip()}")
    header = _HEADER.match(start)
    if header and int(header["version"]) != VERSION:
        raise FormatError(f"has format version {int(header['version'])} in a header that is for {VERSION}")
    if not (header and header["set"]) or (count := int(header["copies"])) not in range(1, MOST_COPIES + 1, 2):
        raise FormatError("has a damaged header; it is a binary file, so copy it unchanged")
    if (name := header["set"].decode()) != s.name:
        raise FormatError(f"was made for {name}, not for {s.name}")
    if (recipient := header["key_id"].decode()) != key.key_id:
        raise FormatError(f"was made for the key {recipient}, not for {key.key_id}")
    end = header.end() + count * s.ct_bytes
    if len(raw) < end + _TAG_BYTES:
        raise FormatError(f"is cut short: it has {len(raw)} bytes, and needs at least {end + _TAG_BYTES}")
    front = raw[:end].tobytes()
    ciphertexts = [front[at : at + s.ct_bytes] for at in range(header.end(), end, s.ct_bytes)]
    return Sealed(front, ciphertexts, raw[end:])
