"""What a call leaves in the RAM of the SoC."""

import re

from litepqc.soc.software import firmware
from litepqc.toolchain import tools

# The generator's key stays by design, and the others depend only on public values.
KEPT = {
    ("random.c", "state"),
    ("keccak.c", "pqc_keccak_count"),
    ("driver.c", "pqc_checks_issued"),
    ("sign_sets.c", "pqc_sign_attempts"),
    ("state.c", "pqc_last_cause"),
}


class Watcher:
    def __init__(self, library):
        self.library = library
        elf = library.link.simulator.firmware / "firmware.elf"
        listing = tools.run([firmware.compiler().removesuffix("gcc") + "nm", "-S", "-l", elf])
        found = re.findall(
            r"^(\w+) (\w+) [bBdDsSgG] (\S+)\t.*/firmware/lib/(?:\w+/)?(\S+):", listing, re.MULTILINE
        )
        self.variables = [
            (int(at, 16), int(size, 16)) for at, size, name, file in found if (file, name) not in KEPT
        ]
        assert {"memory", "pqc_sponge"} <= {name for _, _, name, _ in found}

    def after(self, *call, result=0):
        """Checksums of the stack and of the variables."""
        assert self.library.value(*call) == result
        stack = self.library.value("last_stack_sum")
        return stack, [
            self.library.value("memory_sum", at & ~3, (at % 4 + size + 3) // 4) for at, size in self.variables
        ]
