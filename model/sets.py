"""The register of parameter sets."""

from functools import cache

from litepqc.model.schemes import rlwe
from litepqc.model.schemes.base import ParameterSet, check_spelling
from litepqc.model.schemes.mldsa import MLDSA_SETS, MldsaSet
from litepqc.model.schemes.mlkem import MLKEM_SETS
from litepqc.model.schemes.rlwe import RLWE_SETS
from litepqc.model.schemes.saber import SABER_SETS

SETS: dict[str, ParameterSet] = {s.name: s for s in (*RLWE_SETS, *MLKEM_SETS, *SABER_SETS)}
"""The built-in sets, by name."""

SIGNATURE_SETS: dict[str, MldsaSet] = {s.name: s for s in MLDSA_SETS}
"""The sets that sign, by name. A build has only those that it lists."""

DEFAULT_SET = "rlwe512r"


@cache
def find(name: str) -> ParameterSet:
    """A built-in set, in any spelling such as ML-KEM-768, or rlwe:N:Q:SIGMA. Raises ValueError with the cause."""
    if name.lower().startswith(rlwe.CUSTOM_PREFIX):
        return rlwe.custom(name.lower())
    if s := SETS.get(name.lower().replace("-", "")):
        check_spelling(name)
        return s
    raise ValueError(f"there is no set {name!r}; choose from {', '.join(SETS)}, or rlwe:N:Q:SIGMA")


def find_signature(name: str) -> MldsaSet:
    """A set that signs, in any spelling such as ML-DSA-65. Raises ValueError with the cause."""
    if s := SIGNATURE_SETS.get(name.lower().replace("-", "")):
        check_spelling(name)
        return s
    raise ValueError(f"there is no signature set {name!r}; choose from {', '.join(SIGNATURE_SETS)}")
