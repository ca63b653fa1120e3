"""Block RAM is counted as Vivado counts it, and the small Arty's is made to suffice."""

import random
import re
from types import SimpleNamespace

import pytest
from litex.soc.integration.builder import Builder
from litex.soc.interconnect import wishbone
from migen import run_simulation

from litepqc.boards import block_ram, design, fit
from litepqc.boards.catalogue import BOARDS
from litepqc.gateware.config import ConfigError
from litepqc.host import cli
from litepqc.soc import profiles
from litepqc.soc.system import core_options, project

ARTY = BOARDS["arty"]
BIOS_KIB = 24


@pytest.mark.parametrize(
    ("width", "depth", "rounded", "exact"),
    [
        (32, 28 * 1024, 32, 28),
        (36, 40 * 1024, 64, 40),
        (3, 1_146_880, 192, 105),
        (112, 256, 2, 2),
        (8, 512, 0.5, 0.5),
    ],
)
def test_one_memory(width, depth, rounded, exact):
    assert block_ram.blocks(width, depth, rounded=True) == rounded
    assert block_ram.blocks(width, depth, rounded=False) == exact


def test_the_cpus_register_file_counts_once_for_each_read_port():
    """The coprocessor of `compact` has no block RAM. Each cache has its data, and half a block of tags."""
    soc = design.make_soc(ARTY, "a7-35", profiles.named("compact"))
    ram, instruction_cache, data_cache, registers = 32, 1 + 0.5, 4 * 0.5 + 0.5, 2 * 0.5
    assert block_ram.count(soc, "7series") == ram + instruction_cache + data_cache + registers


def memories_written(folder):
    """The depth of each of the CPU's memories in the project's Verilog."""
    verilog = (folder / "gateware/digilent_arty.v").read_text()
    found = re.findall(r"reg \[31:0\] ((?:rom|sram|MainRam)\w*)\[0:(\d+)\];", verilog)
    return {name: int(last) + 1 for name, last in found}


def write_with_bios(folder, kib):
    """Write the default Arty with a BIOS of this size, which like LiteX's arrives after the first check."""
    soc = design.make_soc(ARTY, "a7-35", profiles.named(), **core_options(bios=True))
    fit.ensure(soc, ARTY, "a7-35")
    soc.init_rom("rom", [1] * (kib * 256 - 100))
    before = block_ram.count(soc, "7series")
    project.write(Builder(soc, output_dir=str(folder), compile_software=False), profiles.named(), run=False)
    return before


def test_the_default_arty_fits_with_the_bios_once_its_memories_are_in_pieces(tmp_path):
    assert write_with_bios(tmp_path, BIOS_KIB) > 50
    assert memories_written(tmp_path) == {
        **{"MainRam_part0": 16384, "MainRam_part1": 8192, "MainRam_part2": 4096},
        **{"rom_part0": 4096, "rom_part1": 2048, "sram": 1024},
    }


def test_a_bios_that_cannot_fit_is_refused_before_vivado_runs(tmp_path):
    with pytest.raises(ConfigError, match=r"block RAMs of 36 Kb, and the arty a7-35 has 50; try .* a7-100"):
        write_with_bios(tmp_path, 64)
    assert not list(tmp_path.glob("gateware/*"))


@pytest.mark.full
def test_the_default_arty_fits_with_the_real_bios(tmp_path):
    flags = "build --board arty --with-bios --build --no-compile-gateware --output-dir"
    assert cli.main([*flags.split(), str(tmp_path)]) == 0
    assert all(depth.bit_count() == 1 for depth in memories_written(tmp_path).values())
    for memory, image in (("rom", "bios/bios.bin"), ("MainRam", "firmware/firmware.bin")):
        pieces = sorted(tmp_path.glob(f"gateware/*_{memory}_part?.init"))
        words = [int(word, 16) for piece in pieces for word in piece.read_text().split()]
        held = b"".join(word.to_bytes(4, "little") for word in words)
        assert held.startswith((tmp_path / "software" / image).read_bytes())


def test_a_ram_in_pieces_keeps_its_contents_and_its_byte_enables():
    rng = random.Random(1)
    expected = [rng.getrandbits(32) for _ in range(7 * 512)]
    ram = wishbone.SRAM(4 * len(expected), init=list(expected), bus=wishbone.Interface(bursting=True))
    fragment = ram.get_fragment()
    block_ram.split(SimpleNamespace(main_ram=ram, _fragment=fragment))
    assert ram.mem not in fragment.specials
    edges = [0, 2047, 2048, 3071, 3072, 3583]

    def cpu():
        for address in edges:
            assert (yield from ram.bus.read(address)) == expected[address]
            yield from ram.bus.write(address, address << 8, sel=0b0110)
            expected[address] = expected[address] & 0xFF0000FF | address << 8
        for address in [*edges, 1023, 1024, 511]:
            assert (yield from ram.bus.read(address)) == expected[address]

    run_simulation(fragment, cpu())
