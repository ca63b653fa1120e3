"""Each of LiteX's flags either takes effect or is refused. test_boards.py has more refusals."""

import json
from importlib.metadata import version
from pathlib import Path

import pytest

from litepqc.host import cli

pytestmark = pytest.mark.skipif(version("litex") != "2024.12", reason="another LiteX has other flags")

ARTY = "--board arty --build --no-compile"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def build(flags):
    return cli.main(["build", "--profile", "compact", *flags.split()])


@pytest.mark.parametrize(
    "flags",
    [
        "--bus-standard axi-lite",
        "--bus-data-width 64",
        "--bus-address-width 64",
        "--bus-interconnect crossbar",
        "--bus-timeout 0",
        "--bus-timeout nan",
        "--cpu-variant standard",
        "--cpu-variant full+cfu",
        "--cpu-cfu cfu.v",
        "--cpu-reset-address 0x40000100",
        "--no-ctrl",
        "--integrated-rom-size 0x8000",
        "--integrated-rom-size 3 --with-bios",
        "--integrated-rom-init rom.bin",
        "--integrated-sram-size 0 --with-bios",
        "--integrated-sram-size -4",
        "--integrated-main-ram-size 0",
        "--integrated-main-ram-size 0x20000 --with-dram",
        "--l2-size 0",
        "--csr-paging 0x1000",
        "--csr-ordering little",
        "--ident mine",
        "--uart-name stub",
        "--uart-name crossover",
        "--uart-baudrate 9600 --uart-name jtag_uart",
        "--uart-fifo-depth 1",
        "--uart-fifo-depth 1024",
        "--with-uartbone",
        "--with-jtagbone --uart-name jtag_uart",
        "--jtagbone-chain 2",
        "--no-timer --with-bios",
        "--timer-uptime --no-timer",
        "--watchdog-width 16",
        "--watchdog-reset-delay 5",
        "--bios-lto",
        "--generated-dir headers",
        "--doc",
        "--synth-mode yosys",
    ],
)
def test_a_flag_that_would_not_work_is_refused_by_name(capsys, flags):
    assert build(f"{ARTY} {flags}") == 2
    assert f"litepqc build: {flags.split()[0]} " in capsys.readouterr().err
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (f"{ARTY} --vivado-opt-directive [exit]", "must be one word or number"),
        ("--board ulx3s --build --no-compile --ecppack-freq fast", "must be a number"),
        ("--board ulx3s --build --with-jtagbone --jtagbone-chain 2", "a Xilinx board"),
        ("--board arty --load --csr-csv map.csv", "--soc-csv is for the files that a build writes"),
        (f"{ARTY} --with-bios --bios-lto", "--bios-lto is for compiling LiteX's BIOS"),
        (f"{ARTY} --with-dra --toolchain openxc7", "not supported with DRAM"),
        ("--board sim --output-dir out", "--output-dir is for the files that a build writes"),
        ("--board sim --with-bios --pty --bios-console lite", "--bios-console is for a board"),
        ("--board sim --no-compile --build-backend edalize", "edalize is not supported"),
    ],
)
def test_other_refusals(capsys, flags, message):
    assert build(flags) == 2
    assert message in capsys.readouterr().err


def test_an_unknown_log_level_is_refused(capsys):
    with pytest.raises(SystemExit, match="2"):
        build(f"{ARTY} --log-level loud")
    assert "--log-level must be one of" in capsys.readouterr().err


def test_the_flags_of_peripherals_and_outputs_take_effect():
    flags = """--uart-name crossover --with-uartbone --with-jtagbone --jtagbone-chain 2 --uart-fifo-depth 64
        --timer-uptime --with-watchdog --watchdog-width 20 --watchdog-reset-delay 77 --cpu-variant full+debug
        --csr-address-width 15 --bus-timeout 4321 --integrated-sram-size 0x800 --integrated-main-ram-size 0x1d000
        --gateware-dir g --software-dir s --include-dir i --soc-json m.json --soc-svd m.svd --memory-x m.x
        --vivado-place-directive Explore"""
    assert build(f"{ARTY} {flags}") == 0
    described = json.loads(Path("m.json").read_text())
    sizes = {name: described["memories"][name]["size"] for name in ("sram", "main_ram", "csr")}
    assert sizes == {"sram": 0x800, "main_ram": 0x1D000, "csr": 4 << 15}
    assert described["csr_bases"]["pqc"] == 0xF000_2000 and described["constants"]["overrun_fifo_bytes"] == 65
    assert {"timer0_uptime_cycles", "watchdog0_cycles", "uart_xover_rxtx"} <= described[
        "csr_registers"
    ].keys()
    verilog = Path("g/digilent_arty.v").read_text()
    assert all(text in verilog for text in ("'d4321", "'d77", "BSCANE2", "uartbone", "debug_bus_cmd_valid"))
    assert "-directive Explore" in Path("g/digilent_arty.tcl").read_text()
    assert "WATCHDOG0" in Path("m.svd").read_text() and "main_ram" in Path("m.x").read_text()
    assert Path("i/generated/csr.h").is_file()


def test_a_custom_function_unit_and_a_uart_on_jtag_are_built():
    Path("cfu.v").write_text("module Cfu; endmodule\n")
    assert build(f"{ARTY} --cpu-variant full+cfu --cpu-cfu cfu.v --uart-name jtag_uart --no-timer") == 0
    gateware = Path("build/digilent_arty/gateware")
    verilog = (gateware / "digilent_arty.v").read_text()
    assert "Cfu Cfu" in verilog and "BSCANE2" in verilog and "timer0" not in verilog
    assert (gateware / "cfu.v").is_file()
