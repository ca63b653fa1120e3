"""The known answers of the firmware's self-test, computed by the model. `selftest.c` makes the same calls."""

from collections.abc import Iterable
from dataclasses import replace

from litepqc.model.formats.codings import words
from litepqc.model.hashes import Hash
from litepqc.model.rings import Ring
from litepqc.model.schemes.base import SEED_BYTES, ParameterSet
from litepqc.soc.software.codegen import cpu
from litepqc.soc.software.codegen.c import array, mask, struct
from litepqc.soc.software.codegen.contents import Contents

_HASHED_BYTES = 71


def fnv1a(data: bytes) -> int:
    """The checksum that firmware takes of a result."""
    value = 0x811C9DC5
    for byte in data:
        value = (value ^ byte) * 0x01000193 % (1 << 32)
    return value


def _checksum(data: bytes) -> str:
    return f"{fnv1a(data):#x}u"


def _square(ring: Ring) -> bytes:
    a = [(i ^ i >> 3) & 3 for i in range(ring.n)]
    return words(ring).encode(ring.add(ring.mul(a, a), a))


def _round_trip(s: ParameterSet, pk: bytes, sk: bytes, pattern: bytes) -> bytes:
    """The ciphertext, what it decrypts to, and for a KEM the secret when its first bit is wrong."""
    ct, sent = s.seal(pk, pattern[: s.msg_bytes], pattern[-SEED_BYTES:])
    if not s.is_kem:
        return ct + s.open(sk, ct)
    return ct + sent + s.open(sk, ct) + s.open(sk, bytes([ct[0] ^ 1]) + ct[1:])


def _sets(contents: Contents, pattern: bytes) -> Iterable[str]:
    """An answer for every accelerated set, of which the compiler keeps those that the build's options test."""
    entries = []
    for s in contents.accelerated:
        later = [other.id for other in contents.accelerated if other.scheme == s.scheme and other.id > s.id]
        tested = f"IS_TESTED({s.id}, {mask(later)})"
        if contents.hw and contents.hw.insecure_lfsr:
            s = replace(s, insecure_lfsr=True)  # type: ignore[call-arg]
        pk, sk = s.keygen(pattern[: s.seed_bytes])
        fields: dict[str, object] = {
            "set": f"{tested} ? {s.id} : 0",
            "checksum": _checksum(_round_trip(s, pk, sk, pattern)),
        }
        if s.is_kem:
            yield array(f"static const _Alignas(4) uint8_t {s.symbol.lower()}_sk[]", sk)
            fields |= {"sk": f"{tested} ? {s.symbol.lower()}_sk : NULL", "pk_at": sk.index(pk)}
        entries.append(struct(**fields))
    yield array("static const set_answer set_answers[]", entries or [struct(set=0)])


def _signatures(contents: Contents, pattern: bytes) -> Iterable[str]:
    """The smallest signer's signature, which depends on both of its keys. Its message takes two attempts."""
    if contents.signature_sets:
        yield f"#define WIDE_RING_ANSWER {_checksum(_square(contents.signature_sets[0].ring))}"
    for s in contents.signers[:1]:
        pk, sk = s.keygen(pattern[: s.seed_bytes])
        tries = (s.sign_mu(sk, s.mu(s.tr(pk), pattern[:i]), pattern[-SEED_BYTES:]) for i in range(1, 64))
        length, signed = next((i, signed) for i, signed in enumerate(tries, 1) if signed.attempts == 2)
        yield f"#define SIGNER PQC_{s.symbol}"
        yield f"#define SIGNED_BYTES {length}"
        yield f"#define SIGNATURE_ANSWER {_checksum(signed.signature)}"


def answers(contents: Contents) -> Iterable[str]:
    pattern = bytes(i % 256 for i in range(max(max(s.seed_bytes, s.msg_bytes) for s in contents.sets)))
    yield array("static const _Alignas(4) uint8_t pattern[]", pattern)
    yield f"#define HASHED_BYTES {_HASHED_BYTES}"
    digests = (h.digest(pattern[:_HASHED_BYTES], 64) for h in Hash)
    yield array("static const uint32_t hash_answers[]", map(_checksum, digests))
    yield array("static const uint32_t ring_answers[]", (_checksum(_square(ring)) for ring in contents.rings))
    yield array("static const uint8_t cpu_rings[]", map(contents.rings.index, cpu.tested_rings(contents)))
    yield from _sets(contents, pattern)
    yield from _signatures(contents, pattern)
