"""Nothing secret stays in the SoC's RAM when a call returns. sw_tests/gateware inspects the coprocessor.

A call is made twice with different secrets. If the stack and the library's variables are then the same, they
hold nothing of either.
"""

import random

import pytest

from litepqc.gateware.isa.formats import CodingId
from litepqc.model.hashes import Hash
from litepqc.model.sets import SETS
from sw_tests.firmware.support import calls_in_place, slow
from sw_tests.support.firmware.library import CPU, HW, Error
from sw_tests.support.firmware.machines import on_soc
from sw_tests.support.firmware.watcher import Watcher


class SchemeWatcher(Watcher):
    def operations(self, s, path, number):
        scratch = self.library.value("scratch_address")
        return [self.after(*call) for call in calls_in_place(s, path, scratch, number)]

    def short_calls(self, path, number):
        """A hash, the generator, and a decryption and a product that fail."""
        rng, s, at = random.Random(number), SETS["rlwe256"], self.library.value("scratch_address")
        self.library.call("pqc_random_seed", rng.randbytes(32), 32)
        return [
            self.after("pqc_hash", Hash.SHAKE256, path, at, 1024, rng.randbytes(8), 8),
            self.after("pqc_rlwe_decrypt", s.id, path, at + 2048, at, at, result=Error.KEY),
            self.after("pqc_polymul", s.ring, path, at + 2048, at, at, at, result=Error.RANGE),
            self.after("pqc_rlwe_keygen", s.id, HW, at, at + 2048),
        ]


QUICK = {("rlwe256", HW), ("mlkem512", HW)}
PLACES = [("saber" if "saber" in name else "default", name, path) for name in SETS for path in (HW, CPU)]


@pytest.mark.parametrize(
    ("profile", "name", "path"),
    [place if place[1:] in QUICK else slow(*place) for place in PLACES]
    + [slow("compact", "rlwe256", HW), slow("mdf", "rlwe512r", HW)],
)
def test_operations(soc, profile, name, path):
    watcher = SchemeWatcher(soc(profile))
    assert watcher.operations(SETS[name], path, 1) == watcher.operations(SETS[name], path, 2)


@pytest.mark.parametrize("path", [HW, CPU])
def test_short_and_failing_calls(soc, path):
    watcher = SchemeWatcher(soc())
    assert watcher.short_calls(path, 1) == watcher.short_calls(path, 2)


def test_a_polynomial_program_shows_until_it_ends(soc):
    watcher, ring, seen = Watcher(soc()), SETS["mlkem512"].ring, []
    for byte in (b"\1", b"\2"):
        watcher.library.call("pqc_poly_begin", ring, CPU)
        seen.append(
            [watcher.after("pqc_poly_load", 6, CodingId.MESSAGE, byte * 32), watcher.after("pqc_poly_end")]
        )
    assert seen[0][0] != seen[1][0]
    assert seen[0][1] == seen[1][1]


def test_a_stack_that_is_not_burnt_is_caught():
    with on_soc(flags=["-DPQC_BURN_BYTES=64"]) as library:
        watcher, at = Watcher(library), library.value("scratch_address")
        first, second = (watcher.after("pqc_hash", Hash.SHAKE256, CPU, at, 8, x, 1) for x in (b"a", b"b"))
    assert first[0] != second[0]


@pytest.mark.full
def test_interrupts_leave_nothing_below_the_stack():
    with on_soc() as library:
        watcher = Watcher(library)
        first, second = (watcher.after("encaps_under_interrupts", byte * 32) for byte in (b"a", b"b"))
        assert library.value("interrupt_count") > 1000
    assert first == second
