"""Bitstreams from the real open tools: a small design with a fault planted for each check, and Vivado's beside it."""

import json
import random
import re
from collections import defaultdict
from dataclasses import replace

import pytest

from litepqc.toolchain import bitstream, xc7
from litepqc.toolchain.bitstream import cells, database, packets, repairs, xray
from litepqc.toolchain.synthesis import Area

pytestmark = pytest.mark.full

DEVICE = "xc7a35t"
LIMITS = Area(20_800, 41_600, 90, 50)
WORDS = 4096

# One of each primitive that the SoC has.
VERILOG = f"""
module top(input clk100, cpu_reset, serial_rx, output serial_tx, led0, led1);
    wire feedback, unbuffered, clk, locked;
    PLLE2_ADV #(.CLKIN1_PERIOD(10.0), .DIVCLK_DIVIDE(1), .CLKFBOUT_MULT(16), .CLKOUT0_DIVIDE(64)) pll(
        .CLKIN1(clk100), .CLKFBIN(feedback), .CLKFBOUT(feedback), .CLKOUT0(unbuffered), .LOCKED(locked),
        .RST(~cpu_reset), .PWRDWN(1'b0));
    BUFG buffer(.I(unbuffered), .O(clk));

    reg [15:0] count, factor;
    reg [31:0] word, product;
    reg [3:0] lut_ram [0:31], nibble;
    reg [19:0] shifter;
    reg [31:0] MainRam[0:{WORDS - 1}];
    initial begin
        $readmemh("top.init", MainRam);
    end
    always @(posedge clk) begin
        count <= locked ? count + 1 : 0;
        word <= MainRam[count[11:0]];
        if (serial_rx) MainRam[count[11:0]] <= product;
        factor <= word[31:16] ^ count;
        product <= word[15:0] * factor;
        lut_ram[count[4:0]] <= product[3:0];
        nibble <= lut_ram[count[9:5]];
        shifter <= {{shifter, ^nibble}};
    end
    assign serial_tx = shifter[19], led0 = count[15], led1 = count[14];
endmodule
"""
# Each with the design of Project X-Ray's that has a pad of the same direction on that pin.
PINS = {
    "clk100": ("E3", "uart"),
    "cpu_reset": ("C2", "uart"),
    "serial_rx": ("A9", "uart"),
    "serial_tx": ("D10", "uart"),
    "led0": ("H5", "swbut"),
    "led1": ("J5", "swbut"),  # In a tile of half the size.
}
XDC = "".join(
    f"set_property LOC {pin} [get_ports {{{port}}}]\nset_property IOSTANDARD LVCMOS33 [get_ports {{{port}}}]\n"
    for port, (pin, _) in PINS.items()
)


def design(words):
    return {"top.v": VERILOG, "top.xdc": XDC, "top.init": "".join(f"{word:08x}\n" for word in words)}


@pytest.fixture(scope="module")
def routed():
    return xc7.implement(design([0]), "a small design", DEVICE)


def make(routed, words=(0,), mhz=25, limits=LIMITS):
    return bitstream.make(routed, xc7.placeholders.memories(design(words)), mhz, limits)[0]


def set_bits(contents, folder):
    """The frame and the position of each bit that is 1, as Project X-Ray reads them."""
    (folder / "in.bit").write_bytes(contents)
    xray.run("bitread", DEVICE, "-z", "-y", "-o", folder / "bits", folder / "in.bit")
    found = re.findall(r"bit_(\w+)_(\d+)_(\d+)", (folder / "bits").read_text())
    return {(int(frame, 16), 32 * int(word) + int(bit)) for frame, word, bit in found}


def bits_in(tile, bits, bus="CLB_IO_CLK"):
    place = database.die(DEVICE).tiles[tile]["bits"][bus]
    first, start = int(place["baseaddr"], 16), 32 * place["offset"]
    inside = ((frame - first, position - start) for frame, position in bits)
    return {(f, p) for f, p in inside if 0 <= f < place["frames"] and 0 <= p < 32 * place["words"]}


def value_of(tile, feature, bits):
    """Of a feature whose every bit is one bit of the tile."""
    own, known = bits_in(tile, bits), database.features(database.die(DEVICE).kind(tile))
    return sum((f.bits[0][:2] in own) << index for (name, index), f in known.items() if name == feature)


def tile_of(routed, kind):
    (cell,) = cells.read(routed.routed).of_kind(kind)
    return database.die(DEVICE).tile_at[cell.place.grid], cell.place.site


@pytest.fixture(scope="module")
def ours(routed, tmp_path_factory):
    return set_bits(make(routed), tmp_path_factory.mktemp("ours"))


def vivados(name):
    return (xray.database() / "harness/arty-a7" / name / "design.bit").read_bytes()


@pytest.mark.parametrize("name", ["uart", "swbut", "pmod"])
def test_vivados_frames_are_packed_into_vivados_bitstream_with_its_crc(name, tmp_path):
    frames = defaultdict(lambda: [0] * 101)
    for frame, position in set_bits(vivados(name), tmp_path):
        frames[frame][position // 32] |= 1 << position % 32
    text = "".join(f"{frame:#010x} {','.join(map(hex, words))}\n" for frame, words in frames.items())
    assert packets.without_header(bitstream.pack(text, DEVICE)) == packets.without_header(vivados(name))


@pytest.mark.parametrize("port", PINS)
def test_a_pad_has_the_bits_that_vivado_gives_it(routed, ours, port, tmp_path):
    pad = cells.read(routed.routed).cells[port]
    tile = database.die(DEVICE).tile_at[pad.place.grid]
    # A whole tile has two pads, the second of them in its upper half. This range also takes in the pad's logic.
    half = pad.place.site == "IOB_X0Y1"

    def of_pad(bits):
        return {
            (frame, position)
            for frame, position in bits_in(tile, bits)
            if frame >= 28 and position // 64 == half
        }

    assert of_pad(ours) == of_pad(set_bits(vivados(PINS[port][1]), tmp_path)) != set()


def test_the_clock_buffer_has_the_settings_that_vivado_gives_it(routed, ours, tmp_path):
    def settings(tile, site, bits):
        known = database.features(database.die(DEVICE).kind(tile))
        own = (name for name, _ in known if name.startswith(f"BUFGCTRL.{site}."))
        return {name.rpartition(".")[2] for name in own if value_of(tile, name, bits)}

    theirs = settings("CLK_BUFG_TOP_R_X60Y53", "BUFGCTRL_X0Y0", set_bits(vivados("uart"), tmp_path))
    assert "IN_USE" in theirs
    assert settings(*tile_of(routed, "BUFGCTRL"), ours) == theirs


def test_the_pll_has_the_tables_that_vivado_gives_a_multiplier_of_16(routed, ours, tmp_path):
    """None of the database's bitstreams has a PLL, so these are the values that others have read from Vivado's."""
    tile, _ = tile_of(routed, "PLLE2_ADV")
    assert value_of(tile, "PLLE2_ADV.LKTABLE", ours) == 0xFF_E71F_A401
    assert value_of(tile, "PLLE2_ADV.TABLE", ours) == 0x3D4

    plls = [tile for tile in database.die(DEVICE).tiles if re.match(r"CMT_TOP_._UPPER_T", tile)]
    for name in ("uart", "swbut", "pmod"):
        bits = set_bits(vivados(name), tmp_path)
        assert not any(value_of(pll, "PLLE2_ADV.LKTABLE", bits) for pll in plls), "compare with this one"


def test_a_dsp_with_an_input_register_has_vivados_bits(routed, ours):
    tile, site = tile_of(routed, "DSP48E1")
    dsp = f"DSP48.DSP_{site[-1]}"
    assert routed.fasm.read_text().count("CASCREG_1") < 2, "nextpnr no longer needs the repair"
    assert [value_of(tile, f"{dsp}.Z{x}REG_2_{x}CASCREG_1", ours) for x in "AB"] == [1, 1]
    # An input with no register has three bits, and one with a single register has only the last of them.
    known, own = database.features(tile[:5]), bits_in(tile, ours)
    inputs = sorted([bit[:2] in own for bit in known[f"{dsp}.{x}REG_0", 0].bits] for x in "AB")
    assert inputs == [[False, False, True], [True, True, True]]
    assert value_of(tile, f"{dsp}.ZIS_INMODE_INVERTED", ours) == 0b11111
    assert [value_of(tile, f"DSP_{site[-1]}_INMODE{i}.DSP_GND_{tile[4]}", ours) for i in range(5)] == [1] * 5


def test_software_gets_the_bits_that_synthesis_would_give_it(routed, tmp_path):
    """Yosys lays the same words out itself if the memory has a name that gets no placeholders."""
    source = random.Random(1)
    words = [source.getrandbits(32) for _ in range(WORDS)]
    files = design(words) | {"top.v": VERILOG.replace("MainRam", "Memory")}
    direct = cells.read(xc7.yosys.netlist(files, "a small design", "top"))

    bits, die = set_bits(make(routed, words), tmp_path), database.die(DEVICE)
    blocks = cells.read(routed.routed).of_kind("RAMB18E1")
    assert len(blocks) == 8
    for block in blocks:
        tile, wanted = die.tile_at[block.place.grid], direct.cells[block.name.replace("MainRam", "Memory")]
        own = bits_in(tile, bits, "BLOCK_RAM")
        for (name, index), feature in database.features(die.kind(tile)).items():
            half, _, row = name.partition(".")
            if feature.bus == "BLOCK_RAM" and half[-1] == block.place.site[-1]:
                assert (feature.bits[0][:2] in own) == (wanted.parameters[row][-1 - index] == "1")


def flip_last_digit(match):
    return match[0][:-1] + "10"[int(match[0][-1])]


@pytest.mark.parametrize(
    ("pattern", "replacement", "message"),
    [
        (
            r"(?m)^INT_L_\w+\.IMUX_L\d+\.(?!VCC|GFAN)\w+$",
            "",
            "wiring is wrong: the pin .* has a wrong driver",
        ),
        (r"(?m)^HCLK_\w+\.HCLK_LEAF_CLK\w+\.\w+$", "", "the pin C.*K.* is not driven"),
        (r"(?m)^DSP_\w+\.DSP_._RSTD\.DSP_GND_.$", "", "the pin RSTD of the DSP48E1 .* is not driven"),
        (r"(?m)^\w+\.SLICE._X.\.[A-D]FFMUX\.\w+$", "", "the pin D of the FDRE .* is not driven"),
        (r"(?m)^\w+\.SLICE._X.\.SRUSEDMUX$", "", "the pin SR of the FDRE .* has a wrong driver"),
        (r"(?<=LUT\.INIT\[63:0\] = 64'b)(?=0*1)\d+", "0" * 64, "differs from the netlist's|is not driven"),
        (r"\Z", "CLBLL_L_X2Y0.SLICEL_X0.ELUT.INIT\n", "feature CLBLL_L_X2Y0.SLICEL_X0.ELUT.INIT is unknown"),
        (r"\Z", "CLBLL_L_X999Y0.SLICEL_X0.FFSYNC\n", "the tile CLBLL_L_X999Y0 is unknown"),
        (r"(?m)^(\w+\.IOB_Y.\.PULLTYPE)\.NONE$", r"\g<0>\n\1.PULLUP", "PULLUP contradicts another"),
        (
            r"\.INIT_07\[255:0\] = 256'b\d+",
            flip_last_digit,
            r"bit \d+ of the words from \d+ in top.init has 0",
        ),
    ],
)
def test_a_fault_in_the_fasm_is_found(routed, tmp_path, pattern, replacement, message):
    text, count = re.subn(pattern, replacement, routed.fasm.read_text(), count=1)
    assert count == 1
    (tmp_path / "top.fasm").write_text(text)
    with pytest.raises(bitstream.CheckFailed, match=message):
        make(replace(routed, fasm=tmp_path / "top.fasm"))


def test_nextpnrs_own_output_is_refused_for_the_eight_pins_of_its_dsp(routed, tmp_path, monkeypatch):
    (tmp_path / "top.fasm").write_text(
        routed.fasm.read_text() + "# Unlike the one that passed, in the cache.\n"
    )
    monkeypatch.setattr(repairs, "apply", lambda *arguments: None)
    with pytest.raises(bitstream.CheckFailed, match=r"MODE\d of the DSP48E1 .* is not driven; and 3 more"):
        make(replace(routed, fasm=tmp_path / "top.fasm"))


def test_one_wrong_row_of_a_lut_is_found(routed, tmp_path):
    netlist = json.loads(routed.netlist.read_text())
    lut = next(cell for cell in netlist["modules"]["top"]["cells"].values() if "LUT" in cell["type"])
    lut["parameters"]["INIT"] = re.sub(".+", flip_last_digit, lut["parameters"]["INIT"])
    (tmp_path / "netlist.json").write_text(json.dumps(netlist))
    with pytest.raises(
        bitstream.CheckFailed, match=r"logic is wrong: the LUT \S+ in \w+ differs from the netlist's$"
    ):
        make(replace(routed, netlist=tmp_path / "netlist.json"))


def test_the_luts_that_nextpnr_adds_count_against_the_part(routed):
    _, area = bitstream.make(routed, [], 25, LIMITS)
    assert routed.fasm.read_text().count("LUT.INIT") >= area.lut > routed.area.lut
    with pytest.raises(
        bitstream.TooLarge, match=f"it needs {area.lut} LUTs, and the part has {area.lut - 1}"
    ):
        make(routed, limits=replace(LIMITS, lut=area.lut - 1))
