"""add_litepqc(soc, entropy=...) in other people's SoCs."""

import pytest
from litex.build.sim import SimPlatform
from litex.soc.integration.soc_core import SoCMini
from litex_boards.platforms import digilent_arty, icebreaker, radiona_ulx3s
from migen import Module, Signal

from litepqc.gateware.entropy.oscillators import STAGES
from litepqc.soc import add_litepqc
from sw_tests.soc.stock import Stock
from sw_tests.soc.stock.noise import Noise


def project(platform, folder):
    """The text of every file of the project."""
    soc = SoCMini(platform, 50e6)
    add_litepqc(soc, "compact", entropy=True)
    soc.build(build_dir=str(folder), run=False)
    assert "pqc_entropy" in soc.csr_regions
    return "".join(file.read_text() for file in folder.iterdir())


def test_vivado_is_told_of_the_loops(tmp_path):
    text = project(digilent_arty.Platform(), tmp_path)
    assert text.count("ALLOW_COMBINATORIAL_LOOPS") == len(STAGES)
    assert text.count("\nLUT2 ") == sum(STAGES)


def test_nextpnr_is_told_of_the_loops(tmp_path):
    text = project(radiona_ulx3s.Platform(), tmp_path)
    assert text.count("--ignore-loops") == 1
    assert text.count("\nLUT4 ") == sum(STAGES)


def with_period(period):
    noise = Module()
    noise.valid, noise.sample, noise.period = Signal(), Signal(), period
    return noise


@pytest.mark.parametrize(
    ("platform", "entropy", "message"),
    [
        (lambda: SimPlatform("SIM", []), True, "only for the 7 series and the ECP5"),
        (icebreaker.Platform, True, "for ice40"),
        (lambda: radiona_ulx3s.Platform(toolchain="diamond"), True, "with this toolchain"),
        (digilent_arty.Platform, "yes", "must be True, False, or a module"),
        (digilent_arty.Platform, Module(), "must be True, False, or a module"),
        (digilent_arty.Platform, with_period(0), "`period` must be"),
    ],
)
def test_a_source_that_cannot_be_had_is_refused_and_nothing_is_added(platform, entropy, message):
    soc = SoCMini(platform(), 50e6)
    with pytest.raises(ValueError, match=message):
        add_litepqc(soc, entropy=entropy)
    assert not hasattr(soc, "pqc")


def test_a_module_that_the_soc_has_already_is_not_added_again():
    soc = SoCMini(SimPlatform("SIM", []), 50e6)
    soc.mine = Noise()
    add_litepqc(soc, "compact", entropy=soc.mine)
    soc.finalize()
    assert {"mine", "pqc_entropy"} <= set(soc.csr_regions) and "pqc_noise" not in soc.csr_regions


@pytest.mark.full
def test_the_generator_is_seeded_by_the_users_module_and_stops_with_it(tmp_path):
    printed = Stock("entropy", tmp_path).run()
    keys = [printed[name] for name in ("first", "second", "again")]
    assert all(key.startswith("ok") for key in keys) and len(set(keys)) == 3
    for name in ("missing", "lost", "stuck", "healed"):
        assert printed[name] == "entropy, and no key"
