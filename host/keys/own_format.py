"""Our own format, version 1, for the sets that have no standard one: R-LWE and Saber."""

import hashlib
import re

from litepqc.host.files import text
from litepqc.host.keys import armour
from litepqc.host.keys.material import FormatError, Kind, Material, key_id
from litepqc.model.schemes.base import ParameterSet
from litepqc.model.schemes.mlkem import MlkemSet
from litepqc.model.schemes.rlwe import CUSTOM_PREFIX
from litepqc.model.sets import find

VERSION = "1"
LABELS = {kind: f"LITEPQC {kind.value.upper()}" for kind in Kind}

_HEADER = re.compile(r"([A-Za-z-]{1,20}):\s*(\S*)")


def _key_check(key: Material) -> str:
    """Covers what the Key-Id cannot: the name of the set, and the bytes of a private key."""
    return hashlib.sha3_256(f"{key.set.name}\n{key.key_id}\n".encode() + key.data).hexdigest()[:16]


def write(item: Material) -> str:
    headers = f"Version: {VERSION}\nSet: {item.set.name}\nKey-Id: {item.key_id}\n\n"
    block = armour.write(LABELS[item.kind], item.data.hex(), headers)
    # Version 1 allows no further header, but its readers skip any text outside the block.
    return block if item.kind is Kind.CIPHERTEXT else f"{block}Key-Check: {_key_check(item)}\n"


def _named_set(name: str) -> ParameterSet:
    try:
        if not isinstance(s := find(name), MlkemSet):
            return s
    except ValueError as error:
        if name.startswith(CUSTOM_PREFIX):
            raise FormatError(f"names a set that cannot exist: {error}") from None
    raise FormatError(f"names the set {name[:20]!r}, which is no R-LWE or Saber set")


def read(block: armour.Block, kind: Kind) -> Material:
    pairs = [(name.lower(), value.lower()) for name, value in _HEADER.findall(block.body)]
    headers = dict(pairs)
    if headers.get("version", VERSION) != VERSION:
        raise FormatError(f"has format version {headers['version'][:20]!r}; this litepqc reads {VERSION}")
    if sorted(name for name, _ in pairs) != ["key-id", "set", "version"]:
        raise FormatError("must have the headers Version, Set and Key-Id, once each, and no others")
    s = _named_set(headers["set"])
    if not re.fullmatch("[0-9a-f]{16}", headers["key-id"]):
        raise FormatError("has a Key-Id that is not 16 hex digits")
    if (data := text.from_hex(_HEADER.sub("", block.body))) is None:
        raise FormatError("is damaged: its body is not whole bytes of hex")
    checks = armour.noted("Key-Check", block.below)
    item = Material(kind, s, data, key_id=headers["key-id"], has_key_check=bool(checks))
    if kind is Kind.PUBLIC and key_id(data) != item.key_id:
        raise FormatError("is damaged: the key does not match its Key-Id")
    if any(check != _key_check(item) for check in checks):
        raise FormatError("is damaged: the key does not match its Key-Check")
    return item
