"""ML-KEM and ML-DSA keys in DER: SubjectPublicKeyInfo, alone or in a certificate, and every form of PKCS#8."""

from dataclasses import replace
from typing import Any, NamedTuple

from pyasn1.codec.der import decoder, encoder
from pyasn1.error import PyAsn1Error
from pyasn1.type import tag, univ
from pyasn1.type.namedtype import NamedType, NamedTypes, OptionalNamedType

from litepqc.host.keys.material import FormatError, Kind, Material, StandardSet
from litepqc.model.schemes.mldsa import MLDSA_SETS
from litepqc.model.schemes.mlkem import MLKEM_SETS

_SETS: dict[str, StandardSet] = {
    **{f"2.16.840.1.101.3.4.4.{i}": s for i, s in enumerate(MLKEM_SETS, 1)},
    **{f"2.16.840.1.101.3.4.3.{i}": s for i, s in enumerate(MLDSA_SETS, 17)},
}
_OIDS = {s.name: oid for oid, s in _SETS.items()}


class OtherAlgorithm(FormatError):
    """A sound key, but not of ML-KEM or ML-DSA."""


def _sequence(*fields: Any) -> Any:
    return univ.Sequence(componentType=NamedTypes(*fields))


def _tagged(base: Any, number: int) -> Any:
    return base.subtype(implicitTag=tag.Tag(tag.tagClassContext, tag.tagFormatSimple, number))


_ALGORITHM = NamedType(
    "algorithm",
    _sequence(NamedType("oid", univ.ObjectIdentifier()), OptionalNamedType("parameters", univ.Any())),
)
_PUBLIC = _sequence(_ALGORITHM, NamedType("key", univ.BitString()))
_PRIVATE = _sequence(
    NamedType("version", univ.Integer()),
    _ALGORITHM,
    NamedType("key", univ.OctetString()),
    OptionalNamedType("attributes", _tagged(univ.SetOf(componentType=univ.Any()), 0)),
    OptionalNamedType("public", _tagged(univ.BitString(), 1)),
)
_ENCRYPTED = _sequence(_ALGORITHM, NamedType("data", univ.OctetString()))
_CERTIFICATE = _sequence(
    NamedType("signed", univ.SequenceOf(componentType=univ.Any())),
    _ALGORITHM,
    NamedType("signature", univ.BitString()),
)
_FORMS = univ.Choice(
    componentType=NamedTypes(
        NamedType("seed", _tagged(univ.OctetString(), 0)),
        NamedType("expanded", univ.OctetString()),
        NamedType(
            "both",
            _sequence(NamedType("seed", univ.OctetString()), NamedType("expanded", univ.OctetString())),
        ),
    )
)


def _decode(data: bytes, schema: Any) -> Any:
    """The value, or None unless `data` is exactly one of `schema`."""
    try:
        value, rest = decoder.decode(data, asn1Spec=schema)
    # pyasn1 lets the built-in ones out for absurd lengths and nesting.
    except (PyAsn1Error, OverflowError, MemoryError, RecursionError, ValueError, TypeError, IndexError):
        return None
    return None if rest or not value.isValue else value


def _set(info: Any) -> StandardSet:
    oid = ".".join(str(arc) if arc < 1 << 128 else "?" for arc in info["algorithm"]["oid"][:16])
    if oid not in _SETS:
        raise OtherAlgorithm(f"holds a key of the algorithm {oid}, which is not ML-KEM or ML-DSA")
    return _SETS[oid]


def _public(info: Any) -> Material:
    s = _set(info)
    if len(info["key"]) % 8:
        raise FormatError("holds a public key that is not a whole number of bytes")
    return Material(Kind.PUBLIC, s, info["key"].asOctets())


def _untagged(s: StandardSet, data: bytes) -> Material | None:
    """A private key that is told by its size: the seed, the expanded key, or that and then the public key."""
    if len(data) == s.seed_bytes:
        return Material(Kind.PRIVATE, s, seed=data)
    if len(data) in (s.sk_bytes, s.sk_bytes + s.pk_bytes):
        return Material(Kind.PRIVATE, s, data[: s.sk_bytes], public=data[s.sk_bytes :])
    return None


def _private_key(s: StandardSet, content: bytes) -> Material:
    """The three standard forms, and what Bouncy Castle and the OQS provider wrote before there was a standard.

    They put an untagged key here, bare or in an OCTET STRING. Sizes go first, since a bare key may pass for DER,
    but no tagged form has the size of a bare one.
    """
    if key := _untagged(s, content):
        return key
    if (form := _decode(content, _FORMS)) is None:
        raise FormatError(f"holds an {s.name} private key that is not in the seed, expanded or combined form")
    if form.getName() == "expanded" and (key := _untagged(s, bytes(form["expanded"]))):
        return key
    holder = form["both"] if form.getName() == "both" else form
    parts = {name: bytes(part) for name, part in holder.items()}
    if not all(parts.values()):
        raise FormatError(f"holds an {s.name} private key with an empty part")
    return Material(Kind.PRIVATE, s, parts.get("expanded", b""), parts.get("seed", b""))


def _private(info: Any) -> Material:
    s = _set(info)
    if info["version"] not in (0, 1):
        raise FormatError("holds a private key in an unknown version of PKCS#8")
    key = _private_key(s, bytes(info["key"]))
    return replace(key, public=info["public"].asOctets()) if info["public"].isValue else key


class Certificate(NamedTuple):
    """Three of its fields, each in DER. A request for a certificate has no issuer."""

    issuer: bytes
    subject: bytes
    key: bytes


def certificate(data: bytes) -> Certificate | None:
    """None unless `data` is a certificate or a request for one. Nothing in it is validated."""
    if (value := _decode(data, _CERTIFICATE)) is None:
        return None
    fields = [bytes(field) for field in value["signed"]]
    for i, field in enumerate(fields):
        # No other field has the shape of a key. The issuer, the dates and the subject come before it.
        if _decode(field, _PUBLIC) is not None:
            issuer, _, subject = [b"", b"", b"", *fields[:i]][-3:]
            return Certificate(issuer, subject, field)
    return None


def read(data: bytes) -> Material | None:
    """The key in `data`, or None if that is no key in DER."""
    if (info := _decode(data, _PUBLIC)) is not None:
        return _public(info)
    if (info := _decode(data, _PRIVATE)) is not None:
        return _private(info)
    if certified := certificate(data):
        return read(certified.key)
    if _decode(data, _ENCRYPTED) is not None:
        raise FormatError("is encrypted; decrypt it first, such as with openssl pkey")
    return None


def write(key: Material) -> bytes:
    """A public key as SubjectPublicKeyInfo, or a private one as PKCS#8 with the seed alone."""
    if key.kind is Kind.PUBLIC:
        info = _PUBLIC.clone()
        info["key"] = univ.BitString.fromOctetString(key.data)
    else:
        info, form = _PRIVATE.clone(), _FORMS.clone()
        form["seed"] = key.seed
        info["version"], info["key"] = 0, encoder.encode(form)
    info["algorithm"]["oid"] = _OIDS[key.set.name]
    return bytes(encoder.encode(info))
