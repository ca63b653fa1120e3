"""Saber, round 3: the reference for the firmware. It does not check its inputs.

The scheme's rounding constants are in the codings.
"""

from functools import reduce

from litepqc.model.formats.codings import Coding, layout
from litepqc.model.formats.distributions import Distribution, sample
from litepqc.model.hashes import Hash
from litepqc.model.rings import SABER, Poly
from litepqc.model.sets import SaberSet


def _h(data: bytes) -> bytes:
    return Hash.SHA3_256.digest(data, 32)


def _draw(distribution: Distribution, seed: bytes, count: int) -> list[Poly]:
    stream = Hash.SHAKE128.stream(seed)
    return [sample(SABER, distribution, stream) for _ in range(count)]


def _dot(a: list[Poly], b: list[Poly]) -> Poly:
    return reduce(SABER.add, (SABER.mul(x, y) for x, y in zip(a, b, strict=True)))


def _encode(coding: Coding, vector: list[Poly]) -> bytes:
    return b"".join(layout(SABER, coding).encode(a) for a in vector)


def _decode(coding: Coding, data: bytes, count: int) -> list[Poly]:
    form = layout(SABER, coding)
    return [form.decode(data[i * form.size : (i + 1) * form.size]) for i in range(count)]


def _encrypt(s: SaberSet, pk: bytes, m: bytes, r: bytes) -> bytes:
    k = s.rank
    matrix, secret = _draw(Distribution.UNIFORM, pk[-32:], k * k), _draw(s.noise, r, k)
    b = [_dot(matrix[i * k : (i + 1) * k], secret) for i in range(k)]
    v = SABER.add(_dot(_decode(Coding.ROUND10, pk, k), secret), *_decode(Coding.MESSAGE, m, 1))
    return _encode(Coding.ROUND10, b) + _encode(s.v, [v])


def keygen(s: SaberSet, seed: bytes) -> tuple[bytes, bytes]:
    """The public and the secret key, from x, y and z."""
    k = s.rank
    rho = Hash.SHAKE128.digest(seed[:32], 32)
    matrix, secret = _draw(Distribution.UNIFORM, rho, k * k), _draw(s.noise, seed[32:64], k)
    pk = _encode(Coding.ROUND10, [_dot(matrix[j::k], secret) for j in range(k)]) + rho
    return pk, _encode(s.secret, secret) + pk + _h(pk) + seed[64:]


def encaps(s: SaberSet, pk: bytes, coins: bytes) -> tuple[bytes, bytes]:
    """The ciphertext and the shared secret."""
    m = _h(coins)
    digest = Hash.SHA3_512.digest(m + _h(pk), 64)
    ct = _encrypt(s, pk, m, digest[32:])
    return ct, _h(digest[:32] + _h(ct))


def decaps(s: SaberSet, sk: bytes, ct: bytes) -> bytes:
    v = layout(SABER, s.v).decode(ct[-layout(SABER, s.v).size :])
    w = SABER.sub(_dot(_decode(Coding.ROUND10, ct, s.rank), _decode(s.secret, sk, s.rank)), v)
    m = _encode(Coding.MESSAGE, [w])
    digest = Hash.SHA3_512.digest(m + sk[-64:-32], 64)
    accepted = _encrypt(s, sk[-64 - s.pk_bytes : -64], m, digest[32:]) == ct
    return _h((digest[:32] if accepted else sk[-32:]) + _h(ct))
