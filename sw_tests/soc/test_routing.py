"""The real tools for the Artix-7, on small designs whose worst path is known."""

import json

import pytest

from litepqc.toolchain import xc7
from sw_tests.soc.support import litepqc

pytestmark = pytest.mark.full

# The block's inputs come from registers through one LUT, and its output goes through an adder. The LUTs keep
# Yosys from moving those registers into the block.
TEMPLATE = """
module top(input sys_clk, input sys_rst, input io_data, input io_load, output io_result);
reg [31:0] chain;
(* keep *) reg [31:0] sum;
wire [31:0] x = chain ^ {32{io_load}};
wire [15:0] y;
BLOCK
always @(posedge sys_clk) begin
    chain <= {chain, io_data};
    sum <= {16'hffff, y ^ {16{io_load}}} + {32{sys_rst}};
end
assign io_result = sum[31];
endmodule
"""


def dsp(a, m, p):
    unused = ", ".join(
        f".{name}REG(0)" for name in ("C", "D", "AD", "INMODE", "OPMODE", "ALUMODE", "CARRYIN", "CARRYINSEL")
    )
    return f"""
        DSP48E1 #(.AREG({a}), .ACASCREG({a}), .BREG({a}), .BCASCREG({a}), .MREG({m}), .PREG({p}), {unused}) block(
            .CLK(sys_clk), .A({{14'b0, x[15:0]}}), .B({{2'b0, x[31:16]}}), .P(y), .OPMODE(7'd5), .ALUMODE(4'b0),
            .INMODE(5'b0), .CARRYINSEL(3'b0), .CEA2(1'b1), .CEB2(1'b1), .CEM(1'b1), .CEP(1'b1));"""


def memory(depth, read):
    return f"""
        reg [15:0] block [0:{depth - 1}];
        reg [15:0] word;
        always @(posedge sys_clk) if (x[31]) block[x[30:20] % {depth}] <= x[15:0];
        {read}"""


WIDE_BLOCK_RAM = """
    reg [31:0] block [0:1023];
    reg [31:0] word;
    always @(posedge sys_clk) if (x[31]) block[x[30:21]] <= x;
    always @(posedge sys_clk) word <= block[x[9:0]];
    assign y = word[31:16] ^ word[15:0];"""

REGISTERED_BLOCK_RAM = """
    RAMB18E1 #(.DOA_REG(1), .READ_WIDTH_A(18), .WRITE_WIDTH_A(18)) block(
        .CLKARDCLK(sys_clk), .ENARDEN(1'b1), .REGCEAREGCE(1'b1), .ADDRARDADDR({chain[29:20], 4'b0}),
        .WEA({2{chain[31]}}), .DIADI(chain[15:0]), .DOADO(y));"""


def shifter(stages, tap):
    return f"""
        reg [{stages - 1}:0] line;
        always @(posedge sys_clk) line <= {{line, x[31]}};
        assign y = line[{tap}];"""


# The block, and the cell that the worst path must go through, with its delay.
KNOWN = {
    "dsp": (dsp(0, 0, 0), "DSP48E1", (3.841, 3.656)),
    "dsp with input registers": (dsp(1, 0, 0), "DSP48E1", (4.009,)),
    "dsp with product register": (dsp(1, 1, 0), "DSP48E1", (2.305,)),
    "dsp with output register": (dsp(0, 0, 1), "DSP48E1", (3.722, 3.537)),
    "block ram": (
        memory(2048, "always @(posedge sys_clk) word <= block[x[10:0]]; assign y = word;"),
        "RAMB18E1",
        (2.454,),
    ),
    "wide block ram": (WIDE_BLOCK_RAM, "RAMB18E1", (2.454,)),
    "block ram with output register": (REGISTERED_BLOCK_RAM, "RAMB18E1", (0.882,)),
    "lut ram": (
        memory(32, "assign y = block[{sys_rst, io_load, io_data, sys_rst, io_load}];"),
        "RAMD32",
        (1.346,),
    ),
    "shift register": (shifter(20, 19), "SRLC32E", (1.637,)),
    "chained shift registers": (shifter(90, 89), "SRLC32E", (1.637,)),
    "a chain with a moving tap": (
        shifter(64, "{6{io_load}} ^ {io_data, sys_rst}"),
        "SRLC32E",
        (1.637,),
    ),
}


@pytest.mark.parametrize("name", KNOWN)
def test_the_worst_path_goes_through_the_block(name):
    block, cell, delays = KNOWN[name]
    timing = xc7.implement({"top.v": TEMPLATE.replace("BLOCK", block)}, name, "xc7a35t").timing
    worst = timing["paths"][0]
    assert [hop["cell_ns"] in delays for hop in worst["hops"] if hop["cell"] == cell] == [True], worst
    assert sum(hop["wire_ns"] + hop["cell_ns"] for hop in worst["hops"]) == pytest.approx(
        worst["ns"], abs=0.01
    )
    assert timing["mhz"] == pytest.approx(1000 / worst["ns"], abs=0.2)


def test_nextpnr_times_a_slice_with_our_delays():
    """This is also what shows that our changes to its database of the chip take effect."""
    block = "assign y = x[15:0] & x[31:16];"
    timing = xc7.implement({"top.v": TEMPLATE.replace("BLOCK", block)}, "logic alone", "xc7a35t").timing
    hops = [path["hops"] for path in timing["paths"]]
    assert {path[0]["cell_ns"] for path in hops} == {0.456}
    setups = {path["end"].rpartition(".")[2]: path["hops"][-1]["cell_ns"] for path in timing["paths"]}
    assert setups.items() <= {"D": 0, "CE": 0.205, "SR": 0.429}.items()
    assert max(hop["wire_ns"] for path in hops for hop in path if hop["cell"].startswith("LUT")) > 0.4


def test_an_engine_on_the_larger_arty_and_its_estimate():
    def measure(*flags):
        result = litepqc(
            "synth", "--engines", "schoolbook-plain", "--clock-only", "--paths", 3, "--json", *flags
        )
        assert result.returncode == 0, result.stderr
        (row,) = json.loads(result.stdout)["rows"]
        assert len(row["paths"]) == len(row["fan_outs"]) == 3
        assert "$" not in json.dumps(row)  # No name is a tool's.
        return row

    row = measure("--clock", "--device", "xc7a100t", "--seed", 2)
    assert (row["device"], row["seed"]) == ("xc7a100t", 2)
    assert measure("--estimate")["mhz"] == pytest.approx(row["mhz"], rel=0.35)
