"""R-LWE files: format 2 against a second implementation of docs/keys.md, and what is left of format 1."""

import base64
import hashlib
import random
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from litepqc.host.errors import Failure
from litepqc.host.keys import formats, hpke, rlwe_files, rlwe_format1
from litepqc.host.keys.material import FormatError, Kind, Material, key_id
from litepqc.model.schemes.rlwe import CUSTOM_DEGREES, RLWE_SETS, custom
from litepqc.model.sets import SETS
from sw_tests.host.test_damaged_keys import flipped

MESSAGE = b"PAY 100 EUR TO ALICE"
DECRYPT = "decrypt --key k --in c --out -"


class Peer:
    """The format as the docs give it, with the model's R-LWE. It shares no code with `rlwe_files`."""

    def __init__(self, s):
        self.s, self.rng = s, random.Random(1)
        self.pk, self.sk = s.keygen(bytes(32))
        self.id = hashlib.sha3_256(self.pk).digest()[:8].hex()
        self.key = Material(Kind.PRIVATE, s, self.sk, key_id=self.id)

    def save_keys(self):
        Path("k").write_bytes(formats.write(self.key))
        Path("p").write_bytes(formats.write(Material(Kind.PUBLIC, self.s, self.pk, key_id=self.id)))
        return self

    def header(self, copies):
        return f"LITEPQC R-LWE FILE\nVersion: 2\nSet: {self.s.name}\nKey-Id: {self.id}\nCopies: {copies}\n\n".encode()

    def encrypted(self, block):
        return self.s.encrypt(self.pk, block, self.rng.randbytes(32))

    def assemble(self, block, ciphertexts, message=MESSAGE):
        front = self.header(len(ciphertexts)) + b"".join(ciphertexts)
        return front + ChaCha20Poly1305(hashlib.sha3_256(front + block).digest()).encrypt(
            bytes(12), message, b""
        )

    def seal(self, message=MESSAGE, copies=1):
        block = self.rng.randbytes(self.s.ring.n // 8)
        return self.assemble(block, [self.encrypted(block) for _ in range(copies)], message)

    def ciphertexts(self, file, copies):
        header, size = self.header(copies), self.s.ct_bytes
        assert file.startswith(header)
        return [file[len(header) + i * size :][:size] for i in range(copies)]

    def open(self, file, copies):
        rows = [self.s.decrypt(self.sk, ct).hex() for ct in self.ciphertexts(file, copies)]
        bits = [f"{int(row, 16):0{self.s.ring.n}b}" for row in rows]
        winners = "".join(sorted(column)[copies // 2] for column in zip(*bits, strict=True))
        block, end = (
            int(winners, 2).to_bytes(self.s.ring.n // 8),
            len(self.header(copies)) + copies * self.s.ct_bytes,
        )
        return ChaCha20Poly1305(hashlib.sha3_256(file[:end] + block).digest()).decrypt(
            bytes(12), file[end:], b""
        )

    def open_with_ours(self, file):
        sealed = rlwe_files.read(file, self.key, self.s)
        return sealed.open([self.s.decrypt(self.sk, ct) for ct in sealed.ciphertexts])

    def as_format_1(self, ct):
        return formats.write(Material(Kind.CIPHERTEXT, self.s, ct, key_id=self.id))

    def with_bits_flipped(self, ct, mask):
        """The ciphertext of the same block XOR `mask`, made with no key: add q/2 to those coefficients of c2."""
        c1, c2 = self.s.packed.decode_vector(ct, 2)
        return self.s.packed.encode(
            c1, self.s.ring.add(c2, self.s.message.decode(mask.ljust(self.s.msg_bytes, b"\0")))
        )


@pytest.fixture
def peer(litepqc):
    return Peer(SETS["rlwe512r"]).save_keys()


@pytest.mark.parametrize(
    ("name", "copies", "size"),
    [("rlwe512r", 1, 0), ("rlwe512r", 1, 700_001), ("rlwe256", 15, 1), ("rlwe512", 15, 64)],
)
def test_files_pass_both_ways(litepqc, name, copies, size):
    peer, message = Peer(SETS[name]).save_keys(), random.Random(size).randbytes(size)
    ours, warnings = litepqc("encrypt --pub p --in - --out -", stdin=message)
    assert peer.open(ours, copies) == message
    assert len(set(peer.ciphertexts(ours, copies))) == copies
    assert warnings.count("carries 15 copies") == warnings.count("\n") == (copies > 1)
    Path("c").write_bytes(peer.seal(message, copies))
    assert litepqc(DECRYPT) == (message, warnings)


def test_each_file_has_a_fresh_block(litepqc, peer):
    files = [litepqc("encrypt --pub p --in - --out -", stdin=MESSAGE)[0] for _ in range(2)]
    assert len({peer.s.decrypt(peer.sk, *peer.ciphertexts(file, 1)) for file in files}) == 2


def test_no_set_has_a_block_shorter_than_the_ciphers_key():
    assert min(*CUSTOM_DEGREES, *(s.ring.n for s in RLWE_SETS)) // 8 >= 32
    with pytest.raises(ValueError, match="N must be"):
        custom("128:7681:2")


def test_a_change_to_any_byte_is_refused(full):
    peer = Peer(SETS["rlwe256"])
    file = peer.seal()
    assert peer.open_with_ours(file) == MESSAGE
    ciphertext = range(len(peer.header(1)), len(peer.header(1)) + peer.s.ct_bytes)
    for at in range(len(file)):
        if full or at not in ciphertext or at % 37 == 0:
            for changed in (flipped(file, at), file[:at] + file[at + 1 :], file[:at]):
                with pytest.raises(FormatError):
                    peer.open_with_ours(changed)


def test_a_change_to_a_copy_that_is_outvoted_is_refused_too():
    peer = Peer(SETS["rlwe256"])
    with pytest.raises(FormatError, match="does not decrypt"):
        peer.open_with_ours(flipped(peer.seal(copies=15), 5000))


def test_adding_half_of_q_to_c2_forges_nothing(litepqc, peer):
    file = litepqc("encrypt --pub p --in - --out -", stdin=MESSAGE)[0]
    (ct,) = peer.ciphertexts(file, 1)
    Path("c").write_bytes(file.replace(ct, peer.with_bits_flipped(ct, b"\0\0\0\0\0\x08\x09\x09")))
    out, err = litepqc(DECRYPT, 1)
    assert out == b"" and "c does not decrypt" in err


def test_a_paper_sets_wrong_decryption_is_outvoted_or_else_refused(litepqc):
    peer = Peer(SETS["rlwe256"]).save_keys()
    block, tries = bytes(range(32)), (peer.encrypted(bytes(range(32))) for _ in range(2000))
    wrong = next(ct for ct in tries if peer.s.decrypt(peer.sk, ct) != block)
    right = next(ct for ct in tries if peer.s.decrypt(peer.sk, ct) == block)
    Path("c").write_bytes(peer.assemble(block, [wrong] * 7 + [right] * 8))
    assert litepqc(DECRYPT)[0] == MESSAGE
    for ciphertexts in ([wrong], [right] * 7 + [wrong] * 8):
        Path("c").write_bytes(peer.assemble(block, ciphertexts))
        out, err = litepqc(DECRYPT, 1)
        assert out == b"" and "decrypted wrongly" in err


def test_a_file_of_the_noisiest_set_opens_though_its_copies_are_wrong():
    peer, block = Peer(custom("1024:12289:5")), bytes(range(128))
    ciphertexts = [peer.encrypted(block) for _ in range(rlwe_files.MOST_COPIES)]
    assert all(peer.s.decrypt(peer.sk, ct) != block for ct in ciphertexts)
    assert peer.open_with_ours(rlwe_files.seal(peer.key, block, ciphertexts, MESSAGE)) == MESSAGE


REFUSED = {
    "is empty": lambda file: b"",
    "is cut short": lambda file: file[:1000],
    "does not decrypt": lambda file: file + b"\n",
    "has a damaged header": lambda file: file.replace(b"\n", b"\r\n"),
    "has format version 1": lambda file: file.replace(b"Version: 2", b"Version: 1"),
    "has format version 3": lambda file: file.replace(b"Version: 2", b"Version: 3\nNew: x"),
    "damaged header": lambda file: file.replace(b"Copies: 1", b"Copies: 2"),
    "was made for rlwe512, not for rlwe512r": lambda file: file.replace(b"rlwe512r", b"rlwe512"),
    "does not start with LITEPQC R-LWE FILE": lambda file: file[100:],
    "it is text": lambda file: b"Dear all,\n" * 200,
    "holds an invalid ciphertext": lambda file: file[:200] + b"\xff" * 8 + file[208:],
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_the_cause(litepqc, peer, cause):
    Path("c").write_bytes(REFUSED[cause](peer.seal()))
    out, err = litepqc(DECRYPT, 1)
    assert out == b"" and err.startswith("litepqc decrypt: c ") and cause in err


def test_the_wrong_key_is_refused_even_under_the_right_key_id(litepqc, peer):
    Path("c").write_bytes(peer.seal())
    pk, sk = peer.s.keygen(b"\1" * 32)
    for name, cause in ((key_id(pk), f"was made for the key {peer.id}"), (peer.id, "does not decrypt")):
        Path("k").write_bytes(formats.write(Material(Kind.PRIVATE, peer.s, sk, key_id=name)))
        assert cause in litepqc(DECRYPT, 1)[1]


@pytest.mark.parametrize("spell", [base64.encodebytes, lambda raw: raw.hex().encode("utf-16")])
def test_a_file_that_was_sent_as_text(litepqc, peer, spell):
    Path("c").write_bytes(spell(peer.seal()))
    assert litepqc(DECRYPT) == (MESSAGE, "")


def test_the_longest_message_comes_back_and_a_longer_one_is_refused(litepqc, monkeypatch):
    Peer(SETS["rlwe512"]).save_keys()
    monkeypatch.setattr(hpke, "LONGEST_MESSAGE", 300_000)
    litepqc("encrypt --pub p --in - --out c", stdin=bytes(300_000))
    assert litepqc(DECRYPT)[0] == bytes(300_000)
    assert "too long" in litepqc("encrypt --pub p --in - --out o", 1, stdin=bytes(300_001))[1]


def test_format_1_opens_and_is_reported_as_unauthenticated(litepqc):
    out, err = litepqc("decrypt --key rlwe512r.key --in rlwe512r.ct --out -")
    assert out == b"Format 1\n"
    assert err.startswith("warning: rlwe512r.ct is in R-LWE format 1, which is unauthenticated")


def test_a_new_key_opens_format_1_only_on_request(litepqc, peer):
    block = bytes(range(64))
    ct = peer.encrypted(block)
    Path("c").write_bytes(peer.as_format_1(ct))
    assert litepqc(DECRYPT, 1)[0] == b""
    # Whoever guesses the first byte can make it a length that fits, but cannot choose the text.
    Path("c").write_bytes(peer.as_format_1(peer.with_bits_flipped(ct, bytes([63]))))
    out, err = litepqc(DECRYPT, 1)
    assert out == b"" and "c is in R-LWE format 1" in err
    assert "unauthenticated" in litepqc(f"{DECRYPT} --allow-format-1")[1]


@pytest.mark.parametrize("block", [b"\x20" + bytes(31), b"\xff" + bytes(31), b"\x01ab" + bytes(29)])
def test_bad_padding_in_format_1_is_a_failure(block):
    with pytest.raises(Failure, match="decryption failed"):
        rlwe_format1.unpad(block)


@pytest.mark.parametrize("message", [b"", b"\0", b"zeros\0\0", b"\xff" * 31])
def test_the_padding_of_format_1_comes_off_exactly(message):
    assert rlwe_format1.unpad((bytes([len(message)]) + message).ljust(32, b"\0")) == message
