"""The codings that the packer and the unpacker have."""

from dataclasses import dataclass

from litepqc.gateware.config import Config
from litepqc.model.formats.codings import Coding


@dataclass(frozen=True)
class Nonzero(Coding):
    """1 for every coefficient but 0. No operand names it: it is how hints reach their unit, and come back."""


def codec_formats(config: Config) -> list[Coding]:
    return [*config.codings, *(Nonzero("NONZERO", s.ring, 1) for s in config.signers[:1])]
