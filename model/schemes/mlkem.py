"""ML-KEM (FIPS 203): the reference for the firmware. It does not check its inputs."""

from functools import reduce

from litepqc.model import ntt
from litepqc.model.formats.codings import Coding, layout
from litepqc.model.formats.distributions import Distribution, sample
from litepqc.model.hashes import Hash
from litepqc.model.rings import MLKEM, Poly
from litepqc.model.sets import MlkemSet


def _matrix(rho: bytes, row: int, column: int) -> Poly:
    return sample(MLKEM, Distribution.UNIFORM, Hash.SHAKE128.stream(rho + bytes([column, row])))


def _noise(distribution: Distribution, seed: bytes, nonce: int) -> Poly:
    return sample(MLKEM, distribution, Hash.SHAKE256.stream(seed + bytes([nonce])))


def _dot(a: list[Poly], b: list[Poly]) -> Poly:
    return reduce(MLKEM.add, (ntt.pointwise(MLKEM, x, y) for x, y in zip(a, b, strict=True)))


def _encode(coding: Coding, vector: list[Poly]) -> bytes:
    return b"".join(layout(MLKEM, coding).encode(a) for a in vector)


def _decode(coding: Coding, data: bytes, count: int) -> list[Poly]:
    form = layout(MLKEM, coding)
    return [form.decode(data[i * form.size : (i + 1) * form.size]) for i in range(count)]


def _encrypt(s: MlkemSet, pk: bytes, m: bytes, r: bytes) -> bytes:
    k = s.rank
    y = [ntt.forward(MLKEM, _noise(s.noise, r, i)) for i in range(k)]
    rows = [[_matrix(pk[-32:], j, i) for j in range(k)] for i in range(k)] + [_decode(Coding.PACKED, pk, k)]
    *u, v = (
        MLKEM.add(ntt.inverse(MLKEM, _dot(row, y)), _noise(Distribution.BINOMIAL2, r, k + i))
        for i, row in enumerate(rows)
    )
    return _encode(s.u, u) + _encode(s.v, [MLKEM.add(v, *_decode(Coding.MESSAGE, m, 1))])


def keygen(s: MlkemSet, seed: bytes) -> tuple[bytes, bytes]:
    """The public and the secret key, from d and z."""
    k = s.rank
    digest = Hash.SHA3_512.digest(seed[:32] + bytes([k]), 64)
    rho, sigma = digest[:32], digest[32:]
    noise = [ntt.forward(MLKEM, _noise(s.noise, sigma, i)) for i in range(2 * k)]
    t = [MLKEM.add(_dot([_matrix(rho, i, j) for j in range(k)], noise[:k]), noise[k + i]) for i in range(k)]
    pk = _encode(Coding.PACKED, t) + rho
    return pk, _encode(Coding.PACKED, noise[:k]) + pk + Hash.SHA3_256.digest(pk, 32) + seed[32:]


def encaps(s: MlkemSet, pk: bytes, coins: bytes) -> tuple[bytes, bytes]:
    """The ciphertext and the shared secret."""
    digest = Hash.SHA3_512.digest(coins + Hash.SHA3_256.digest(pk, 32), 64)
    return _encrypt(s, pk, coins, digest[32:]), digest[:32]


def decaps(s: MlkemSet, sk: bytes, ct: bytes) -> bytes:
    u = [ntt.forward(MLKEM, a) for a in _decode(s.u, ct, s.rank)]
    v = layout(MLKEM, s.v).decode(ct[-layout(MLKEM, s.v).size :])
    w = MLKEM.sub(v, ntt.inverse(MLKEM, _dot(_decode(Coding.PACKED, sk, s.rank), u)))
    m = _encode(Coding.MESSAGE, [w])
    digest = Hash.SHA3_512.digest(m + sk[-64:-32], 64)
    if _encrypt(s, sk[-64 - s.pk_bytes : -64], m, digest[32:]) == ct:
        return digest[:32]
    return Hash.SHAKE256.digest(sk[-32:] + ct, 32)
