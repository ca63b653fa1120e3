"""The known answers of the firmware's self-test, computed by the model. `selftest.c` makes the same calls."""

from collections.abc import Iterable
from dataclasses import replace

from litepqc.gateware.config import Config
from litepqc.model.formats.codings import words
from litepqc.model.hashes import Hash
from litepqc.model.rings import Ring
from litepqc.model.schemes.base import ParameterSet
from litepqc.soc.codegen.tables import array, rings, struct

_PATTERN = bytes(range(96))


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


def _round_trip(s: ParameterSet, insecure_lfsr: bool) -> bytes:
    """The ciphertext, what it decrypts to, and for a KEM the secret when its first bit is wrong."""
    if insecure_lfsr:
        s = replace(s, insecure_lfsr=True)  # type: ignore[call-arg]
    pk, sk = s.keygen(_PATTERN[: s.seed_bytes])
    ct, sent = s.seal(pk, _PATTERN[: s.msg_bytes], _PATTERN[-32:])
    if not s.is_kem:
        return ct + s.open(sk, ct)
    return ct + sent + s.open(sk, ct) + s.open(sk, bytes([ct[0] ^ 1]) + ct[1:])


def _sets(config: Config | None) -> Iterable[str]:
    """An answer for every accelerated set, of which the compiler keeps those that the build's options test."""
    accelerated = config.accelerated if config else []
    entries = []
    for s in accelerated:
        later = sum(1 << other.id for other in accelerated if other.scheme == s.scheme and other.id > s.id)
        tested = f"IS_TESTED({s.id}, {later:#x})"
        checksum = _checksum(_round_trip(s, bool(config and config.insecure_lfsr)))
        fields = {"set": f"{tested} ? {s.id} : 0", "checksum": checksum}
        if s.is_kem:
            _, sk = s.keygen(_PATTERN[: s.seed_bytes])
            yield array(f"static const _Alignas(4) uint8_t {s.name}_sk[]", sk)
            fields["sk"] = f"{tested} ? {s.name}_sk : NULL"
        entries.append(struct(**fields))
    yield array("static const set_answer set_answers[]", entries or [struct(set=0)])


def answers(config: Config | None) -> Iterable[str]:
    yield array("static const _Alignas(4) uint8_t pattern[]", _PATTERN)
    yield array(
        "static const uint32_t hash_answers[]", (_checksum(h.digest(_PATTERN[:71], 64)) for h in Hash)
    )
    yield array("static const uint32_t ring_answers[]", (_checksum(_square(ring)) for ring in rings(config)))
    yield from _sets(config)
