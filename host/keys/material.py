"""What a key or ciphertext file holds, whatever its format."""

from dataclasses import dataclass
from enum import Enum

from litepqc.host.errors import Failure
from litepqc.model.schemes.base import ParameterSet


class FormatError(Failure):
    """A file that does not hold what it should. The message reads on from the file's name."""


class Kind(Enum):
    PUBLIC = "public key"
    PRIVATE = "private key"
    CIPHERTEXT = "ciphertext"

    def size(self, s: ParameterSet) -> int:
        return {Kind.PUBLIC: s.pk_bytes, Kind.PRIVATE: s.sk_bytes, Kind.CIPHERTEXT: s.ct_bytes}[self]


@dataclass(frozen=True, repr=False)
class Material:
    """A key or ciphertext.

    data:    The bytes that the console takes. Empty for an ML-KEM private key of which there is only the seed.
    seed:    An ML-KEM private key's d and z, if known.
    key_id:  Names the key pair, in the formats that do so.
    public:  The public key that some forms of a private key carry beside it.
    """

    kind: Kind
    set: ParameterSet
    data: bytes = b""
    seed: bytes = b""
    key_id: str = ""
    public: bytes = b""

    def __post_init__(self) -> None:
        if self.seed and len(self.seed) != self.set.seed_bytes:
            raise FormatError(
                f"has a seed of {len(self.seed)} bytes; {self.set.name} takes {self.set.seed_bytes}"
            )
        if (self.data or not self.seed) and len(self.data) != (size := self.kind.size(self.set)):
            raise FormatError(
                f"has {len(self.data)} bytes of {self.kind.value}; {self.set.name} takes {size}"
            )
