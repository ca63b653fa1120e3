"""Reading and writing keys and ciphertexts. ML-KEM has standard formats; the other sets have ours."""

import base64
import hashlib
import re
import textwrap
from contextlib import suppress

from litepqc.host.files import text
from litepqc.host.keys import der
from litepqc.host.keys.material import FormatError, Kind, Material
from litepqc.model.schemes.base import ParameterSet
from litepqc.model.schemes.mlkem import MLKEM_SETS, MlkemSet
from litepqc.model.schemes.rlwe import CUSTOM_PREFIX
from litepqc.model.sets import find

VERSION = "1"

_OURS = "LITEPQC "
_BOUNDARY = re.compile(r"-----\s*(BEGIN|END)\s+([A-Z0-9][A-Z0-9\s]{0,60})-----", re.IGNORECASE)
_DAMAGED_BEGIN = re.compile(r"BEGIN\W(\w+\W){0,2}(KEY|CERTIFICATE|CIPHERTEXT)")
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
    if not isinstance(item.set, MlkemSet):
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


def _read_certificates(bodies: list[str]) -> Material:
    """The one ML-KEM key in a chain. Such a key cannot sign, so the issuers have keys of other algorithms."""
    keys = set()
    for body in bodies:
        with suppress(der.OtherAlgorithm):
            keys.add(_read_pem(body))
    if len(keys) > 1:
        raise FormatError(f"holds certificates for {len(keys)} ML-KEM keys; keep one")
    return keys.pop() if keys else _read_pem(bodies[0])  # Which fails, and names the algorithm.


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


def _read_bare(data: bytes, kind: Kind, expected: ParameterSet | None) -> Material:
    """ML-KEM alone comes without a label, so its size tells the set."""
    for s in MLKEM_SETS:
        if len(data) == kind.size(s):
            return Material(kind, s, data)
    if kind is Kind.PRIVATE and len(data) == MlkemSet.seed_bytes:
        if not isinstance(expected, MlkemSet):
            raise FormatError(
                "is the size of an ML-KEM seed, which does not tell its set; name that with --set"
            )
        return Material(kind, expected, seed=data)
    if key := der.read(data):
        return key
    for other, s in ((other, s) for other in Kind for s in MLKEM_SETS if len(data) == other.size(s)):
        raise FormatError(f"is the size of an {s.name} {other.value}, not of a {kind.value}")
    sizes = ", ".join(str(kind.size(s)) for s in MLKEM_SETS)
    raise FormatError(
        f"is not a {kind.value}: it has no BEGIN line, is not DER, and its {len(data)} bytes are no size of "
        f"ML-KEM's ({sizes})"
    )


def _read_unarmoured_text(words: str, kind: Kind, expected: ParameterSet | None) -> Material:
    if (data := text.from_base64(words)) is None:
        raise FormatError(
            f"is not a {kind.value}: it is text, but has no BEGIN line and is not hex or base64"
        )
    try:
        return _read_bare(data, kind, expected)
    except FormatError as error:
        raise FormatError(f"is not all hex, and as base64 it {error}") from None


def read(data: bytes, kind: Kind, expected: ParameterSet | None = None) -> Material:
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
    elif len(words) > MlkemSet.seed_bytes and text.is_legible(words):
        item = _read_unarmoured_text(words, kind, expected)
    else:
        item = _read_bare(data, kind, expected)
    if item.kind is not kind:
        raise FormatError(f"holds a {item.kind.value}, not a {kind.value}")
    if expected and item.set != expected:
        raise FormatError(f"holds a {kind.value} for {item.set.name}, not for {expected.name}")
    return item
