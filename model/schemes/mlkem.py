"""ML-KEM (FIPS 203)."""

from dataclasses import dataclass
from functools import reduce

from litepqc.model import ntt
from litepqc.model.formats.codings import Coding, Nearest, packed
from litepqc.model.formats.distributions import Binomial, Distribution, Uniform, binomial
from litepqc.model.hashes import Hash
from litepqc.model.rings import MLKEM, Poly
from litepqc.model.schemes.base import SEED_BYTES, Kem

_UNIFORM = Uniform("UNIFORM", MLKEM, MLKEM.bits)
_ERROR = binomial(MLKEM, 2)


def _matrix(rho: bytes, row: int, column: int) -> Poly:
    return _UNIFORM.sample(Hash.SHAKE128.stream(rho + bytes([column, row])))


def _noise(distribution: Distribution, seed: bytes, nonce: int) -> Poly:
    return distribution.sample(Hash.SHAKE256.stream(seed + bytes([nonce])))


def _dot(a: list[Poly], b: list[Poly]) -> Poly:
    return reduce(MLKEM.add, (ntt.pointwise(MLKEM, x, y) for x, y in zip(a, b, strict=True)))


@dataclass(frozen=True)
class MlkemSet(Kem):
    """`noise` has eta_1; `u` and `v` compress the two parts of a ciphertext."""

    rank: int
    noise: Binomial
    u: Coding
    v: Coding

    scheme = "mlkem"
    seed_bytes = 2 * SEED_BYTES
    secret = packed(MLKEM)
    """The coding of both keys."""
    message = Nearest("MESSAGE", MLKEM, 1)

    @property
    def codings(self) -> tuple[Coding, ...]:
        return (self.secret, self.message, self.u, self.v)

    @property
    def distributions(self) -> tuple[Distribution, ...]:
        return (_UNIFORM, self.noise, _ERROR)

    @property
    def pk_bytes(self) -> int:
        return self.rank * self.secret.size + SEED_BYTES

    @property
    def sk_bytes(self) -> int:
        return 2 * self.pk_bytes + SEED_BYTES

    @property
    def ct_bytes(self) -> int:
        return self.rank * self.u.size + self.v.size

    def keygen(self, seed: bytes) -> tuple[bytes, bytes]:
        """From d and z."""
        k = self.rank
        digest = Hash.SHA3_512.digest(seed[:32] + bytes([k]), 64)
        rho, sigma = digest[:32], digest[32:]
        noise = [ntt.forward(MLKEM, _noise(self.noise, sigma, i)) for i in range(2 * k)]
        s, e = noise[:k], noise[k:]
        t = [MLKEM.add(_dot([_matrix(rho, i, j) for j in range(k)], s), e[i]) for i in range(k)]
        pk = self.secret.encode(*t) + rho
        return pk, self.secret.encode(*s) + pk + Hash.SHA3_256.digest(pk, 32) + seed[32:]

    def encaps(self, pk: bytes, coins: bytes) -> tuple[bytes, bytes]:
        digest = Hash.SHA3_512.digest(coins + Hash.SHA3_256.digest(pk, 32), 64)
        return self._encrypt(pk, coins, digest[32:]), digest[:32]

    def decaps(self, sk: bytes, ct: bytes) -> bytes:
        u = [ntt.forward(MLKEM, a) for a in self.u.decode_vector(ct, self.rank)]
        v = self.v.decode(ct[-self.v.size :])
        w = MLKEM.sub(v, ntt.inverse(MLKEM, _dot(self.secret.decode_vector(sk, self.rank), u)))
        m = self.message.encode(w)
        digest = Hash.SHA3_512.digest(m + sk[-64:-32], 64)
        if self._encrypt(sk[-64 - self.pk_bytes : -64], m, digest[32:]) == ct:
            return digest[:32]
        return Hash.SHAKE256.digest(sk[-32:] + ct, 32)

    def _encrypt(self, pk: bytes, m: bytes, r: bytes) -> bytes:
        k = self.rank
        y = [ntt.forward(MLKEM, _noise(self.noise, r, i)) for i in range(k)]
        transposed = [[_matrix(pk[-32:], j, i) for j in range(k)] for i in range(k)]
        *u, v = (
            MLKEM.add(ntt.inverse(MLKEM, _dot(row, y)), _noise(_ERROR, r, k + i))
            for i, row in enumerate([*transposed, self.secret.decode_vector(pk, k)])
        )
        return self.u.encode(*u) + self.v.encode(MLKEM.add(v, self.message.decode(m)))


def _set(name: str, number: int, k: int, eta_1: int, d_u: int, d_v: int) -> MlkemSet:
    u, v = (Nearest(f"ROUND{bits}", MLKEM, bits) for bits in (d_u, d_v))
    return MlkemSet(name, number, MLKEM, k, binomial(MLKEM, eta_1), u, v)


MLKEM_SETS = (
    _set("mlkem512", 4, k=2, eta_1=3, d_u=10, d_v=4),
    _set("mlkem768", 5, k=3, eta_1=2, d_u=10, d_v=4),
    _set("mlkem1024", 6, k=4, eta_1=2, d_u=11, d_v=5),
)
