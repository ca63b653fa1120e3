"""The private calls that sw_tests/release needs. This file follows the code, so that those tests need not."""

import io
import time
from contextlib import redirect_stderr

from litepqc.host import cli
from litepqc.host.device.client import Client
from litepqc.soc import profiles
from litepqc.soc.sim import Simulator
from litepqc.soc.software import firmware
from litepqc.toolchain import cache

_TIMEOUT = 900

_MACHINE = """\
#include <generated/soc.h>
#include "platform.h"
void machine_put(char c) { platform_write((uint8_t)c); }
void machine_on_pqc_interrupt(void (*handler)(void)) { platform_attach(PQC_INTERRUPT, handler); }
"""

_OTHER_SIGNATURE = """\
#ifndef __ASSEMBLER__
#include <generated/pqc_build.h>
#undef PQC_HW_SIGNATURE
#define PQC_HW_SIGNATURE 1u
#endif
"""


def _file(name, text):
    """A file whose path repeats from run to run, so that the firmware is built once."""
    return cache.cached("release", (name, text), lambda folder: (folder / name).write_text(text)) / name


def run_command(words):
    """The exit status and standard error of `litepqc`, without the cost of a new process."""
    with redirect_stderr(io.StringIO()) as errors:
        try:
            status = cli.main(words)
        except SystemExit as ending:
            status = ending.code
    return status, errors.getvalue()


def c_compiler():
    """The RISC-V GCC."""
    return firmware.compiler()


def run_c(sources, flags, last_line):
    """What a program prints on the default SoC, up to `last_line`. It is given the functions of `_MACHINE`."""
    sources = [*sources, _file("release_machine.c", _MACHINE)]
    with Simulator(profiles.named(), sources=sources, flags=flags) as simulator:
        heard, deadline = "", time.monotonic() + _TIMEOUT
        while f"{last_line}\n" not in heard:
            assert time.monotonic() < deadline and "CPU trap" not in heard, heard
            heard += simulator.read(1).decode(errors="replace")
    return heard


def faulty_console(fault, request):
    """The lines of one reply from a default SoC whose `entropy` source or `hardware` has failed."""
    options = {
        "entropy": {"noise": "stuck"},
        "hardware": {"preludes": [_file("other_signature.h", _OTHER_SIGNATURE)]},
    }[fault]
    with Simulator(profiles.named(), **options) as simulator:
        return list(Client(simulator, _TIMEOUT, "the simulator").send(request.encode()))
