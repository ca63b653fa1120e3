"""ML-KEM and ML-DSA keys in DER: SubjectPublicKeyInfo, and every form of PKCS#8 that is not encrypted."""

from dataclasses import replace
from typing import Any

from pyasn1.codec.der import encoder
from pyasn1.type import tag, univ
from pyasn1.type.namedtype import NamedType, NamedTypes
from pyasn1_modules import rfc5280, rfc5958

from litepqc.host.keys import asn1
from litepqc.host.keys.material import FormatError, Kind, Material, StandardSet
from litepqc.model.schemes.mldsa import MLDSA_SETS
from litepqc.model.schemes.mlkem import MLKEM_SETS

# NIST's object identifiers: id-alg-ml-kem-512, -768 and -1024, and id-ml-dsa-44, -65 and -87.
_SETS: dict[str, StandardSet] = {
    **{f"2.16.840.1.101.3.4.4.{i}": s for i, s in enumerate(MLKEM_SETS, 1)},
    **{f"2.16.840.1.101.3.4.3.{i}": s for i, s in enumerate(MLDSA_SETS, 17)},
}
_OIDS = {s.name: oid for oid, s in _SETS.items()}


class OtherAlgorithm(FormatError):
    """A sound key, but not of ML-KEM or ML-DSA."""


# The standard content of PKCS#8's `privateKey`: the seed, the expanded key, or both.
_BOTH = NamedTypes(NamedType("seed", univ.OctetString()), NamedType("expanded", univ.OctetString()))
_SEED_TAG = tag.Tag(tag.tagClassContext, tag.tagFormatSimple, 0)
_FORMS = univ.Choice(
    componentType=NamedTypes(
        NamedType("seed", univ.OctetString().subtype(implicitTag=_SEED_TAG)),
        NamedType("expanded", univ.OctetString()),
        NamedType("both", univ.Sequence(componentType=_BOTH)),
    )
)


def _set(algorithm: Any) -> StandardSet:
    oid = asn1.dotted(algorithm["algorithm"])
    if oid not in _SETS:
        raise OtherAlgorithm(f"holds a key of the algorithm {oid}, which is not ML-KEM or ML-DSA")
    return _SETS[oid]


def public_key(info: Any) -> Material:
    """The key in a decoded SubjectPublicKeyInfo."""
    s, bits = _set(info["algorithm"]), info["subjectPublicKey"]
    if len(bits) % 8:
        raise FormatError("holds a public key that is not a whole number of bytes")
    return Material(Kind.PUBLIC, s, bits.asOctets())


def _untagged(s: StandardSet, data: bytes) -> Material | None:
    """Raw bytes, identified by their size: a seed, an expanded key, or an expanded key and then the public key."""
    if len(data) == s.seed_bytes:
        return Material(Kind.PRIVATE, s, seed=data)
    if len(data) in (s.sk_bytes, s.sk_bytes + s.pk_bytes):
        return Material(Kind.PRIVATE, s, data[: s.sk_bytes], public=data[s.sk_bytes :])
    return None


def _private_key(s: StandardSet, content: bytes) -> Material:
    """The three standard forms, and what Bouncy Castle and the OQS provider wrote before there was a standard.

    Those wrote raw bytes, bare or in an OCTET STRING. Sizes are tried before DER, since raw bytes may happen to be
    valid DER, while no standard form has the size of a bare key.
    """
    if key := _untagged(s, content):
        return key
    if (form := asn1.exactly(content, _FORMS)) is None:
        raise FormatError(f"holds an {s.name} private key that is not in the seed, expanded or combined form")
    if form.getName() == "expanded" and (key := _untagged(s, bytes(form["expanded"]))):
        return key
    holder = form["both"] if form.getName() == "both" else form
    parts = {name: bytes(part) for name, part in holder.items()}
    if not all(parts.values()):
        raise FormatError(f"holds an {s.name} private key with an empty part")
    return Material(Kind.PRIVATE, s, parts.get("expanded", b""), parts.get("seed", b""))


def _from_pkcs8(info: Any) -> Material:
    s = _set(info["privateKeyAlgorithm"])
    if info["version"] not in (0, 1):
        raise FormatError("holds a private key in an unknown version of PKCS#8")
    key = _private_key(s, bytes(info["privateKey"]))
    return replace(key, public=info["publicKey"].asOctets()) if info["publicKey"].isValue else key


def read(data: bytes) -> Material | None:
    """The key in `data`, or None if that is no key in DER."""
    if (info := asn1.whole_file(data, rfc5280.SubjectPublicKeyInfo())) is not None:
        return public_key(info)
    if (info := asn1.whole_file(data, rfc5958.OneAsymmetricKey())) is not None:
        return _from_pkcs8(info)
    return None


def write(key: Material) -> bytes:
    """A public key as SubjectPublicKeyInfo, or a private one as PKCS#8 with the seed alone."""
    if key.kind is Kind.PUBLIC:
        info = rfc5280.SubjectPublicKeyInfo()
        info["algorithm"]["algorithm"] = _OIDS[key.set.name]
        info["subjectPublicKey"] = univ.BitString.fromOctetString(key.data)
    else:
        info, form = rfc5958.OneAsymmetricKey(), _FORMS.clone()
        form["seed"] = key.seed
        info["privateKeyAlgorithm"]["algorithm"] = _OIDS[key.set.name]
        info["version"], info["privateKey"] = 0, encoder.encode(form)
    return bytes(encoder.encode(info))
