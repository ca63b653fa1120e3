"""The parameter sets. Sizes are in bytes."""

from dataclasses import dataclass

from litepqc.model import rings
from litepqc.model.formats.codings import Coding, layout
from litepqc.model.formats.distributions import Distribution
from litepqc.model.rings import Ring

SEED_BYTES = 32


@dataclass(frozen=True)
class RlweSet:
    """R-LWE encryption. `reliable` is false for the papers' sets, which often decrypt wrongly."""

    name: str
    id: int
    ring: Ring
    noise: Distribution
    reliable: bool

    seed_bytes = SEED_BYTES
    codings = (Coding.PACKED, Coding.SMALL31, Coding.MESSAGE)

    @property
    def distributions(self) -> tuple[Distribution, ...]:
        return (Distribution.UNIFORM16, self.noise)

    @property
    def sk_bytes(self) -> int:
        return layout(self.ring, Coding.PACKED).size

    @property
    def pk_bytes(self) -> int:
        return self.sk_bytes + SEED_BYTES

    @property
    def ct_bytes(self) -> int:
        return 2 * self.sk_bytes

    @property
    def msg_bytes(self) -> int:
        return self.ring.n // 8


@dataclass(frozen=True)
class MlkemSet:
    """ML-KEM (FIPS 203). `noise` has eta_1; `u` and `v` compress the two parts of a ciphertext."""

    name: str
    id: int
    rank: int
    noise: Distribution
    u: Coding
    v: Coding

    ring = rings.MLKEM
    seed_bytes = 2 * SEED_BYTES

    @property
    def codings(self) -> tuple[Coding, ...]:
        return (Coding.PACKED, Coding.MESSAGE, self.u, self.v)

    @property
    def distributions(self) -> tuple[Distribution, ...]:
        return (Distribution.UNIFORM, self.noise, Distribution.BINOMIAL2)

    @property
    def pk_bytes(self) -> int:
        return self.rank * layout(self.ring, Coding.PACKED).size + SEED_BYTES

    @property
    def sk_bytes(self) -> int:
        return 2 * self.pk_bytes + SEED_BYTES

    @property
    def ct_bytes(self) -> int:
        return self.rank * layout(self.ring, self.u).size + layout(self.ring, self.v).size


@dataclass(frozen=True)
class SaberSet:
    """Saber, round 3. `secret` codes the secret key; `v` rounds the last part of a ciphertext."""

    name: str
    id: int
    rank: int
    noise: Distribution
    secret: Coding
    v: Coding

    ring = rings.SABER
    seed_bytes = 3 * SEED_BYTES

    @property
    def codings(self) -> tuple[Coding, ...]:
        return (Coding.ROUND10, Coding.MESSAGE, self.secret, self.v)

    @property
    def distributions(self) -> tuple[Distribution, ...]:
        return (Distribution.UNIFORM, self.noise)

    @property
    def pk_bytes(self) -> int:
        return self.rank * layout(self.ring, Coding.ROUND10).size + SEED_BYTES

    @property
    def sk_bytes(self) -> int:
        return self.rank * layout(self.ring, self.secret).size + self.pk_bytes + 2 * SEED_BYTES

    @property
    def ct_bytes(self) -> int:
        return self.pk_bytes - SEED_BYTES + layout(self.ring, self.v).size


ParameterSet = RlweSet | MlkemSet | SaberSet

RLWE_SETS = (
    RlweSet("rlwe256", 1, rings.RLWE256, Distribution.GAUSSIAN_S1131, reliable=False),
    RlweSet("rlwe512", 2, rings.RLWE512, Distribution.GAUSSIAN_S1218, reliable=False),
    RlweSet("rlwe512r", 3, rings.RLWE512, Distribution.GAUSSIAN_SIGMA25, reliable=True),
)
MLKEM_SETS = (
    MlkemSet("mlkem512", 4, 2, Distribution.BINOMIAL3, Coding.ROUND10, Coding.ROUND4),
    MlkemSet("mlkem768", 5, 3, Distribution.BINOMIAL2, Coding.ROUND10, Coding.ROUND4),
    MlkemSet("mlkem1024", 6, 4, Distribution.BINOMIAL2, Coding.ROUND11, Coding.ROUND5),
)
SABER_SETS = (
    SaberSet("lightsaber", 7, 2, Distribution.BINOMIAL5, Coding.SMALL5, Coding.ROUND3),
    SaberSet("saber", 8, 3, Distribution.BINOMIAL4, Coding.SMALL4, Coding.ROUND4),
    SaberSet("firesaber", 9, 4, Distribution.BINOMIAL3, Coding.SMALL3, Coding.ROUND6),
)

_ALL: tuple[ParameterSet, ...] = (*RLWE_SETS, *MLKEM_SETS, *SABER_SETS)
SETS = {s.name: s for s in _ALL}
DEFAULT_SET = "rlwe512r"
