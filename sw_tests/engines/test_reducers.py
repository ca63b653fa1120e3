"""The schoolbook multiplier's shift-and-add reducers, on every input."""

import pytest
from migen import If, Module, Mux, Signal

from litepqc.gateware.lib.logic import delay
from litepqc.gateware.units.multipliers.schoolbook import MODULI, largest_product
from litepqc.gateware.units.multipliers.schoolbook.reducer import ShiftAddReducer
from litepqc.toolchain.harness import Harness


def first_wrong_input(q, designed_for, largest):
    """Counts x up beside its residue, in the simulation, and stops where the reducer differs."""
    top = Module()
    x, residue = Signal(max=largest + 8), Signal(max=q)
    top.submodules.reducer = reducer = ShiftAddReducer(x, q, designed_for)
    top.sync += x.eq(x + 1), If(x <= largest, residue.eq(Mux(residue == q - 1, 0, residue + 1)))
    checked, expected = delay(top, x, reducer.LATENCY), delay(top, residue, reducer.LATENCY)
    wrong = reducer.residue != expected
    sim = Harness(top, {}, {"stop": wrong | (checked == largest), "wrong": wrong, "x": checked})
    sim.until("stop", limit=largest + 8)
    return sim.get("x") if sim.get("wrong") else None


@pytest.mark.parametrize("q", MODULI)
def test_every_product_with_a_small_factor(q):
    largest = largest_product(q, 31)
    assert first_wrong_input(q, largest, largest) is None


@pytest.mark.full
@pytest.mark.parametrize("q", MODULI)
def test_every_product_of_residues(q):
    largest = largest_product(q, None)
    assert first_wrong_input(q, largest, largest) is None


def test_a_reducer_that_is_too_short_is_caught():
    assert first_wrong_input(7681, 31 * 7680, 64 * 7680) > 31 * 7680
