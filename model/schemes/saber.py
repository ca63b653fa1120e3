"""Saber, round 3.

Values modulo p = 2^10 are held as the top bits of residues modulo q = 2^13. The scheme's rounding constants ride
in the codings: 4 for a vector, 4 * 8 for the ciphertext's last part, and 260 * 8 for the message.
"""

from dataclasses import dataclass
from functools import reduce

from litepqc.model.formats.codings import Coding, Truncated, small
from litepqc.model.formats.distributions import Binomial, Distribution, Uniform, binomial
from litepqc.model.hashes import Hash
from litepqc.model.rings import SABER, Poly
from litepqc.model.schemes.base import SEED_BYTES, Kem

_UNIFORM = Uniform("UNIFORM", SABER, SABER.bits)


def _h(data: bytes) -> bytes:
    return Hash.SHA3_256.digest(data, 32)


def _draw(distribution: Distribution, seed: bytes, count: int) -> list[Poly]:
    stream = Hash.SHAKE128.stream(seed)
    return [distribution.sample(stream) for _ in range(count)]


def _dot(a: list[Poly], b: list[Poly]) -> Poly:
    return reduce(SABER.add, (SABER.mul(x, y) for x, y in zip(a, b, strict=True)))


@dataclass(frozen=True)
class SaberSet(Kem):
    """`secret` codes the secret key; `u` rounds vectors, and `v` the last part of a ciphertext."""

    rank: int
    noise: Binomial
    secret: Coding
    v: Coding

    scheme = "saber"
    seed_bytes = 3 * SEED_BYTES
    u = Truncated("ROUND10", SABER, 10, offset=4)
    message = Truncated("MESSAGE", SABER, 1, offset=260 * 8)

    @property
    def codings(self) -> tuple[Coding, ...]:
        return (self.u, self.message, self.secret, self.v)

    @property
    def distributions(self) -> tuple[Distribution, ...]:
        return (_UNIFORM, self.noise)

    @property
    def pk_bytes(self) -> int:
        return self.rank * self.u.size + SEED_BYTES

    @property
    def sk_bytes(self) -> int:
        return self.rank * self.secret.size + self.pk_bytes + 2 * SEED_BYTES

    @property
    def ct_bytes(self) -> int:
        return self.rank * self.u.size + self.v.size

    def keygen(self, seed: bytes) -> tuple[bytes, bytes]:
        """From x, y and z."""
        k = self.rank
        rho = Hash.SHAKE128.digest(seed[:32], 32)
        matrix, s = _draw(_UNIFORM, rho, k * k), _draw(self.noise, seed[32:64], k)
        pk = self.u.encode(*(_dot(matrix[j::k], s) for j in range(k))) + rho
        return pk, self.secret.encode(*s) + pk + _h(pk) + seed[64:]

    def encaps(self, pk: bytes, coins: bytes) -> tuple[bytes, bytes]:
        m = _h(coins)
        digest = Hash.SHA3_512.digest(m + _h(pk), 64)
        ct = self._encrypt(pk, m, digest[32:])
        return ct, _h(digest[:32] + _h(ct))

    def decaps(self, sk: bytes, ct: bytes) -> bytes:
        b, s = self.u.decode_vector(ct, self.rank), self.secret.decode_vector(sk, self.rank)
        m = self.message.encode(SABER.sub(_dot(b, s), self.v.decode(ct[-self.v.size :])))
        digest = Hash.SHA3_512.digest(m + sk[-64:-32], 64)
        accepted = self._encrypt(sk[-64 - self.pk_bytes : -64], m, digest[32:]) == ct
        return _h((digest[:32] if accepted else sk[-32:]) + _h(ct))

    def _encrypt(self, pk: bytes, m: bytes, r: bytes) -> bytes:
        k = self.rank
        matrix, s = _draw(_UNIFORM, pk[-32:], k * k), _draw(self.noise, r, k)
        b = [_dot(matrix[i * k : (i + 1) * k], s) for i in range(k)]
        v = SABER.add(_dot(self.u.decode_vector(pk, k), s), self.message.decode(m))
        return self.u.encode(*b) + self.v.encode(v)


def _set(name: str, number: int, rank: int, mu: int, t: int) -> SaberSet:
    v = Truncated(f"ROUND{t}", SABER, t, offset=4 * 8, centred=True)
    return SaberSet(name, number, SABER, rank, binomial(SABER, mu // 2), small(SABER, mu // 2), v)


SABER_SETS = (
    _set("lightsaber", 7, rank=2, mu=10, t=3),
    _set("saber", 8, rank=3, mu=8, t=4),
    _set("firesaber", 9, rank=4, mu=6, t=6),
)
