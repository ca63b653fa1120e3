"""Giving the SoC's coprocessor commands from a test, with no call of the library and so with no wipe."""

import struct

from litepqc.gateware.isa.commands import COMMANDS
from litepqc.model.rings import MLDSA
from litepqc.soc import profiles

CONFIG = profiles.named("nist").config


def run(library, *steps):
    """Each step is a command's name and its operands, in ML-DSA's ring."""
    steps = [("ring", CONFIG.rings.index(MLDSA)), *steps]
    words = [word for name, *operands in steps for word in COMMANDS[name].encode(*operands)]
    library.call("commands", struct.pack(f"<{len(words)}I", *words), len(words))
