"""Decoding a user's DER against a schema."""

from typing import Any

from pyasn1.codec.der import decoder
from pyasn1.error import PyAsn1Error

from litepqc.host.keys.material import FormatError

_PADDING = b" \t\r\n\0"
"""What an editor or a fixed-size store leaves after the content."""


def _decode(data: bytes, schema: Any, codec: Any) -> tuple[Any, bytes]:
    try:
        value, rest = codec.decode(data, asn1Spec=schema)
    # pyasn1 lets the built-in ones out for absurd lengths and nesting.
    except (PyAsn1Error, OverflowError, MemoryError, RecursionError, ValueError, TypeError, IndexError):
        return None, b""
    return (value, rest) if value.isValue else (None, b"")


def exactly(data: bytes, schema: Any, codec: Any = decoder) -> Any:
    """The value, or None unless `data` is one of `schema` and nothing more."""
    value, rest = _decode(data, schema, codec)
    return None if rest else value


def whole_file(data: bytes, schema: Any) -> Any:
    """The value that `data` starts with, or None. More after it is an error, since that may be a second key."""
    value, rest = _decode(data, schema, decoder)
    if rest.strip(_PADDING):
        raise FormatError(
            f"has {len(rest)} extra bytes after its DER; keep only the first {len(data) - len(rest)}"
        )
    return value


def dotted(oid: Any) -> str:
    """An object identifier as text, of a bounded length."""
    return ".".join(str(arc) if arc < 1 << 128 else "?" for arc in oid[:16])
