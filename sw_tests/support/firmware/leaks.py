"""Finding code whose time may depend on a secret."""

import re

from litepqc.soc.sim import build
from litepqc.soc.software import firmware
from litepqc.toolchain import tools
from sw_tests.support.firmware.machines import RIG, copy_library, cross_compile, on_host

VALGRIND = ("valgrind", "--quiet", "--error-exitcode=1", "--exit-on-first-error=yes")


def under_valgrind(level, plant=None, more=()):
    tools.require("valgrind")
    return on_host((level, f"-include{RIG}/undefined_secrets.h"), plant=plant, runner=VALGRIND, more=more)


def divisions(folder, profile, level, plant=None):
    """Every division in the library as compiled for the SoC: instructions, and calls into libgcc."""
    copy_library(folder, profile.config, plant)
    listing = tools.run(
        [
            firmware.compiler().removesuffix("gcc") + "objdump",
            "-dr",
            cross_compile(folder, build.design(profile), level),
        ]
    )
    assert "<pqc_cpu_mlkem_decaps>:" in listing
    assert ("<pqc_cpu_mldsa_sign>:" in listing) == bool(profile.config.signature_sets)
    return re.findall(r"\t(?:div|rem)u?\t|__u?(?:div|mod)[sd]i3", listing)
