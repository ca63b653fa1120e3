"""Dependencies in firmware/lib run one way: public calls -> schemes -> back ends -> a base that calls nobody."""

import re

import pytest

from litepqc.soc import profiles
from litepqc.soc.sim import build
from litepqc.soc.software import firmware
from litepqc.toolchain import tools
from sw_tests.firmware.support import slow
from sw_tests.support.firmware.machines import copy_library, cross_compile

LAYERS = [".", "schemes", "hw", "cpu", "base"]
"""A folder may use itself and those after it. A coprocessor without Keccak borrows the CPU's sponge."""


def layer(lib, file):
    return LAYERS.index(str(file.resolve().parent.relative_to(lib.resolve())))


def upward_includes(lib):
    return [
        f"{file.relative_to(lib)} includes {name}"
        for file in sorted(lib.rglob("*.[ch]"))
        for name in re.findall(r'^#include "(.*)"', file.read_text(), re.MULTILINE)
        if layer(lib, file.parent / name) < layer(lib, file)
    ]


def upward_references(folder, name, plant=None):
    """The public header declares much to every layer, so this looks at what each object file really uses."""
    profile, lib = profiles.named(name), folder / "lib"
    copy_library(folder, profile.config, plant)
    nm, defined, used = firmware.compiler().removesuffix("gcc") + "nm", {}, []
    for source in sorted(lib.rglob("*.c")):
        listing = tools.run([nm, "-g", cross_compile(folder, build.design(profile), "-O0", sources=[source])])
        for kind, symbol in re.findall(r" (\w) (pqc_\w+)$", listing, re.MULTILINE):
            if kind == "U":
                used.append((source, symbol))
            else:
                defined[symbol] = source
    return [
        f"{source.relative_to(lib)} uses {symbol}"
        for source, symbol in used
        if layer(lib, defined[symbol]) < layer(lib, source)
    ]


def test_no_file_includes_one_of_a_higher_layer():
    assert upward_includes(firmware.SOURCES / "lib") == []


@pytest.mark.parametrize("name", ["default", slow("compact")])
def test_no_file_uses_a_symbol_of_a_higher_layer(tmp_path, name):
    assert upward_references(tmp_path, name) == []


def test_a_planted_include_is_caught(tmp_path):
    copy_library(tmp_path, plant=("lib/cpu/machine.c", '#include "sponge.h"', '#include "../call.h"'))
    assert upward_includes(tmp_path / "lib") == ["cpu/machine.c includes ../call.h"]


@pytest.mark.full
def test_a_planted_call_is_caught(tmp_path):
    plant = ("lib/base/state.c", "return error;", "return error | pqc_wipe();")
    assert upward_references(tmp_path, "default", plant) == ["base/state.c uses pqc_wipe"]
