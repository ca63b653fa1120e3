"""A faulty bitstream fails: the decoder refuses it, or its logic does not get through the self-test."""

import re

import pytest

from litepqc.toolchain.bitstream import xray
from litepqc.toolchain.errors import BuildError
from sw_tests.bitstream import console, faults
from sw_tests.bitstream.decoder import DecodeError, database, decode, read_features, read_frames
from sw_tests.bitstream.simulation import converse

pytestmark = [pytest.mark.full, pytest.mark.timeout(2 * 3600)]


@pytest.fixture(scope="module")
def frames(build):
    """Those of the console on `compact`, which test_runs.py shows to be sound."""
    return build("compact").frames


@pytest.fixture(scope="module")
def features(frames):
    return read_features(frames)


def boot_with_flipped(frames, features):
    return console.boot(decode(read_features(faults.flipped(frames, features))))


def test_the_run_stops_without_the_repair_of_the_dsps(frames, features):
    """Their floating pins select a mode that Xilinx forbids, and that Yosys's model refuses."""
    with pytest.raises(BuildError, match=r"Assertion failed in \S+_DSP_\d: .*OPMODE"):
        boot_with_flipped(frames, faults.dsp_repairs(features))


def test_the_self_test_fails_with_one_bit_of_a_lut_flipped(frames, features):
    bit = faults.lut_bit_behind_the_multiplier(decode(features).netlist)
    assert "Operations are locked out" in boot_with_flipped(frames, [bit])


def changed(features, pattern, replacement):
    """Every feature that matches the pattern is replaced by the names in `replacement`, which may use its groups."""
    result = features.copy()
    for tile, names in features.items():
        for match in filter(None, map(re.compile(pattern).fullmatch, names)):
            result[tile] = result[tile] - {match[0]} | set(match.expand(replacement).split())
    assert result != features
    return result


@pytest.mark.parametrize(
    ("pattern", "replacement", "complaint"),
    [
        (r"(.*)\.FFSYNC", r"\1.LATCH", "LATCH, which is not modelled"),
        (r"(.*)\.NOCLKINV", r"\1.CLKINV", "CLKINV, which is not modelled"),
        (r"(RAMB18_Y.)\.IN_USE", r"\g<0> \1.DOA_REG", "DOA_REG, which is not modelled"),
        (r"(.*)\.ZPREG\[0\]", r"\g<0> \1.USE_SIMD_FOUR12", "FOUR12, which is not modelled"),
        (r"(ILOGIC_Y.)\.ZINV_D", r"\g<0> \1.IDDR.IN_USE", "IDDR.IN_USE, which is not modelled"),
        (r".*\.CLKOUT0_CLKOUT1_OUTPUT_ENABLE.*", "", "has CLKOUT0 switched off"),
        (r"BUFHCE\..*\.ZINV_CE", "", "does not pass its input"),
        (r"ENABLE_BUFFER\..*", "", "nothing that drives its pin CLK"),
        (r"IOB_Y.\..*\.IN", "", "is read, but is no input"),
        (r"(IMUX\w+)\.\w+", r"\g<0> \1.GFAN0 \1.GFAN1", "drive the same wire"),
        (r"DSP48\..*\.ZIS_INMODE_INVERTED.*", "", "both ties and inverts INMODE"),
        (r"DSP48\..*\..REG_1", "", "has 0 of the settings .REG_"),
        (r"DSP48\..*CASCREG_1", "", "between two registers that it does not have"),
        (r"CASCOUT_..._ACTIVE", "", "nothing that drives its pin ADDR"),
    ],
)
def test_the_decoder_refuses(features, pattern, replacement, complaint):
    with pytest.raises(DecodeError, match=complaint):
        decode(changed(features, pattern, replacement))


def test_the_console_is_garbled_if_the_pll_divides_wrongly(features):
    slower = changed(features, r"(.*\.CLKOUT0_CLKOUT1_LOW_TIME)\[\d\]", r"\g<0> \1[5]")
    assert "LitePQC" not in converse(decode(slower), [("", "LitePQC")], 200_000)
    assert "LitePQC" in converse(decode(features), [("", "LitePQC")], 200_000)


def test_the_decoder_takes_a_bitstream_from_vivado_but_not_with_a_stray_bit():
    frames = read_frames(xray.database() / "harness/arty-a7/uart/design.bit")
    assert "assign serial_tx = CLB" in decode(read_features(frames)).verilog
    address = database.tile_named("CFG_CENTER_MID_X46Y32").segments[0].frames[0]
    with pytest.raises(DecodeError, match="belongs to no feature"):
        read_features(frames | {address: 1})
