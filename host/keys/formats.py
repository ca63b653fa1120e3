"""Keys, ciphertexts and signatures in files. ML-KEM and ML-DSA have standard formats; the other sets have ours."""

import base64
import re
from dataclasses import dataclass, replace

from pyasn1.codec.ber import decoder as ber
from pyasn1_modules import rfc7292

from litepqc.host.files import text
from litepqc.host.keys import armour, asn1, certificates, der, own_format, protection
from litepqc.host.keys.material import AnySet, FormatError, Kind, Material, StandardSet, key_id
from litepqc.model.schemes.base import SignatureSet
from litepqc.model.schemes.mldsa import MLDSA_SETS, MldsaSet
from litepqc.model.schemes.mlkem import MLKEM_SETS, MlkemSet

_STANDARDS: dict[str, tuple[StandardSet, ...]] = {"ML-KEM": MLKEM_SETS, "ML-DSA": MLDSA_SETS}
_STANDARD_SETS = (*MLKEM_SETS, *MLDSA_SETS)
_SEEDS = {MlkemSet.seed_bytes: "ML-KEM", MldsaSet.seed_bytes: "ML-DSA"}
_GLANCE_BYTES = 512

_HEX_OR_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")
_ENCRYPTED = "ENCRYPTED PRIVATE KEY"
_LABELS = {
    "PUBLIC KEY": Kind.PUBLIC,
    "PRIVATE KEY": Kind.PRIVATE,
    _ENCRYPTED: Kind.PRIVATE,
} | {label: kind for kind, label in own_format.LABELS.items()}
_REQUESTS = ("CERTIFICATE REQUEST", "NEW CERTIFICATE REQUEST")


@dataclass(frozen=True)
class _Wanted:
    """What the caller of `read` asked for."""

    kind: Kind
    set: AnySet | None
    passphrases: protection.Passphrases | None

    def unlock(self) -> list[bytes]:
        if self.passphrases is None:
            raise FormatError(f"holds an encrypted private key, not a plain {self.kind.value}")
        return list(self.passphrases())


def write(item: Material, passphrase: bytes | None = None) -> bytes:
    """A file's content. Only a private key of a standard set can have a passphrase."""
    if not isinstance(item.set, StandardSet):
        assert passphrase is None
        return own_format.write(item).encode()
    if item.kind is Kind.CIPHERTEXT:
        return item.data
    if passphrase is None:
        label, body = item.kind.value.upper(), der.write(item)
    else:
        label, body = _ENCRYPTED, protection.write(item, passphrase)
    return f"Key-Id: {item.key_id}\n{armour.write(label, base64.b64encode(body).decode())}".encode()


def _read_der(data: bytes, wanted: _Wanted) -> Material | None:
    if key := der.read(data) or certificates.read(data) or protection.read(data, wanted.unlock):
        return key
    if asn1.exactly(data, rfc7292.PFX(), ber) is not None:  # Some programs write it in BER.
        raise FormatError("is PKCS#12; convert it to PEM with `openssl pkcs12 -in FILE -out NEW.pem`")
    return None


def _base64_body(block: armour.Block) -> bytes:
    if (data := text.from_base64(block.body)) is None:
        raise FormatError("is damaged: its body is not base64")
    return data


def _read_pem(block: armour.Block, wanted: _Wanted) -> Material:
    """A public key is checked against its Key-Id here. A private one needs the SoC, so `soundness` does that."""
    if (key := _read_der(_base64_body(block), wanted)) is None:
        raise FormatError(
            "is damaged: its body is not SubjectPublicKeyInfo, PKCS#8, a certificate or a request"
        )
    if ids := armour.noted("Key-Id", block.above):
        key = replace(key, key_id=ids[-1])
        if key.kind is Kind.PUBLIC and key_id(key.data) != key.key_id:
            raise FormatError("is damaged: the key does not match its Key-Id")
    return key


def _read_armoured(blocks: list[armour.Block], wanted: _Wanted) -> Material:
    kind = wanted.kind
    found = [block for block in blocks if _LABELS.get(block.label) is kind]
    if not found and kind is Kind.PUBLIC:
        if chain := [_base64_body(block) for block in blocks if block.label == "CERTIFICATE"]:
            return certificates.read_chain(chain)
        found = [block for block in blocks if block.label in _REQUESTS]
    if not found:
        label = blocks[0].label
        raise FormatError(
            f"holds a {_LABELS[label].value if label in _LABELS else label}, not a {kind.value}"
        )
    if len(found) > 1:
        raise FormatError(f"holds {len(found)} {kind.value}s; keep one")
    (block,) = found
    return (
        own_format.read(block, kind) if block.label == own_format.LABELS[kind] else _read_pem(block, wanted)
    )


def _read_seed(data: bytes, expected: AnySet | None) -> Material:
    seed = f"is the size of an {_SEEDS[len(data)]} seed"
    if expected is None:
        raise FormatError(f"{seed}, which does not tell its set; name that with --set")
    if expected not in _STANDARDS[_SEEDS[len(data)]]:
        raise FormatError(f"{seed}, so it is no key for {expected.name}")
    return Material(Kind.PRIVATE, expected, seed=data)


def _read_bare(data: bytes, wanted: _Wanted) -> Material:
    """Only the standard sets come without a label. DER goes first, since a certificate may have any size."""
    if key := _read_der(data, wanted):
        return key
    kind = wanted.kind
    for s in _STANDARD_SETS:
        if len(data) == kind.size(s):
            return Material(kind, s, data)
    if kind is Kind.PRIVATE and len(data) in _SEEDS:
        return _read_seed(data, wanted.set)
    for s in _STANDARD_SETS:
        for other in Kind:
            if len(data) == other.size(s):
                raise FormatError(f"is the size of an {s.name} {other.value}, not of a {kind.value}")
        if isinstance(s, SignatureSet) and len(data) == s.sig_bytes:
            raise FormatError(f"is the size of an {s.name} signature, not of a {kind.value}")
    sizes = " or ".join(
        f"{standard}'s ({', '.join(str(kind.size(s)) for s in sets)})"
        for standard, sets in _STANDARDS.items()
        if kind.size(sets[0])
    )
    raise FormatError(
        f"is not a {kind.value}: it has no BEGIN line, is not DER, and its {len(data)} bytes are no size of {sizes}"
    )


def _read_unarmoured_text(words: str, wanted: _Wanted) -> Material:
    if (data := text.from_base64(words)) is None:
        raise FormatError(
            f"is not a {wanted.kind.value}: it is text, but has no BEGIN line and is not hex or base64"
        )
    try:
        return _read_bare(data, wanted)
    except FormatError as error:
        raise FormatError(f"is not all hex, and as base64 it {error}") from None


def read(
    data: bytes, kind: Kind, expected: AnySet | None = None, passphrases: protection.Passphrases | None = None
) -> Material:
    """The `kind` in a file's content, which must be of the set `expected` if one is given."""
    if not data.strip():
        raise FormatError("is empty")
    words, wanted = text.decode(data), _Wanted(kind, expected, passphrases)
    if blocks := armour.blocks(words):
        item = _read_armoured(blocks, wanted)
    elif re.fullmatch(r"[0-9a-fA-F\s]+", words):
        if (decoded := text.from_hex(words)) is None:
            raise FormatError("has an odd number of hex digits")
        item = _read_bare(decoded, wanted)
    elif len(data) not in _SEEDS and text.is_legible(words):  # A seed is short enough to pass for text.
        item = _read_unarmoured_text(words, wanted)
    else:
        item = _read_bare(data, wanted)
    if item.kind is not kind:
        raise FormatError(f"holds a {item.kind.value}, not a {kind.value}")
    if expected and item.set != expected:
        raise FormatError(f"holds a {kind.value} for {item.set.name}, not for {expected.name}")
    return item


def unlabelled(data: bytes | bytearray, noun: str) -> bytes | bytearray:
    """The content of a file that is hundreds of random bytes or more: raw, or spelt in hex or base64."""
    if not data:
        raise FormatError("is empty")
    start = text.decode(bytes(data[:_GLANCE_BYTES]))[:-1]  # The last character may have been cut in two.
    if not text.is_legible(start):
        return data
    if blocks := armour.blocks(start):
        raise FormatError(f"is labelled {blocks[0].label}, so it is no {noun}")
    if _HEX_OR_BASE64.fullmatch(start):  # Only then is it worth decoding what may be a gigabyte.
        words = text.decode(bytes(data))
        if spelt := text.from_hex(words) or text.from_base64(words):
            return spelt
    raise FormatError(f"is not a {noun}: it is text, but not hex or base64")


def read_signature(data: bytes, s: AnySet) -> bytes:
    """The signature in a file's content, which must have the size of that set's."""
    signature = bytes(unlabelled(data, "signature"))
    sizes = {other.name: other.sig_bytes for other in MLDSA_SETS}
    if len(signature) == sizes[s.name]:
        return signature
    for name, size in sizes.items():
        if len(signature) == size:
            raise FormatError(f"is the size of an {name} signature, but the key is for {s.name}")
    raise FormatError(f"holds {len(signature)} bytes, but an {s.name} signature has {sizes[s.name]}")
