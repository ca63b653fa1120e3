"""Keys, ciphertexts and signatures in files. ML-KEM and ML-DSA have standard formats; the other sets have ours."""

import base64
import hashlib
import re
import textwrap
from contextlib import suppress

from litepqc.host.files import text
from litepqc.host.keys import der
from litepqc.host.keys.material import AnySet, FormatError, Kind, Material, StandardSet
from litepqc.model.schemes.base import ParameterSet, SignatureSet
from litepqc.model.schemes.mldsa import MLDSA_SETS, MldsaSet
from litepqc.model.schemes.mlkem import MLKEM_SETS, MlkemSet
from litepqc.model.schemes.rlwe import CUSTOM_PREFIX
from litepqc.model.sets import find

VERSION = "1"

_STANDARDS: dict[str, tuple[StandardSet, ...]] = {"ML-KEM": MLKEM_SETS, "ML-DSA": MLDSA_SETS}
_STANDARD_SETS = (*MLKEM_SETS, *MLDSA_SETS)
_SEEDS = {MlkemSet.seed_bytes: "ML-KEM", MldsaSet.seed_bytes: "ML-DSA"}
_GLANCE_BYTES = 512

_OURS = "LITEPQC "
_BOUNDARY = re.compile(r"-----\s*(BEGIN|END)\s+([A-Z0-9][A-Z0-9\s]{0,60})-----", re.IGNORECASE)
_DAMAGED_BEGIN = re.compile(r"BEGIN\W(\w+\W){0,2}(KEY|CERTIFICATE|CIPHERTEXT)")
_HEX_OR_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")
_HEADER = re.compile(r"([A-Za-z-]{1,20}):\s*(\S*)")
_LABELS = {
    "PUBLIC KEY": Kind.PUBLIC,
    "PRIVATE KEY": Kind.PRIVATE,
    "ENCRYPTED PRIVATE KEY": Kind.PRIVATE,
} | {_OURS + kind.value.upper(): kind for kind in Kind}


def key_id(pk: bytes) -> str:
    return hashlib.sha3_256(pk).hexdigest()[:16]


def _armour(label: str, headers: str, body: str) -> bytes:
    lines = "\n".join(textwrap.wrap(body, 64))
    return f"-----BEGIN {label}-----\n{headers}{lines}\n-----END {label}-----\n".encode()


def write(item: Material) -> bytes:
    label = item.kind.value.upper()
    if not isinstance(item.set, StandardSet):
        headers = f"Version: {VERSION}\nSet: {item.set.name}\nKey-Id: {item.key_id}\n\n"
        return _armour(_OURS + label, headers, item.data.hex())
    if item.kind is Kind.CIPHERTEXT:
        return item.data
    return _armour(label, "", base64.b64encode(der.write(item)).decode())


def _named_set(name: str) -> ParameterSet:
    try:
        if not isinstance(s := find(name), MlkemSet):
            return s
    except ValueError as error:
        if name.startswith(CUSTOM_PREFIX):
            raise FormatError(f"names a set that cannot exist: {error}") from None
    raise FormatError(f"names the set {name[:20]!r}, which is no R-LWE or Saber set")


def _read_ours(kind: Kind, body: str) -> Material:
    pairs = [(name.lower(), value.lower()) for name, value in _HEADER.findall(body)]
    headers = dict(pairs)
    if headers.get("version", VERSION) != VERSION:
        raise FormatError(f"has format version {headers['version'][:20]!r}; this litepqc reads {VERSION}")
    if sorted(name for name, _ in pairs) != ["key-id", "set", "version"]:
        raise FormatError("must have the headers Version, Set and Key-Id, once each, and no others")
    s = _named_set(headers["set"])
    if not re.fullmatch("[0-9a-f]{16}", headers["key-id"]):
        raise FormatError("has a Key-Id that is not 16 hex digits")
    if (data := text.from_hex(_HEADER.sub("", body))) is None:
        raise FormatError("is damaged: its body is not whole bytes of hex")
    item = Material(kind, s, data, key_id=headers["key-id"])
    if kind is Kind.PUBLIC and key_id(data) != item.key_id:
        raise FormatError("is damaged: the key does not match its Key-Id")
    return item


def _read_pem(body: str) -> Material:
    if (data := text.from_base64(body)) is None:
        raise FormatError("is damaged: its body is not base64")
    if (key := der.read(data)) is None:
        raise FormatError("is damaged: its body is not SubjectPublicKeyInfo, PKCS#8 or a certificate")
    return key


def _end_of_chain(bodies: list[str]) -> str:
    """The certificate that issued none of the others, in whatever order they come."""
    chain = {found: body for body in bodies if (found := der.certificate(text.from_base64(body) or b""))}
    ends = [one for one in chain if all(other.issuer != one.subject for other in chain if other != one)]
    if len(ends) != 1:
        raise FormatError(f"holds {len(bodies)} certificates that are not one chain; keep one")
    return chain[ends[0]]


def _read_certificates(bodies: list[str]) -> Material:
    """The key that a chain is for, and never an issuer's. An ML-KEM key cannot sign, so it is no issuer's."""
    keys = set()
    for body in bodies:
        with suppress(der.OtherAlgorithm):
            if isinstance((key := _read_pem(body)).set, MlkemSet):
                keys.add(key)
    if len(keys) > 1:
        raise FormatError(f"holds certificates for {len(keys)} ML-KEM keys; keep one")
    return keys.pop() if keys else _read_pem(_end_of_chain(bodies) if bodies[1:] else bodies[0])


def _read_armoured(boundaries: list[re.Match[str]], kind: Kind) -> Material:
    marks = [(mark[1].upper(), " ".join(mark[2].upper().split())) for mark in boundaries]
    labels = {i: label for i, (edge, label) in enumerate(marks) if edge == "BEGIN"}

    def body(i: int) -> str:
        if marks[i + 1 : i + 2] != [("END", labels[i])]:
            raise FormatError(f"is cut short: it has no END {labels[i]} line")
        return boundaries[i].string[boundaries[i].end() : boundaries[i + 1].start()]

    wanted = [i for i, label in labels.items() if _LABELS.get(label) is kind]
    if len(wanted) > 1:
        raise FormatError(f"holds {len(wanted)} {kind.value}s; keep one")
    if wanted:
        i = wanted[0]
        return _read_ours(kind, body(i)) if labels[i].startswith(_OURS) else _read_pem(body(i))
    if kind is Kind.PUBLIC and "CERTIFICATE" in labels.values():
        return _read_certificates([body(i) for i, label in labels.items() if label == "CERTIFICATE"])
    edge, label = marks[0]
    if edge == "END":
        raise FormatError("has lost its BEGIN line")
    raise FormatError(f"holds a {_LABELS[label].value if label in _LABELS else label}, not a {kind.value}")


def _read_seed(data: bytes, expected: AnySet | None) -> Material:
    seed = f"is the size of an {_SEEDS[len(data)]} seed"
    if expected is None:
        raise FormatError(f"{seed}, which does not tell its set; name that with --set")
    if expected not in _STANDARDS[_SEEDS[len(data)]]:
        raise FormatError(f"{seed}, so it is no key for {expected.name}")
    return Material(Kind.PRIVATE, expected, seed=data)


def _read_bare(data: bytes, kind: Kind, expected: AnySet | None) -> Material:
    """Only the standard sets come without a label. DER goes first, since a certificate may have any size."""
    if key := der.read(data):
        return key
    for s in _STANDARD_SETS:
        if len(data) == kind.size(s):
            return Material(kind, s, data)
    if kind is Kind.PRIVATE and len(data) in _SEEDS:
        return _read_seed(data, expected)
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


def _read_unarmoured_text(words: str, kind: Kind, expected: AnySet | None) -> Material:
    if (data := text.from_base64(words)) is None:
        raise FormatError(
            f"is not a {kind.value}: it is text, but has no BEGIN line and is not hex or base64"
        )
    try:
        return _read_bare(data, kind, expected)
    except FormatError as error:
        raise FormatError(f"is not all hex, and as base64 it {error}") from None


def read(data: bytes, kind: Kind, expected: AnySet | None = None) -> Material:
    """The `kind` in a file's content, which must be of the set `expected` if one is given."""
    if not data.strip():
        raise FormatError("is empty")
    words = text.decode(data)
    if boundaries := list(_BOUNDARY.finditer(words)):
        item = _read_armoured(boundaries, kind)
    elif _DAMAGED_BEGIN.search(words):
        raise FormatError(
            "has a damaged BEGIN line; that takes plain spaces, and five plain hyphens at each end"
        )
    elif re.fullmatch(r"[0-9a-fA-F\s]+", words):
        if (decoded := text.from_hex(words)) is None:
            raise FormatError("has an odd number of hex digits")
        item = _read_bare(decoded, kind, expected)
    elif len(data) not in _SEEDS and text.is_legible(words):  # A seed is short enough to pass for text.
        item = _read_unarmoured_text(words, kind, expected)
    else:
        item = _read_bare(data, kind, expected)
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
    if mark := _BOUNDARY.search(start):
        raise FormatError(f"is labelled {' '.join(mark[2].split())}, so it is no {noun}")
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
