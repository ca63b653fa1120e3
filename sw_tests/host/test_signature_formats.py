"""Reading and writing ML-DSA's keys, certificates and signatures, against `cryptography`."""

import base64
import itertools
import textwrap
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ed25519, mldsa
from hypothesis import given
from hypothesis import strategies as st

from litepqc.host.keys import formats
from litepqc.host.keys.material import FormatError, Kind, Material, key_id
from litepqc.model.sets import SETS, SIGNATURE_SETS
from sw_tests.host import test_formats as mlkem
from sw_tests.host.test_formats import (
    DER,
    PEM,
    PKCS8,
    SAVED,
    SAVED_ARMOUR,
    SPKI,
    pem,
    seeded,
    spliced,
    splices,
    tlv,
)

PLAIN = serialization.NoEncryption()


def their_key(name, seed):
    return getattr(mldsa, f"{name.upper()}PrivateKey").from_seed_bytes(seed)


S, SEED = SIGNATURE_SETS["mldsa44"], bytes(range(32))
PK, SK = S.keygen(SEED)
THEIRS = their_key(S.name, SEED)
PUBLIC, PUBLIC_PEM = Material(Kind.PUBLIC, S, PK), THEIRS.public_key().public_bytes(PEM, SPKI)
PRIVATE, PRIVATE_PEM = Material(Kind.PRIVATE, S, seed=SEED), THEIRS.private_bytes(PEM, PKCS8, PLAIN)
SIGNATURE = THEIRS.sign(b"a message")


def pkcs8(form, version=0, more=b""):
    return tlv(
        0x30, tlv(2, bytes([version])) + bytes.fromhex("300b0609608648016503040311") + tlv(4, form) + more
    )


FORMS = {
    "seed": (pkcs8(tlv(0x80, SEED)), PRIVATE),
    "expanded": (pkcs8(tlv(4, SK)), Material(Kind.PRIVATE, S, SK)),
    "both": (pkcs8(tlv(0x30, tlv(4, SEED) + tlv(4, SK))), Material(Kind.PRIVATE, S, SK, SEED)),
    "version 2": (
        pkcs8(tlv(0x80, SEED), 1, tlv(0x81, b"\0" + PK)),
        Material(Kind.PRIVATE, S, seed=SEED, public=PK),
    ),
    "bare seed": (pkcs8(SEED), PRIVATE),
    "seed as a string": (pkcs8(tlv(4, SEED)), PRIVATE),
    "bare expanded": (pkcs8(SK), Material(Kind.PRIVATE, S, SK)),
    "OQS": (pkcs8(tlv(4, SK + PK)), Material(Kind.PRIVATE, S, SK, public=PK)),
    "bare pair": (pkcs8(SK + PK), Material(Kind.PRIVATE, S, SK, public=PK)),
}


def certificate(subject, key, issuer, signer, padding=0):
    names = [x509.Name.from_rfc4514_string(f"CN={name}") for name in (issuer, subject)]
    dates = (datetime(2020, 1, 1), datetime(2021, 1, 1))
    comment = x509.UnrecognizedExtension(x509.ObjectIdentifier("2.999"), bytes(300 + padding))
    builder = x509.CertificateBuilder(*names, key.public_key(), 1, *dates).add_extension(comment, False)
    return builder.sign(signer, None)


@pytest.mark.parametrize("s", SIGNATURE_SETS.values(), ids=SIGNATURE_SETS)
def test_we_write_and_read_what_cryptography_does(s):
    key = their_key(s.name, SEED)
    public, private = (
        Material(Kind.PUBLIC, s, key.public_key().public_bytes_raw()),
        Material(Kind.PRIVATE, s, seed=SEED),
    )
    name = key_id(public.data)
    for ours, theirs in (
        (public, key.public_key().public_bytes(PEM, SPKI)),
        (private, key.private_bytes(PEM, PKCS8, PLAIN)),
    ):
        assert formats.write(replace(ours, key_id=name)) == f"Key-Id: {name}\n".encode() + theirs
    for encoding in (PEM, DER):
        assert formats.read(key.public_key().public_bytes(encoding, SPKI), Kind.PUBLIC) == public
        assert formats.read(key.private_bytes(encoding, PKCS8, PLAIN), Kind.PRIVATE) == private
    assert formats.read(public.data, Kind.PUBLIC) == public


@pytest.mark.parametrize("form", FORMS)
def test_the_forms_of_pkcs8(form):
    der, key = FORMS[form]
    for content in (der, pem(der), der.hex().encode(), base64.encodebytes(der)):
        assert formats.read(content, Kind.PRIVATE) == key


@pytest.mark.parametrize(
    "spell", [bytes, lambda raw: raw.hex().encode(), base64.b64encode, base64.encodebytes]
)
def test_raw_keys_and_signatures(spell):
    assert formats.read(spell(PK), Kind.PUBLIC) == PUBLIC
    assert formats.read(spell(SK), Kind.PRIVATE) == Material(Kind.PRIVATE, S, SK)
    assert formats.read(spell(SEED), Kind.PRIVATE, S) == PRIVATE
    assert formats.read_signature(spell(SIGNATURE), S) == SIGNATURE


@pytest.mark.parametrize("edge", [b" ", b"\n", b"a\0", b"\xef\xbb\xbf", b"\xff\xfe"])
def test_raw_bytes_are_never_trimmed(edge):
    seed, signature = (edge + raw[len(edge) : -len(edge)] + edge for raw in (SK[32:64], SIGNATURE))
    assert formats.read(seed, Kind.PRIVATE, S).seed == seed
    assert formats.read_signature(signature, S) == signature


@pytest.mark.parametrize("how", SAVED | SAVED_ARMOUR)
def test_how_text_was_saved_makes_no_difference(how):
    save = (SAVED | SAVED_ARMOUR)[how]
    assert formats.read(save(PUBLIC_PEM.decode()), Kind.PUBLIC) == PUBLIC
    if how in SAVED:
        assert formats.read(save(PRIVATE_PEM.decode()), Kind.PRIVATE) == PRIVATE
        for spelt in (SIGNATURE.hex().upper(), base64.b64encode(SIGNATURE).decode()):
            assert formats.read_signature(save(textwrap.fill(spelt, 61) + "\n"), S) == SIGNATURE


def test_a_chain_gives_the_key_at_its_end_and_never_an_issuers():
    root_key, middle_key = their_key("mldsa65", bytes(32)), their_key("mldsa44", bytes(32))
    root, middle, ours, stranger, other_algorithm, for_mlkem = (
        certificate(*fields).public_bytes(PEM)
        for fields in (
            ("root", root_key, "root", root_key),
            ("middle", middle_key, "root", root_key),
            ("signer", THEIRS, "middle", middle_key),
            ("stranger", root_key, "middle", middle_key),
            ("signer", ed25519.Ed25519PrivateKey.from_private_bytes(SEED), "middle", middle_key),
            ("reader", mlkem.THEIRS, "middle", middle_key),
        )
    )
    for chain in (*itertools.permutations([ours, middle, root]), [ours], [ours, ours], [PRIVATE_PEM, ours]):
        assert formats.read(b"".join(chain), Kind.PUBLIC) == PUBLIC
    assert formats.read(middle + for_mlkem + root, Kind.PUBLIC) == mlkem.PUBLIC
    for chain, cause in (
        (middle + other_algorithm, "1.3.101.112, which is not ML-KEM or ML-DSA"),
        (ours + stranger + middle, "3 certificates that are not one chain"),
        (ours + root, "2 certificates that are not one chain"),
        (ours[:99] + b"!" + ours[100:] + middle, "is damaged"),
    ):
        with pytest.raises(FormatError, match=cause):
            formats.read(chain, Kind.PUBLIC)


def test_a_request_gives_its_key_in_pem_and_in_der():
    builder = x509.CertificateSigningRequestBuilder().subject_name(x509.Name.from_rfc4514_string("CN=signer"))
    request = builder.sign(THEIRS, None)
    der = request.public_bytes(DER)
    for content in (der, request.public_bytes(PEM), pem(der, "NEW CERTIFICATE REQUEST")):
        assert formats.read(content, Kind.PUBLIC) == PUBLIC
        with pytest.raises(FormatError, match="not a private key"):
            formats.read(content, Kind.PRIVATE)


def test_a_certificate_of_just_the_size_of_a_raw_key():
    signer, size = ed25519.Ed25519PrivateKey.from_private_bytes(SEED), SIGNATURE_SETS["mldsa65"].pk_bytes
    short = certificate("signer", THEIRS, "root", signer).public_bytes(DER)
    exact = certificate("signer", THEIRS, "root", signer, size - len(short)).public_bytes(DER)
    assert len(exact) == size
    assert formats.read(exact, Kind.PUBLIC) == PUBLIC


REFUSED = [
    (SEED, Kind.PRIVATE, None, "size of an ML-DSA seed, which does not tell its set"),
    (SEED, Kind.PRIVATE, SETS["mlkem768"], "size of an ML-DSA seed, so it is no key for mlkem768"),
    (mlkem.SEED, Kind.PRIVATE, S, "size of an ML-KEM seed, so it is no key for mldsa44"),
    (PRIVATE_PEM, Kind.PRIVATE, SIGNATURE_SETS["mldsa65"], "for mldsa44, not for mldsa65"),
    (PK, Kind.PRIVATE, None, "size of an mldsa44 public key"),
    (SIGNATURE, Kind.PUBLIC, None, "size of an mldsa44 signature"),
    (PK + b"\n", Kind.PUBLIC, None, r"its 1313 bytes .* ML-DSA's \(1312, 1952, 2592\)"),
    (pkcs8(tlv(0x80, mlkem.SEED)), Kind.PRIVATE, None, "seed of 64 bytes; mldsa44 takes 32"),
    (pkcs8(tlv(4, SK[1:])), Kind.PRIVATE, None, "2559 bytes"),
    (
        THEIRS.private_bytes(PEM, PKCS8, serialization.BestAvailableEncryption(b"x")),
        Kind.PRIVATE,
        None,
        "encrypted",
    ),
]


@pytest.mark.parametrize(("data", "kind", "expected", "cause"), REFUSED, ids=[case[-1] for case in REFUSED])
def test_a_refused_key_names_the_cause(data, kind, expected, cause):
    with pytest.raises(FormatError, match=cause):
        formats.read(data, kind, expected)


NO_SIGNATURES = {
    "is empty": b"",
    "holds 2419 bytes, but an mldsa44 signature has 2420": SIGNATURE[1:],
    "holds 2421 bytes": SIGNATURE + b"\n",
    "size of an mldsa65 signature, but the key is for mldsa44": their_key("mldsa65", SEED).sign(b""),
    "is labelled PUBLIC KEY": PUBLIC_PEM,
    "it is text": b"Dear all,\n" * 242,
}


@pytest.mark.parametrize("cause", NO_SIGNATURES)
def test_a_refused_signature_names_the_cause(cause):
    with pytest.raises(FormatError, match=cause):
        formats.read_signature(NO_SIGNATURES[cause], S)


FILES = [PUBLIC_PEM, PRIVATE_PEM, FORMS["both"][0], FORMS["version 2"][0], base64.encodebytes(SIGNATURE)]


@seeded
@given(st.builds(spliced, st.sampled_from(FILES), splices) | st.binary(), st.sampled_from(Kind))
def test_any_bytes_give_a_sound_item_or_a_format_error(data, kind):
    with suppress(FormatError):
        item = formats.read(data, kind)
        assert item.kind is kind
        assert len(item.data) == kind.size(item.set) or len(item.seed) == item.set.seed_bytes
    with suppress(FormatError):
        assert len(formats.read_signature(data, S)) == S.sig_bytes
