"""Reading and writing keys and ciphertexts."""

import base64
import codecs
import hashlib
import textwrap
from contextlib import suppress
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ed25519, mlkem
from cryptography.hazmat.primitives.serialization import pkcs12
from hypothesis import given, settings
from hypothesis import strategies as st
from kyber_py.ml_kem import ML_KEM_768

from litepqc.host.keys import formats, own_format
from litepqc.host.keys.material import FormatError, Kind, Material, key_id
from litepqc.model.schemes.mlkem import MlkemSet
from litepqc.model.sets import SETS

PEM, DER = serialization.Encoding.PEM, serialization.Encoding.DER
PKCS8, SPKI = serialization.PrivateFormat.PKCS8, serialization.PublicFormat.SubjectPublicKeyInfo

S, SEED = SETS["mlkem768"], bytes(range(64))
PK, SK = ML_KEM_768.key_derive(SEED)
THEIRS = mlkem.MLKEM768PrivateKey.from_seed_bytes(SEED)
PUBLIC_PEM = THEIRS.public_key().public_bytes(PEM, SPKI)
PRIVATE_PEM = THEIRS.private_bytes(PEM, PKCS8, serialization.NoEncryption())
PUBLIC, PRIVATE = Material(Kind.PUBLIC, S, PK), Material(Kind.PRIVATE, S, seed=SEED)
OURS = Material(Kind.PUBLIC, SETS["rlwe256"], PK[:448], key_id=key_id(PK[:448]))
OURS_FILE = formats.write(OURS)

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)


def tlv(tag, content):
    size = len(content)
    return bytes([tag, size] if size < 128 else [tag, 0x82, size >> 8, size & 255]) + content


def pkcs8(form, version=0, more=b""):
    algorithm = bytes.fromhex("300b0609608648016503040402")
    return tlv(0x30, tlv(2, bytes([version])) + algorithm + tlv(4, form) + more)


ATTRIBUTES = tlv(0xA0, tlv(0x30, bytes.fromhex("0603551d0f") + tlv(0x31, bytes.fromhex("03020520"))))
"""A key usage, as Windows puts one into PKCS#8."""


def pem(der, label="PRIVATE KEY"):
    return f"-----BEGIN {label}-----\n{base64.encodebytes(der).decode()}-----END {label}-----\n".encode()


def test_we_write_what_cryptography_writes_below_a_key_id():
    line = f"Key-Id: {hashlib.sha3_256(PK).hexdigest()[:16]}\n".encode()
    assert formats.write(Material(Kind.PUBLIC, S, PK, key_id=key_id(PK))) == line + PUBLIC_PEM
    assert formats.write(Material(Kind.PRIVATE, S, SK, SEED, key_id(PK))) == line + PRIVATE_PEM


@pytest.mark.parametrize("wrap", [bytes, pem, lambda der: der.hex().encode(), base64.encodebytes])
@pytest.mark.parametrize(
    ("der", "data", "seed"),
    [
        (pkcs8(tlv(0x80, SEED)), b"", SEED),
        (pkcs8(tlv(4, SK)), SK, b""),
        (pkcs8(tlv(0x30, tlv(4, SEED) + tlv(4, SK))), SK, SEED),
        (pkcs8(tlv(0x80, SEED), 1, ATTRIBUTES), b"", SEED),
        (pkcs8(b"\x80\x3e" + SEED[2:]), b"", b"\x80\x3e" + SEED[2:]),
    ],
    ids=["seed", "expanded", "combined", "version 2", "a bare seed that is also DER"],
)
def test_the_forms_of_pkcs8(wrap, der, data, seed):
    assert formats.read(wrap(der), Kind.PRIVATE) == Material(Kind.PRIVATE, S, data, seed)


def test_the_one_ml_kem_key_in_a_chain_of_certificates():
    leaf = (Path(__file__).parent / "samples/mlkem768/cert.der").read_bytes()
    issuer = pem(
        leaf.replace(bytes.fromhex("608648016503040402"), bytes.fromhex("608648016503040314")), "CERTIFICATE"
    )
    ours, other = (pem(der, "CERTIFICATE") for der in (leaf, leaf.replace(PK[-32:], bytes(32))))
    for chain in (ours + issuer, issuer + ours, PRIVATE_PEM + ours):
        assert formats.read(chain, Kind.PUBLIC) == PUBLIC
    for chain, cause in ((issuer, "3.20, which is not ML-KEM"), (ours + other, "for 2 ML-KEM keys")):
        with pytest.raises(FormatError, match=cause):
            formats.read(chain, Kind.PUBLIC)


@pytest.mark.parametrize(
    ("der", "key"),
    [(pkcs8(tlv(0x80, SEED)), PRIVATE), (THEIRS.public_key().public_bytes(DER, SPKI), PUBLIC)],
    ids=["private", "public"],
)
def test_bytes_after_der_are_skipped_if_blank_and_named_if_not(der, key):
    for blank in (b"\n", b"\r\n", bytes(100)):
        assert formats.read(der + blank, key.kind) == key
    for extra in (b"more", der):
        with pytest.raises(FormatError, match=f"has {len(extra)} extra bytes .* the first {len(der)}$"):
            formats.read(der + extra, key.kind)


@pytest.mark.parametrize("kind", [Kind.PRIVATE, Kind.PUBLIC])
def test_pkcs12_is_named_with_the_way_to_convert_it(kind):
    key = ed25519.Ed25519PrivateKey.from_private_bytes(bytes(32))
    bundle = pkcs12.serialize_key_and_certificates(b"id", key, None, None, serialization.NoEncryption())
    content = bundle[2 + (bundle[1] & 0x7F) :]
    for data in (bundle, b"\x30\x80" + content + bytes(2)):  # The second has BER's indefinite length.
        with pytest.raises(FormatError, match=r"is PKCS#12; .*openssl pkcs12 -in"):
            formats.read(data, kind)


def test_bare_keys():
    assert formats.read(PK, Kind.PUBLIC) == PUBLIC
    assert formats.read(THEIRS.public_key().public_bytes(DER, SPKI), Kind.PUBLIC) == PUBLIC
    assert formats.read(SK, Kind.PRIVATE) == Material(Kind.PRIVATE, S, SK)
    assert (
        formats.read(SEED, Kind.PRIVATE, S) == formats.read(SEED.hex().encode(), Kind.PRIVATE, S) == PRIVATE
    )


@pytest.mark.parametrize("edge", [b" ", b"\n", b"\0", b"0", codecs.BOM_UTF8, codecs.BOM_UTF16_LE])
def test_raw_bytes_are_never_trimmed(edge):
    raw = edge + PK[len(edge) : -len(edge)] + edge
    assert formats.read(raw, Kind.PUBLIC).data == raw


def rewrap(text, width):
    lines = text.splitlines()
    body = "".join(line for line in lines if "-" not in line and ":" not in line)
    end = next(i for i, line in enumerate(lines) if "END" in line and "-" in line)
    head = [line for line in lines[:end] if "-" in line or ":" in line]
    return "\n".join([*head, *textwrap.wrap(body, width), *lines[end:]])


SAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "indented": lambda text: textwrap.indent(text, " \t").encode(),
    "on one line": lambda text: text.replace("\n", " ").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").replace("\n", "\xa0\n").encode(),
    "blank lines": lambda text: text.replace("\n", "\n\n").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}
SAVED_ARMOUR = {
    "text around": lambda text: f"Set: mine\nclé: 00\n{text}Regards".encode("latin-1"),
    "narrow": lambda text: rewrap(text, 7).encode(),
    "wide": lambda text: rewrap(text, 9999).encode(),
    "with the private key": lambda text: PRIVATE_PEM + text.encode(),
}


@pytest.mark.parametrize("how", SAVED | SAVED_ARMOUR)
def test_how_text_was_saved_makes_no_difference(how):
    save = (SAVED | SAVED_ARMOUR)[how]
    assert formats.read(save(PUBLIC_PEM.decode()), Kind.PUBLIC) == PUBLIC
    assert formats.read(save(OURS_FILE.decode()), Kind.PUBLIC) == OURS
    if how in SAVED:
        assert formats.read(save(textwrap.fill(PK.hex().upper(), 61) + "\n"), Kind.PUBLIC) == PUBLIC


def test_our_format_ignores_case():
    assert (
        formats.read(OURS_FILE.upper(), Kind.PUBLIC) == formats.read(OURS_FILE.lower(), Kind.PUBLIC) == OURS
    )


OTHER_ALGORITHM = ed25519.Ed25519PrivateKey.from_private_bytes(bytes(32)).public_key().public_bytes(PEM, SPKI)
REFUSED = [
    (b" \r\n", Kind.PUBLIC, "is empty"),
    (PRIVATE_PEM, Kind.PUBLIC, "holds a private key, not a public key"),
    (pkcs8(tlv(0x80, SEED)), Kind.PUBLIC, "holds a private key, not a public key"),
    (PK, Kind.PRIVATE, "size of an mlkem768 public key"),
    (OURS_FILE, Kind.CIPHERTEXT, "holds a public key, not a ciphertext"),
    (pem(b"x", "CERTIFICATE"), Kind.PRIVATE, "holds a CERTIFICATE"),
    (PUBLIC_PEM.replace(b"-----", "\u2014\u2013".encode()), Kind.PUBLIC, "five plain hyphens"),
    (PUBLIC_PEM.replace(b" ", b"\xa0"), Kind.PUBLIC, "plain spaces"),
    (base64.b64encode(PK[:-3]), Kind.PUBLIC, "as base64 it is not a public key"),
    (OTHER_ALGORITHM, Kind.PUBLIC, "1.3.101.112, which is not ML-KEM"),
    (PUBLIC_PEM * 2, Kind.PUBLIC, "holds 2 public keys"),
    (PUBLIC_PEM[:-40], Kind.PUBLIC, "cut short"),
    (PUBLIC_PEM[40:], Kind.PUBLIC, "lost its BEGIN line"),
    (PUBLIC_PEM[:99] + b"!" + PUBLIC_PEM[100:], Kind.PUBLIC, "not base64"),
    (PUBLIC_PEM.upper(), Kind.PUBLIC, "is damaged"),
    (PK[:-1], Kind.PUBLIC, "its 1183 bytes"),
    (PK.hex()[1:].encode(), Kind.PUBLIC, "odd number"),
    (b"g" + PK.hex()[:1183].encode(), Kind.PUBLIC, "is not all hex"),
    (SEED, Kind.PRIVATE, "--set"),
    (pkcs8(tlv(0x80, SEED[1:])), Kind.PRIVATE, "seed of 63 bytes"),
    (pkcs8(tlv(4, SK[1:])), Kind.PRIVATE, "2399 bytes"),
    (pkcs8(tlv(0x30, tlv(4, b"") + tlv(4, SK))), Kind.PRIVATE, "empty part"),
    (pkcs8(SEED[1:]), Kind.PRIVATE, "not in the seed, expanded or combined form"),
    (
        THEIRS.private_bytes(PEM, PKCS8, serialization.BestAvailableEncryption(b"x")),
        Kind.PRIVATE,
        "encrypted",
    ),
    (OURS_FILE.replace(b"Version: 1", b"Version: 2\nNew: x"), Kind.PUBLIC, "format version '2'"),
    (OURS_FILE.replace(b"Version: 1", b""), Kind.PUBLIC, "must have the headers"),
    (OURS_FILE.replace(b"rlwe256", b"rlwe1024"), Kind.PUBLIC, "names the set 'rlwe1024'"),
    (OURS_FILE.replace(b"rlwe256", b"rlwe512"), Kind.PUBLIC, "rlwe512 takes 928"),
    (OURS_FILE.replace(PK[:8].hex().encode(), b"00" * 8), Kind.PUBLIC, "does not match its Key-Id"),
]


@pytest.mark.parametrize(("data", "kind", "cause"), REFUSED, ids=[cause for _, _, cause in REFUSED])
def test_a_refusal_names_the_cause(data, kind, cause):
    with pytest.raises(FormatError, match=cause):
        formats.read(data, kind)


@st.composite
def materials(draw):
    s, kind, rng = (
        draw(st.sampled_from(list(SETS.values()))),
        draw(st.sampled_from(Kind)),
        draw(st.integers()),
    )
    data = hashlib.shake_128(str(rng).encode()).digest(kind.size(s))
    if not isinstance(s, MlkemSet):
        return Material(kind, s, data, key_id=key_id(data))
    if kind is Kind.PRIVATE:
        return Material(kind, s, seed=data[:64], key_id=key_id(data))
    return Material(kind, s, data, key_id=key_id(data) if kind is Kind.PUBLIC else "")


@seeded
@given(materials(), st.sampled_from(list(SETS.values())))
def test_what_is_written_is_read_back_and_only_for_its_set(item, expected):
    assert formats.read(formats.write(item), item.kind) == item
    if expected != item.set:
        with pytest.raises(FormatError, match=f"for {item.set.name}, not for {expected.name}"):
            formats.read(formats.write(item), item.kind, expected)


FILES = [PUBLIC_PEM, PRIVATE_PEM, OURS_FILE, THEIRS.public_key().public_bytes(DER, SPKI)]
FILES += [pkcs8(tlv(0x80, SEED), 1, ATTRIBUTES), pkcs8(tlv(0x30, tlv(4, SEED) + tlv(4, SK)))]
splices = st.lists(st.tuples(st.integers(0, 100), st.integers(0, 3), st.binary(max_size=9)), max_size=3)


def spliced(data, edits):
    for at, dropped, added in edits:
        data = data[:at] + added + data[at + dropped :]
    return data


@settings(seeded, max_examples=1000)
@given(st.builds(spliced, st.sampled_from(FILES), splices) | st.binary(), st.sampled_from(Kind))
def test_any_bytes_give_a_sound_item_or_a_format_error(data, kind):
    with suppress(FormatError):
        item = formats.read(data, kind)
        assert item.kind is kind
        assert len(item.data) == kind.size(item.set) or len(item.seed) == 64


@seeded
@given(
    st.integers(0, len(OURS_FILE)), st.integers(0, 3), st.binary(max_size=3) | st.sampled_from([b"0", b"ff"])
)
def test_damage_to_one_of_our_public_keys_is_never_misread(at, dropped, added):
    with suppress(FormatError):
        assert formats.read(spliced(OURS_FILE, [(at, dropped, added)]), Kind.PUBLIC) == OURS


def test_a_reader_that_ignores_the_key_id_is_caught(monkeypatch):
    monkeypatch.setattr(own_format, "key_id", lambda data: OURS.key_id)
    monkeypatch.setattr(own_format, "_key_check", lambda key: OURS_FILE.split()[-1].decode())
    with pytest.raises(AssertionError):
        test_damage_to_one_of_our_public_keys_is_never_misread()
