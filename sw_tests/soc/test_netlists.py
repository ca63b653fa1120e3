"""What is done to a design before nextpnr sees it. test_routing.py runs the real tools."""

import itertools
import random

import pytest

from litepqc.toolchain.errors import BuildError
from litepqc.toolchain.xc7 import fast_pins, numbering, placeholders, rewrite, spacers


def cell(kind, parameters=None, **pins):
    return {
        "type": kind,
        "attributes": {},
        "parameters": parameters or {},
        "connections": {pin: nets if isinstance(nets, list) else [nets] for pin, nets in pins.items()},
        "port_directions": {pin: "output" if pin[0] in "OQ" else "input" for pin in pins},
    }


def lut(table, inputs, output):
    pins = {f"I{index}": net for index, net in enumerate(inputs)}
    return cell(f"LUT{len(inputs)}", {"INIT": f"{table:0{1 << len(inputs)}b}"}, **pins, O=output)


def module(**cells):
    return {"cells": cells, "ports": {}, "netnames": {"all": {"bits": [*range(2, 100), "0"]}}}


def inputs_of(lut):
    return [lut["connections"][f"I{index}"][0] for index in range(int(lut["type"][3]))]


def truth_table(lut, nets):
    table = int(lut["parameters"]["INIT"], 2)
    for values in itertools.product((0, 1), repeat=len(nets)):
        level = dict(zip(nets, values, strict=True)) | {"0": 0, "x": 0, "1": 1}
        yield table >> sum(level[net] << index for index, net in enumerate(inputs_of(lut))) & 1


def test_no_lut_keeps_a_net_twice_and_each_computes_the_same():
    rng, nets = random.Random(1), [2, 3, 4, 5]
    for size in [*range(1, 7)] * 50:
        before = lut(rng.getrandbits(1 << size), rng.choices([*nets, "0", "1", "x"], k=size), 9)
        design = module(u=before)
        rewrite.for_nextpnr(design)
        after = design["cells"]["u"]
        assert len({str(net).replace("x", "0") for net in inputs_of(after)}) == len(inputs_of(after))
        assert list(truth_table(after, nets)) == list(truth_table(before, nets))


def ddr(kind, **pins):
    return cell(kind, {"DDR_CLK_EDGE": "SAME_EDGE"}, **{"C": 2, "CE": "1", "S": "0", "R": "0"} | pins)


def test_a_ddr_register_becomes_a_flip_flop_only_if_it_uses_one_edge():
    design = module(
        out=ddr("ODDR", D1=3, D2=3, Q=4),
        into=ddr("IDDR", D=5, Q1=6, Q2=7),
        both_out=ddr("ODDR", D1=3, D2=12, Q=8),
        both_in=ddr("IDDR", D=5, Q1=11, Q2=12),
        with_reset=ddr("ODDR", D1=3, D2=3, R=9, Q=13),
    )
    rewrite.for_nextpnr(design)
    cells = design["cells"]
    assert [each["type"] for each in cells.values()] == ["FDRE", "FDRE", "ODDR", "IDDR", "ODDR"]
    assert cells["out"]["connections"] == {"C": [2], "CE": ["1"], "D": [3], "R": ["0"], "Q": [4]}
    assert cells["into"]["connections"] == {"C": [2], "CE": ["1"], "D": [5], "R": ["0"], "Q": [6]}


@pytest.mark.parametrize("tap_is_used", [False, True])
def test_a_chained_shift_register_keeps_its_contents_and_its_tap(tap_is_used):
    shifter = cell("SRLC32E", {"INIT": "101"}, A=[2, 3, 4, 5, 6], D=7, Q=8, Q31=9)
    design = module(line=shifter, load=lut(1, [8 if tap_is_used else 9], 10))
    rewrite.for_nextpnr(design)
    last = design["cells"]["line.last"]
    assert (last["connections"], last["parameters"]) == (
        {"A": ["1"] * 5, "D": [7], "Q": [9]},
        {"INIT": "101"},
    )
    assert ("line" in design["cells"]) == tap_is_used


def test_the_luts_of_a_long_path_get_their_latest_input_on_the_fastest_pin():
    rng = random.Random(2)
    chain = {f"l{net}": lut(rng.getrandbits(8), [net, 50, 51], net + 1) for net in range(10, 15)}
    registers = {f"f{net}": cell("FDRE", D=data, Q=net) for net, data in ((10, 15), (50, 60), (51, 50))}
    short = lut(6, [50, 51], 60)
    design = module(**chain, **registers, short=short)
    fast_pins.assign(design)
    (spare,) = design["netnames"]["$spare"]["bits"]
    assert design["cells"]["short"] == short
    for net in range(11, 15):
        before, after, nets = chain[f"l{net}"], design["cells"][f"l{net}"], [net, 50, 51, spare]
        assert inputs_of(after)[:3] == [spare] * 3 and inputs_of(after)[5] == net
        assert list(truth_table(after, nets)) == list(truth_table(before, nets))


@pytest.mark.parametrize(("wide", "added"), [(2999, 0), (3000, 1500)])
def test_only_a_crowded_design_gets_spacers_and_none_stays(wide, added):
    chain = {f"l{net}": lut(1, [net, 2, 3, 4, 5], net + 1) for net in range(10, 15)}
    crowd = {f"w{net}": lut(1, [2, 3, 4, 5, 6], net) for net in range(200, 200 + wide)}
    design = module(**chain, **crowd, f=cell("FDRE", D=15, Q=10))
    fast_pins.assign(design)
    before = dict(design["cells"])
    spacers.add(design)
    hosts = {design["cells"][name]["connections"]["I5"][0] for name in design["cells"].keys() - before}
    assert len(hosts) == added
    assert all(net >= 200 for net in hosts)  # None is on the long path.
    spacers.remove(design)
    assert design["cells"] == before


def soc(**memories):
    """As LiteX writes memories, each of which is (width, depth, words)."""
    verilog = "".join(
        f'reg [{width - 1}:0] {name}[0:{depth - 1}];\ninitial begin\n\t$readmemh("{name}.init", {name});\nend\n'
        for name, (width, depth, _) in memories.items()
    )
    images = {f"{name}.init": "".join(f"{word:x}\n" for word in m[2]) for name, m in memories.items()}
    return {"top.v": verilog, **images}


def test_neither_the_firmware_nor_the_loader_and_its_key_reach_synthesis():
    one = soc(MainRam=(64, 14336, [1, 2]), boot_rom=(32, 1971, [3] * 1971), mem=(8, 2, [4, 5]))
    other = soc(MainRam=(64, 14336, [0]), boot_rom=(32, 2291, [6] * 2291), mem=(8, 2, [4, 5]))
    substituted = placeholders.substitute(one)
    assert substituted == placeholders.substitute(other)
    assert substituted["mem.init"] == one["mem.init"]
    assert "boot_rom[0:4095]" in substituted["top.v"]

    ram, rom = placeholders.memories(one)
    assert (ram.width, ram.real) == (64, [1, 2] + [0] * 14334)
    assert (rom.width, rom.real) == (32, [3] * 1971 + [0] * 2125)
    for memory in (ram, rom):
        assert [int(word, 16) for word in substituted[memory.file].split()] == memory.placeholder
        assert len(memory.placeholder) == len(memory.real)


def test_contents_beyond_a_memory_are_refused():
    with pytest.raises(BuildError, match=r"MainRam\.init has 4,097 words, and its memory only 4,096"):
        placeholders.memories(soc(MainRam=(32, 4096, [0] * 4097)))


def litex_verilog(count, total, keep):
    """LiteX sorts the declarations and a block's default values by name."""
    declarations = {count: f"reg [3:0] {count} = 4'd0;\n", total: f"reg signed [7:0] {total} = 8'sd0;\n"}
    declarations[keep] = f'(* keep = "true" *)\nwire {keep};\n'
    return f"""module top (
    input  wire          clk
);
{"".join(declarations[name] for name in sorted(declarations))}assign {keep} = {count}[0];
always @(*) begin
    {min(count, total)} <= 1'd0;
    {max(count, total)} <= 1'd0;
    if ({keep}) {total} <= 4'd0;
end
Other other(.count({count}), .clk(clk));
endmodule
"""


def test_a_socs_netlist_does_not_depend_on_its_signals_names():
    def numbered(*names):
        return numbering.number({"top.v": litex_verilog(*names), "top.xdc": ""}, "top")

    one, other = numbered("count", "total", "keep"), numbered("z", "d0", "a")
    assert one.design == other.design
    assert list(one.names.values()) == ["keep", "count", "total"]
    restored = one.with_names(one.design["top.v"])
    assert sorted(restored.splitlines()) == sorted(litex_verilog("count", "total", "keep").splitlines())
