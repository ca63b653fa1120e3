"""What a key or ciphertext file holds, whatever its format."""

import hashlib
from dataclasses import dataclass, field
from enum import Enum

from litepqc.host.errors import Failure
from litepqc.model.schemes.base import ParameterSet, SignatureSet
from litepqc.model.schemes.mldsa import MldsaSet
from litepqc.model.schemes.mlkem import MlkemSet

AnySet = ParameterSet | SignatureSet
StandardSet = MlkemSet | MldsaSet
"""Those whose keys have standard formats. The others have ours."""


class FormatError(Failure):
    """A file that does not hold what it should. The message reads on from the file's name."""


def key_id(pk: bytes) -> str:
    """What names a key pair in files."""
    return hashlib.sha3_256(pk).hexdigest()[:16]


class Kind(Enum):
    PUBLIC = "public key"
    PRIVATE = "private key"
    CIPHERTEXT = "ciphertext"

    def size(self, s: AnySet) -> int | None:
        """None where the set has no such thing."""
        if self is Kind.CIPHERTEXT:
            return s.ct_bytes if isinstance(s, ParameterSet) else None
        return s.pk_bytes if self is Kind.PUBLIC else s.sk_bytes


@dataclass(frozen=True, repr=False)
class Material:
    """A key or ciphertext.

    data:    The bytes that the console takes. Empty for a private key of which there is only the seed.
    seed:    What a private key was made from, if known.
    key_id:  Names the key pair, if the file does so.
    public:  The public key that some forms of a private key carry beside it.
    has_key_check:  Its file has a Key-Check line, so it was made after R-LWE's format 1 was retired.
    """

    kind: Kind
    set: AnySet
    data: bytes = b""
    seed: bytes = b""
    key_id: str = ""
    public: bytes = b""
    has_key_check: bool = field(default=False, compare=False)

    def __post_init__(self) -> None:
        if self.seed and len(self.seed) != self.set.seed_bytes:
            raise FormatError(
                f"has a seed of {len(self.seed)} bytes; {self.set.name} takes {self.set.seed_bytes}"
            )
        if (self.data or not self.seed) and len(self.data) != (size := self.kind.size(self.set)):
            raise FormatError(
                f"has {len(self.data)} bytes of {self.kind.value}; {self.set.name} takes {size}"
            )
