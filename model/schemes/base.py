"""What the rest of LitePQC knows of a scheme. Sizes are in bytes."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from litepqc.model.formats.codings import Coding
from litepqc.model.formats.distributions import Distribution
from litepqc.model.rings import Ring

SEED_BYTES = 32
SHARED_SECRET_BYTES = 32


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
