"""ML-DSA (FIPS 204), pure or with an external mu."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import count

from litepqc.model import ntt
from litepqc.model.formats import hints
from litepqc.model.formats.codings import Coding, Offset, Truncated
from litepqc.model.formats.distributions import Bounded, Challenge, Distribution, Uniform
from litepqc.model.formats.roundings import Rounding
from litepqc.model.hashes import Hash
from litepqc.model.rings import MLDSA, Poly
from litepqc.model.schemes.base import MU_BYTES, SEED_BYTES, SignatureSet, Signed

Vector = list[Poly]

MOST_ATTEMPTS = 821
"""The least bound that appendix C allows, with its errata. A sound key needs more once in 2^256 signatures."""

_UNIFORM = Uniform("UNIFORM", MLDSA, 24)
_H = Hash.SHAKE256
_TR_AT = 2 * SEED_BYTES
_S1_AT = _TR_AT + MU_BYTES
"""A secret key is rho, K, tr, s1, s2 and t0."""


def _nonce(value: int) -> bytes:
    return value.to_bytes(2, "little")


@lru_cache(maxsize=4)
def _matrix(rho: bytes, rows: int, columns: int) -> list[Vector]:
    """ExpandA."""
    return [
        [_UNIFORM.sample(Hash.SHAKE128.stream(rho + bytes([column, row]))) for column in range(columns)]
        for row in range(rows)
    ]


def _transforms(v: Vector) -> Vector:
    return [ntt.forward(MLDSA, a) for a in v]


def _times(c_hat: Poly, v_hat: Vector) -> Vector:
    return [ntt.inverse(MLDSA, ntt.pointwise(MLDSA, c_hat, a)) for a in v_hat]


def _add(u: Vector, v: Vector) -> Vector:
    return [MLDSA.add(a, b) for a, b in zip(u, v, strict=True)]


def _sub(u: Vector, v: Vector) -> Vector:
    return [MLDSA.sub(a, b) for a, b in zip(u, v, strict=True)]


def norm(v: Vector) -> int:
    """The largest magnitude of a coefficient."""
    return max(abs(MLDSA.centred(x)) for a in v for x in a)


@dataclass(frozen=True)
class Attempt:
    """One turn of the signing loop, with all that its checks look at.

    high, low:  The parts of w - c s2, as residues.
    """

    commitment: bytes
    z: Vector
    high: Vector
    low: Vector
    ct0: Vector
    hints: Vector


@dataclass(frozen=True)
class MldsaSet(SignatureSet):
    """The matrix has the standard's k `rows` and l `columns`. `commitment_bytes` is its lambda / 4.

    `mean_attempts` is the expected number of attempts at a signature, from its table 1 with the errata.
    """

    rows: int
    columns: int
    eta: int
    tau: int
    gamma1: int
    gamma2: int
    omega: int
    commitment_bytes: int
    mean_attempts: float

    scheme = "mldsa"
    t1 = Truncated("HIGH10", MLDSA, 10, offset=4095)
    t0 = Offset("LOW13", MLDSA, 13, offset=4096, most=8191, modular=False)
    """Applied to t, these two codings are Power2Round."""

    @property
    def secret(self) -> Offset:
        """The coding of s1 and s2."""
        return Offset(
            f"ETA{self.eta}", MLDSA, (2 * self.eta).bit_length(), offset=self.eta, most=2 * self.eta
        )

    @property
    def z(self) -> Offset:
        """The coding of z, and of the mask in the output of its hash."""
        bits = self.gamma1.bit_length()
        return Offset(f"MASK{bits}", MLDSA, bits, offset=self.gamma1, most=2 * self.gamma1 - 1)

    @property
    def w1(self) -> Coding:
        bits = (self.rounding.steps - 1).bit_length()
        return Coding(f"PLAIN{bits}", MLDSA, bits)

    @property
    def noise(self) -> Bounded:
        return Bounded(f"BOUNDED{self.eta}", MLDSA, self.eta)

    @property
    def challenge(self) -> Challenge:
        return Challenge(f"CHALLENGE{self.tau}", MLDSA, self.tau)

    @property
    def rounding(self) -> Rounding:
        return Rounding(f"STEPS{(MLDSA.q - 1) // (2 * self.gamma2)}", MLDSA, 2 * self.gamma2)

    @property
    def codings(self) -> tuple[Coding, ...]:
        return (self.t1, self.t0, self.secret, self.z, self.w1)

    @property
    def distributions(self) -> tuple[Distribution, ...]:
        return (_UNIFORM, self.noise, self.challenge)

    @property
    def roundings(self) -> tuple[Rounding, ...]:
        return (self.rounding,)

    @property
    def beta(self) -> int:
        return self.tau * self.eta

    @property
    def pk_bytes(self) -> int:
        return SEED_BYTES + self.rows * self.t1.size

    @property
    def sk_bytes(self) -> int:
        return self._t0_at + self.rows * self.t0.size

    @property
    def sig_bytes(self) -> int:
        return self.commitment_bytes + self.columns * self.z.size + self.omega + self.rows

    @property
    def _t0_at(self) -> int:
        return _S1_AT + (self.columns + self.rows) * self.secret.size

    def keygen(self, seed: bytes) -> tuple[bytes, bytes]:
        """Algorithm 6."""
        digest = _H.digest(seed + bytes([self.rows, self.columns]), 128)
        rho, rho_prime, key = digest[:32], digest[32:96], digest[96:]
        s = [self.noise.sample(_H.stream(rho_prime + _nonce(i))) for i in range(self.columns + self.rows)]
        return self.keys_from(rho, key, s[: self.columns], s[self.columns :])

    def keys_from(self, rho: bytes, key: bytes, s1: Vector, s2: Vector) -> tuple[bytes, bytes]:
        """Lines 5 to 10 of algorithm 6."""
        t = _add(self.matrix_times(rho, s1), s2)
        pk = rho + self.t1.encode(*t)
        return pk, rho + key + self.tr(pk) + self.secret.encode(*s1, *s2) + self.t0.encode(*t)

    def public_key(self, sk: bytes) -> bytes:
        return self._remade(sk)[0]

    def key_fault(self, sk: bytes) -> str | None:
        if not self.secret.is_valid(sk[_S1_AT : self._t0_at]):
            return f"a coefficient of s1 or s2 is outside -{self.eta} to {self.eta}"
        remade = self._remade(sk)[1]
        if remade[self._t0_at :] != sk[self._t0_at :]:
            return "its t0 does not follow from its rho, s1 and s2"
        return None if remade == sk else "its tr is not the hash of its public key"

    def stored_tr(self, sk: bytes) -> bytes:
        return sk[_TR_AT:_S1_AT]

    def attempts(self, sk: bytes, mu: bytes, rnd: bytes = bytes(SEED_BYTES)) -> Iterator[Attempt]:
        """The turns of algorithm 7's loop, whatever their checks say."""
        s1_hat, s2_hat = map(_transforms, self._secrets(sk))
        t0_hat = _transforms(self.t0.decode_vector(sk[self._t0_at :], self.rows))
        seed = _H.digest(sk[SEED_BYTES:_TR_AT] + rnd + mu, 64)
        for kappa in range(0, MOST_ATTEMPTS * self.columns, self.columns):
            y = [self.z.decode(_H.digest(seed + _nonce(kappa + j), self.z.size)) for j in range(self.columns)]
            w = self.matrix_times(sk[:SEED_BYTES], y)
            commitment = self.commit(mu, self._high(w))
            c_hat = self._challenge(commitment)
            r, ct0 = _sub(w, _times(c_hat, s2_hat)), _times(c_hat, t0_hat)
            high = self._high(r)
            yield Attempt(
                commitment,
                z=_add(y, _times(c_hat, s1_hat)),
                high=high,
                low=[[self.rounding.low(x) % MLDSA.q for x in a] for a in r],
                ct0=ct0,
                hints=_sub(self._high(_add(r, ct0)), high),
            )

    def failed_checks(self, attempt: Attempt) -> list[str]:
        """Those of lines 23 and 28 that reject an attempt."""
        failed = {
            "low": norm(attempt.low) >= self.gamma2 - self.beta,
            "z": norm(attempt.z) >= self.gamma1 - self.beta,
            "ct0": norm(attempt.ct0) >= self.gamma2,
            "hints": sum(x != 0 for a in attempt.hints for x in a) > self.omega,
        }
        return [name for name, fails in failed.items() if fails]

    def signature_of(self, attempt: Attempt) -> bytes:
        """Algorithm 26."""
        return attempt.commitment + self.z.encode(*attempt.z) + hints.encode(attempt.hints, self.omega)

    def sign_mu(self, sk: bytes, mu: bytes, rnd: bytes = bytes(SEED_BYTES)) -> Signed:
        for number, attempt in enumerate(self.attempts(sk, mu, rnd), 1):
            if not self.failed_checks(attempt):
                return Signed(self.signature_of(attempt), number)
        raise ValueError(f"this key gave no signature in {MOST_ATTEMPTS} attempts")

    def coins_for(self, sk: bytes, mu: bytes, attempts: int) -> bytes:
        """The least `rnd` with which signing takes just so many attempts. The search grows by a third with each."""
        candidates = (number.to_bytes(SEED_BYTES, "little") for number in count())
        return next(rnd for rnd in candidates if self.sign_mu(sk, mu, rnd).attempts == attempts)

    def verify_mu(self, pk: bytes, mu: bytes, sig: bytes) -> bool:
        """Algorithm 8."""
        if len(pk) != self.pk_bytes or len(sig) != self.sig_bytes:
            return False
        commitment = sig[: self.commitment_bytes]
        z = self.z.decode_vector(sig[self.commitment_bytes :], self.columns)
        h = hints.decode(sig[-self.omega - self.rows :], self.omega)
        if h is None or norm(z) >= self.gamma1 - self.beta:
            return False
        t1_hat = _transforms(self.t1.decode_vector(pk[SEED_BYTES:], self.rows))
        w = _sub(self.matrix_times(pk[:SEED_BYTES], z), _times(self._challenge(commitment), t1_hat))
        w1 = [list(map(self.rounding.use_hint, a, b)) for a, b in zip(w, h, strict=True)]
        return commitment == self.commit(mu, w1)

    def matrix_times(self, rho: bytes, v: Vector) -> Vector:
        """A v, for the matrix that follows from `rho`."""
        v_hat = _transforms(v)
        products = (
            (ntt.pointwise(MLDSA, a, b) for a, b in zip(row, v_hat, strict=True))
            for row in _matrix(rho, self.rows, self.columns)
        )
        return [ntt.inverse(MLDSA, reduce(MLDSA.add, row)) for row in products]

    def commit(self, mu: bytes, w1: Vector) -> bytes:
        """The hash c~ that starts a signature."""
        return _H.digest(mu + self.w1.encode(*w1), self.commitment_bytes)

    def _secrets(self, sk: bytes) -> tuple[Vector, Vector]:
        s = self.secret.decode_vector(sk[_S1_AT:], self.columns + self.rows)
        return s[: self.columns], s[self.columns :]

    def _remade(self, sk: bytes) -> tuple[bytes, bytes]:
        return self.keys_from(sk[:SEED_BYTES], sk[SEED_BYTES:_TR_AT], *self._secrets(sk))

    def _high(self, v: Vector) -> Vector:
        return [list(map(self.rounding.high, a)) for a in v]

    def _challenge(self, commitment: bytes) -> Poly:
        """As a transform."""
        return ntt.forward(MLDSA, self.challenge.sample(_H.stream(commitment)))


_NARROW, _WIDE = (MLDSA.q - 1) // 88, (MLDSA.q - 1) // 32

MLDSA_SETS = (  # Table 1: k, l, eta, tau, gamma_1, gamma_2, omega, lambda / 4, repetitions.
    MldsaSet("mldsa44", 32, MLDSA, 4, 4, 2, 39, 1 << 17, _NARROW, 80, 32, 4.36),
    MldsaSet("mldsa65", 33, MLDSA, 6, 5, 4, 49, 1 << 19, _WIDE, 55, 48, 5.14),
    MldsaSet("mldsa87", 34, MLDSA, 8, 7, 2, 60, 1 << 19, _WIDE, 75, 64, 3.91),
)
