"""R-LWE encryption, as docs/schemes.md defines it: the papers' sets, ours, and any that a user names."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from litepqc.model import ntt
from litepqc.model.formats import lfsr
from litepqc.model.formats.codings import Coding, Nearest, packed, small
from litepqc.model.formats.distributions import (
    GAUSSIAN_TAIL,
    Distribution,
    Gaussian,
    Stream,
    Uniform,
)
from litepqc.model.hashes import Hash
from litepqc.model.rings import RLWE256, RLWE512, Poly, Ring
from litepqc.model.schemes import rlwe_failures
from litepqc.model.schemes.base import SEED_BYTES, Encryption, check_spelling

RELIABLE_RATE = 2.0**-64
"""A set that fails more often than this comes with a warning."""


@dataclass(frozen=True)
class RlweSet(Encryption):
    """R-LWE encryption.

    tag:            The byte that key generation hashes after the seed.
    known_rate:     A built-in set's failure rate to two figures, which spares the seconds that it takes to compute.
    insecure_lfsr:  Sample as a build with --insecure-lfsr does.
    """

    noise: Gaussian
    tag: int
    known_rate: float | None = None
    insecure_lfsr: bool = False

    scheme = "rlwe"
    seed_bytes = SEED_BYTES

    @property
    def symbol(self) -> str:
        return "RLWE_CUSTOM" if self.id == CUSTOM_ID else super().symbol

    @property
    def failure_rate(self) -> float:
        return rlwe_failures.failure_rate(self.noise)

    @property
    def _rough_rate(self) -> float:
        return self.failure_rate if self.known_rate is None else self.known_rate

    @property
    def reliable(self) -> bool:
        return self._rough_rate <= RELIABLE_RATE

    @property
    def warning(self) -> str | None:
        if self.reliable:
            return None
        return f"{self.name} silently decrypts {_how_many(self._rough_rate)} wrongly; use rlwe512r or ML-KEM"

    @property
    def packed(self) -> Coding:
        return packed(self.ring)

    @property
    def secret(self) -> Coding:
        return small(self.ring, GAUSSIAN_TAIL)

    @cached_property
    def message(self) -> Coding:
        return Nearest("MESSAGE", self.ring, 1, decodes_down=True)

    @property
    def uniform(self) -> Distribution:
        return Uniform("UNIFORM16", self.ring, 16)

    @property
    def codings(self) -> tuple[Coding, ...]:
        return (self.packed, self.secret, self.message)

    @property
    def distributions(self) -> tuple[Distribution, ...]:
        return (self.uniform, self.noise)

    @property
    def pk_bytes(self) -> int:
        return self.packed.size + SEED_BYTES

    @property
    def sk_bytes(self) -> int:
        return self.secret.size

    @property
    def ct_bytes(self) -> int:
        return 2 * self.packed.size

    @property
    def msg_bytes(self) -> int:
        return self.message.size

    def keygen(self, seed: bytes) -> tuple[bytes, bytes]:
        digest = Hash.SHA3_512.digest(seed + bytes([self.tag]), 2 * SEED_BYTES)
        rho, noise = digest[:SEED_BYTES], digest[SEED_BYTES:]
        r1, r2 = (self._gaussian(noise, nonce) for nonce in (0, 1))
        p = self.ring.sub(r1, self.ring.mul(self._uniform(rho), r2))
        return self.packed.encode(p) + rho, self.secret.encode(r2)

    def encrypt(self, pk: bytes, msg: bytes, coins: bytes) -> bytes:
        ring = self.ring
        p, a = self.packed.decode(pk[:-SEED_BYTES]), self._uniform(pk[-SEED_BYTES:])
        e1, e2, e3 = (self._gaussian(coins, nonce) for nonce in (2, 3, 4))
        c1 = ring.add(ring.mul(a, e1), e2)
        c2 = ring.add(ring.add(ring.mul(p, e1), e3), self.message.decode(msg))
        return self.packed.encode(c1, c2)

    def decrypt(self, sk: bytes, ct: bytes) -> bytes:
        c1, c2 = self.packed.decode_vector(ct, 2)
        return self.message.encode(self.ring.add(self.ring.mul(c1, self.secret.decode(sk)), c2))

    def _uniform(self, rho: bytes) -> Poly:
        return self._sample(self.uniform, Hash.SHAKE128.stream(rho))

    def _gaussian(self, seed: bytes, nonce: int) -> Poly:
        return self._sample(self.noise, Hash.SHAKE256.stream(seed + bytes([nonce])))

    def _sample(self, distribution: Distribution, stream: Stream) -> Poly:
        if self.insecure_lfsr:
            return lfsr.sample(distribution, stream(lfsr.SEED_BYTES))
        return distribution.sample(stream)


def _how_many(rate: float) -> str:
    """The rate counts wrong bits, so from about 0.7 on it is likelier than not that a message has one."""
    if rate > 0.7:
        return "most messages"
    odds = round(1 / rate)
    if odds >= 20:
        odds = round(odds, min(-1, 2 - len(str(odds))))
    return f"about 1 message in {max(odds, 2):,}"


def _built_in(name: str, number: int, noise: Gaussian, rate: float) -> RlweSet:
    return RlweSet(name, number, noise.ring, noise, tag=number, known_rate=rate)


RLWE_SETS = (
    _built_in("rlwe256", 1, Gaussian("GAUSSIAN_S1131", RLWE256, Decimal("11.31"), width_is_s=True), 0.0089),
    _built_in("rlwe512", 2, Gaussian("GAUSSIAN_S1218", RLWE512, Decimal("12.18"), width_is_s=True), 0.026),
    _built_in("rlwe512r", 3, Gaussian("GAUSSIAN_SIGMA25", RLWE512, Decimal("2.5")), 0),
)

CUSTOM_ID = 10
CUSTOM_PREFIX = "rlwe:"
CUSTOM_DEGREES = (256, 512, 1024)
_MODULUS_LIMIT = 1 << 16
_SIGMAS = (1, 5)
_SIGMA_PLACES = 20


def custom(text: str) -> RlweSet:
    """The set that N:Q:SIGMA names, with or without its prefix. Raises ValueError with the cause."""
    numbers = text.removeprefix(CUSTOM_PREFIX)
    match = re.fullmatch(r"([0-9]{1,20}):([0-9]{1,20}):(-?[0-9]{1,20}(?:\.[0-9]+)?)", numbers)
    if not match:
        raise ValueError(f"an R-LWE set is N:Q:SIGMA, such as 1024:12289:3.2, not {text[:80]!r}")
    n, q, sigma = int(match[1]), int(match[2]), match[3]
    if "." in sigma:  # One set has one name.
        sigma = sigma.rstrip("0").rstrip(".")
    if len(sigma.partition(".")[2]) > _SIGMA_PLACES:
        raise ValueError(f"SIGMA may have at most {_SIGMA_PLACES} decimal places")
    problem = _degree_problem(n) or _modulus_problem(n, q) or _sigma_problem(Decimal(sigma))
    if problem:
        raise ValueError(f"{CUSTOM_PREFIX}{n}:{q}:{sigma}: {problem}")
    check_spelling(CUSTOM_PREFIX + numbers)
    noise = Gaussian("GAUSSIAN_CUSTOM", Ring(n, q), Decimal(sigma))
    return RlweSet(f"{CUSTOM_PREFIX}{noise.ring}:{noise.width}", CUSTOM_ID, noise.ring, noise, tag=0)


def custom_moduli(n: int) -> list[int]:
    """Every q that a custom set of degree n may have."""
    return [q for q in range(2 * n + 1, _MODULUS_LIMIT, 2 * n) if ntt.is_prime(q)]


def _degree_problem(n: int) -> str | None:
    return None if n in CUSTOM_DEGREES else "N must be 256, 512 or 1024"


def _modulus_problem(n: int, q: int) -> str | None:
    moduli = custom_moduli(n)
    if q in moduli:
        return None
    if q >= _MODULUS_LIMIT:
        cause = f"Q must be below {_MODULUS_LIMIT}"
    elif q < 2 or not ntt.is_prime(q):
        cause = "Q is not prime"
    else:
        cause = f"Q is not 1 modulo {2 * n}, so it has no root of unity for the transform"
    nearest = sorted(sorted(moduli, key=lambda modulus: abs(modulus - q))[:2])
    return f"{cause}; the nearest primes that work are {nearest[0]} and {nearest[1]}"


def _sigma_problem(sigma: Decimal) -> str | None:
    least, most = _SIGMAS
    return None if least <= sigma <= most else f"SIGMA must be from {least} to {most}"
