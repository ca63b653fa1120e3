"""The numbers by which commands name codings and distributions.

Those in litepqc.h are fixed, so that the C library can pass a caller's value straight on. A build numbers
any others that its sets bring, from there on.
"""

from collections.abc import Iterable
from enum import IntEnum


class CodingId(IntEnum):
    """`pqc_coding`."""

    WORDS = 0
    PACKED = 1
    MESSAGE = 2
    SMALL3 = 3
    SMALL4 = 4
    SMALL5 = 5
    SMALL31 = 6
    ROUND3 = 7
    ROUND4 = 8
    ROUND5 = 9
    ROUND6 = 10
    ROUND10 = 11
    ROUND11 = 12


class DistributionId(IntEnum):
    """`pqc_distribution`."""

    UNIFORM16 = 0
    UNIFORM = 1
    BINOMIAL2 = 2
    BINOMIAL3 = 3
    BINOMIAL4 = 4
    BINOMIAL5 = 5
    GAUSSIAN_S1131 = 6
    GAUSSIAN_S1218 = 7
    GAUSSIAN_SIGMA25 = 8


def numbering(fixed: type[IntEnum], names: Iterable[str]) -> dict[str, int]:
    """A number for each fixed name, and then for each of the others."""
    return {name: number for number, name in enumerate(dict.fromkeys([*fixed.__members__, *names]))}
