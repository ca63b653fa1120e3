"""The public key in an X.509 certificate, in a chain of them, or in a request for one. Nothing is validated."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from pyasn1.codec.der import encoder
from pyasn1_modules import rfc2986, rfc5280

from litepqc.host.keys import asn1, der
from litepqc.host.keys.material import FormatError, Material
from litepqc.model.schemes.mlkem import MlkemSet


def read(data: bytes) -> Material | None:
    """The key in a certificate or a request, or None if `data` is neither in DER."""
    if (certificate := asn1.whole_file(data, rfc5280.Certificate())) is not None:
        return _key(certificate["tbsCertificate"])
    if (request := asn1.whole_file(data, rfc2986.CertificationRequest())) is not None:
        return der.public_key(request["certificationRequestInfo"]["subjectPKInfo"])
    return None


def read_chain(certificates: Sequence[bytes]) -> Material:
    """The key that a chain is for, and never an issuer's. An ML-KEM key cannot sign, so it is no issuer's."""
    chain = [_fields(data) for data in dict.fromkeys(certificates)]
    mlkem_keys = set()
    for fields in chain:
        with suppress(der.OtherAlgorithm):
            if isinstance((key := _key(fields)).set, MlkemSet):
                mlkem_keys.add(key)
    if len(mlkem_keys) > 1:
        raise FormatError(f"holds certificates for {len(mlkem_keys)} ML-KEM keys; keep one")
    return mlkem_keys.pop() if mlkem_keys else _key(_end_of(chain))


def _fields(data: bytes) -> Any:
    if (certificate := asn1.whole_file(data, rfc5280.Certificate())) is None:
        raise FormatError("is damaged: its body is not an X.509 certificate")
    return certificate["tbsCertificate"]


def _key(fields: Any) -> Material:
    return der.public_key(fields["subjectPublicKeyInfo"])


def _end_of(chain: Sequence[Any]) -> Any:
    """The certificate that issued none of the others, in whatever order they come."""
    issuers = [encoder.encode(fields["issuer"]) for fields in chain]
    ends = [
        fields
        for i, fields in enumerate(chain)
        if encoder.encode(fields["subject"]) not in issuers[:i] + issuers[i + 1 :]
    ]
    if len(ends) != 1:
        raise FormatError(f"holds {len(chain)} certificates that are not one chain; keep one")
    return ends[0]
