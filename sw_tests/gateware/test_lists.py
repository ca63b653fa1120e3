"""Command lists: each bad one is a named fault. test_programs.py runs good ones against the model."""

import random

import pytest

from litepqc.gateware.isa.commands import COMMANDS, FIELDS, LIST_OFFSET_BITS, Fault
from litepqc.soc.profiles import PROFILES
from sw_tests.support.coprocessor.bench import FAILING, UNMAPPED, fresh_bench, some_full
from sw_tests.support.coprocessor.programs import LISTS, check_random_program

SECRET, OUTPUT = 0x100, 0x1000
CANARY = b"\xa5" * 32


def at(base, offset=0):
    return base << LIST_OFFSET_BITS | offset


def encoded(*commands):
    return [word for name, *operands in commands for word in COMMANDS[name].encode(*operands)]


LOAD, STORE = ("seed_load", 0, 0, at(1)), ("seed_store", 0, 0, at(2))
BASES = [SECRET, OUTPUT]

BAD_LISTS = {
    "ends within a command": (Fault.LIST, encoded(LOAD, STORE)[:-1], BASES),
    "holds a run": (Fault.LIST, encoded(LOAD, ("run", 0, 4, at(1)), STORE), BASES),
    "goes on after a wipe": (Fault.LIST, encoded(LOAD, ("wipe",), STORE), BASES),
    "base 0": (Fault.LIST, encoded(LOAD, ("seed_store", 0, 0, OUTPUT)), BASES),
    "a base that was not given": (Fault.LIST, encoded(LOAD, STORE), BASES[:1]),
    "a base past the operand's": (
        Fault.LIST,
        encoded(LOAD, ("seed_store", 0, 0, at(2 + (1 << FIELDS["bases"].bits)))),
        BASES,
    ),
    "an unknown command": (Fault.COMMAND, [*encoded(LOAD), 0, *encoded(STORE)], BASES),
    "a bad slot": (Fault.SLOT, encoded(LOAD, ("ntt", 31, 0), STORE), BASES),
    "an offset that wraps round": (
        Fault.BUS_ADDRESS,
        encoded(LOAD, ("seed_store", 0, 0, at(2, OUTPUT + 4))),
        [SECRET, 0xFFFF_FFFC],
    ),
    "an unmapped base": (
        Fault.BUS_TIMEOUT,
        encoded(LOAD, ("seed_load", 1, 0, at(3)), STORE),
        [*BASES, UNMAPPED],
    ),
}

BAD_RUNS = {
    "no words": (Fault.COMMAND, 0, LISTS),
    "part of a word": (Fault.LIST, 6, LISTS),
    "unmapped": (Fault.BUS_TIMEOUT, 8, UNMAPPED),
    "answered with an error": (Fault.BUS_ERROR, 8, FAILING),
}


@pytest.fixture(params=some_full(["default", "fast"], "fast"))
def bench(request):
    bench = fresh_bench(PROFILES[request.param])
    bench.write(SECRET, bytes(range(1, 33)))
    bench.write(OUTPUT, CANARY)
    return bench


def check_stopped_and_wiped(bench, fault):
    bench.push("seed_store", 0, 0, OUTPUT)
    bench.wait()
    assert bench.fault() == fault
    assert bench.read(OUTPUT, 32) == CANARY
    bench.restart()
    bench.push("seed_store", 0, 0, OUTPUT)
    bench.wait()
    assert bench.read(OUTPUT, 32) == bytes(32)
    check_random_program(bench, random.Random(fault), 30)


def test_a_list_runs_between_the_commands_around_it(bench):
    bench.push("seed_load", 1, 0, OUTPUT)
    bench.push_list(LISTS, encoded(LOAD, STORE, ("seed_store", 1, 0, at(2, 32))), BASES)
    bench.push("seed_store", 0, 0, OUTPUT + 64)
    bench.wait()
    assert bench.fault() == Fault.NONE
    assert bench.read(OUTPUT, 96) == bench.read(SECRET, 32) + CANARY + bench.read(SECRET, 32)


@pytest.mark.parametrize("name", BAD_LISTS)
def test_a_bad_list(bench, name):
    fault, words, bases = BAD_LISTS[name]
    bench.push_list(LISTS, words, bases)
    check_stopped_and_wiped(bench, fault)


@pytest.mark.parametrize("name", BAD_RUNS)
def test_a_bad_run(bench, name):
    fault, length, address = BAD_RUNS[name]
    bench.push("seed_load", 0, 0, SECRET)
    bench.push("run", 0, length, address)
    check_stopped_and_wiped(bench, fault)


def test_a_list_does_not_see_the_bases_of_the_one_before(bench):
    bench.push_list(LISTS, encoded(LOAD), BASES)
    bench.push_list(LISTS + 64, encoded(STORE))
    check_stopped_and_wiped(bench, Fault.LIST)
