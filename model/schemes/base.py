"""What the rest of LitePQC knows of a scheme. Sizes are in bytes."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from litepqc.model.formats.codings import Coding
from litepqc.model.formats.distributions import Distribution
from litepqc.model.formats.roundings import Rounding
from litepqc.model.hashes import Hash
from litepqc.model.rings import Ring

SEED_BYTES = 32
SHARED_SECRET_BYTES = 32
MU_BYTES = 64
MAX_CONTEXT_BYTES = 255
LONGEST_SPELLING = 39
"""Of a set's name, in characters. The console keeps no more of a word, so no command accepts more."""


def check_spelling(name: str) -> None:
    if len(name) > LONGEST_SPELLING:
        raise ValueError(f"a set's name may have at most {LONGEST_SPELLING} characters, not {len(name)}")


@dataclass(frozen=True)
class ParameterSet(ABC):
    """A scheme with its parameters. Its methods are the reference for the firmware, and check no input.

    name:  What the console and key files call it.
    id:    Its value in C's `pqc_set`.
    """

    name: str
    id: int
    ring: Ring

    scheme: ClassVar[str]
    """The scheme's name in C."""
    operations: ClassVar[tuple[str, str, str]]
    """The console's requests: key generation, what `seal` does, and what `open` does."""
    is_kem: ClassVar[bool]
    seed_bytes: ClassVar[int]
    """What `keygen` takes."""

    @property
    def symbol(self) -> str:
        """Its name in C, after PQC_."""
        return self.name.upper()

    @property
    def reliable(self) -> bool:
        """False if decryption fails often enough to be seen."""
        return True

    @property
    def warning(self) -> str | None:
        """What to tell whoever uses a set that is not reliable."""
        return None

    @property
    def failure_rate(self) -> float | None:
        """How often a message decrypts wrongly, where that is computed here."""
        return None

    @property
    @abstractmethod
    def codings(self) -> tuple[Coding, ...]:
        """Those that a build must have to run it."""

    @property
    @abstractmethod
    def distributions(self) -> tuple[Distribution, ...]:
        """Those that a build must have to run it."""

    @property
    @abstractmethod
    def pk_bytes(self) -> int: ...

    @property
    @abstractmethod
    def sk_bytes(self) -> int: ...

    @property
    @abstractmethod
    def ct_bytes(self) -> int: ...

    @property
    @abstractmethod
    def msg_bytes(self) -> int:
        """What `seal` takes as a message."""

    @abstractmethod
    def keygen(self, seed: bytes) -> tuple[bytes, bytes]:
        """The public and the secret key."""

    @abstractmethod
    def seal(self, pk: bytes, msg: bytes, coins: bytes) -> tuple[bytes, bytes]:
        """A ciphertext, and what it should open to: the message, or a KEM's shared secret."""

    @abstractmethod
    def open(self, sk: bytes, ct: bytes) -> bytes: ...


class Encryption(ParameterSet):
    """A scheme that encrypts a message of the caller's."""

    operations = ("keygen", "encrypt", "decrypt")
    is_kem = False

    @abstractmethod
    def encrypt(self, pk: bytes, msg: bytes, coins: bytes) -> bytes: ...

    @abstractmethod
    def decrypt(self, sk: bytes, ct: bytes) -> bytes: ...

    def seal(self, pk: bytes, msg: bytes, coins: bytes) -> tuple[bytes, bytes]:
        return self.encrypt(pk, msg, coins), msg

    def open(self, sk: bytes, ct: bytes) -> bytes:
        return self.decrypt(sk, ct)


class Kem(ParameterSet):
    """A key-encapsulation mechanism with implicit rejection, for which a build has the comparator."""

    operations = ("keygen", "encaps", "decaps")
    is_kem = True

    @property
    def msg_bytes(self) -> int:
        return 0

    @abstractmethod
    def encaps(self, pk: bytes, coins: bytes) -> tuple[bytes, bytes]:
        """The ciphertext and the shared secret."""

    @abstractmethod
    def decaps(self, sk: bytes, ct: bytes) -> bytes: ...

    def seal(self, pk: bytes, msg: bytes, coins: bytes) -> tuple[bytes, bytes]:
        return self.encaps(pk, coins)

    def open(self, sk: bytes, ct: bytes) -> bytes:
        return self.decaps(sk, ct)


class Signed(NamedTuple):
    signature: bytes
    attempts: int


@dataclass(frozen=True)
class SignatureSet(ABC):
    """A signature scheme with its parameters. It is no `ParameterSet`, whose users take it to encrypt.

    What is signed is mu, a hash of the public key, a context and the message, as in FIPS 204.

    name:  What the console and key files call it.
    id:    Its value in C's `pqc_sign_set`.
    """

    name: str
    id: int
    ring: Ring

    scheme: ClassVar[str]
    """The scheme's name in C."""
    operations: ClassVar[tuple[str, str, str]] = ("keygen", "sign", "verify")
    seed_bytes: ClassVar[int] = SEED_BYTES

    @property
    def symbol(self) -> str:
        """Its name in C, after PQC_."""
        return self.name.upper()

    @property
    @abstractmethod
    def codings(self) -> tuple[Coding, ...]: ...

    @property
    @abstractmethod
    def distributions(self) -> tuple[Distribution, ...]: ...

    @property
    @abstractmethod
    def roundings(self) -> tuple[Rounding, ...]: ...

    @property
    @abstractmethod
    def pk_bytes(self) -> int: ...

    @property
    @abstractmethod
    def sk_bytes(self) -> int: ...

    @property
    @abstractmethod
    def sig_bytes(self) -> int: ...

    @abstractmethod
    def keygen(self, seed: bytes) -> tuple[bytes, bytes]:
        """The public and the secret key."""

    @abstractmethod
    def public_key(self, sk: bytes) -> bytes: ...

    @abstractmethod
    def key_fault(self, sk: bytes) -> str | None:
        """Why key generation cannot have made this secret key of the right length, or None."""

    @abstractmethod
    def stored_tr(self, sk: bytes) -> bytes:
        """The hash of the public key that a secret key holds."""

    @abstractmethod
    def sign_mu(self, sk: bytes, mu: bytes, rnd: bytes = bytes(SEED_BYTES)) -> Signed:
        """With `rnd` left out, the deterministic variant."""

    @abstractmethod
    def verify_mu(self, pk: bytes, mu: bytes, sig: bytes) -> bool: ...

    def tr(self, pk: bytes) -> bytes:
        """The hash of a public key."""
        return Hash.SHAKE256.digest(pk, MU_BYTES)

    def mu_prefix(self, tr: bytes, ctx: bytes = b"") -> bytes:
        """What SHAKE256 takes before the message, for whoever has that in pieces."""
        if len(ctx) > MAX_CONTEXT_BYTES:
            raise ValueError(f"a context has at most {MAX_CONTEXT_BYTES} bytes, not {len(ctx)}")
        return tr + bytes([0, len(ctx)]) + ctx

    def mu(self, tr: bytes, msg: bytes, ctx: bytes = b"") -> bytes:
        return Hash.SHAKE256.digest(self.mu_prefix(tr, ctx) + msg, MU_BYTES)

    def sign(self, sk: bytes, msg: bytes, ctx: bytes = b"", rnd: bytes = bytes(SEED_BYTES)) -> bytes:
        return self.sign_mu(sk, self.mu(self.stored_tr(sk), msg, ctx), rnd).signature

    def verify(self, pk: bytes, msg: bytes, sig: bytes, ctx: bytes = b"") -> bool:
        return self.verify_mu(pk, self.mu(self.tr(pk), msg, ctx), sig)
