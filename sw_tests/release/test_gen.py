"""The keys, files and Verilog ports of `litepqc gen`."""

import json
import re
from pathlib import Path

import pytest

PORTS = json.loads(Path(__file__).with_name("gen_ports.json").read_text())
FILES = """csr.csv csr.json litepqc.mk include/litepqc.h include/litepqc/mlkem768.h include/system.h
    include/generated/csr.h include/generated/pqc_commands.h""".split()  # noqa: SIM905

# Each gives its module, its base and its groups of ports.
CASES = {
    "name: mine\nprofile: default\nbus: wishbone\nbursting: true\nbase: 0x90001000\nmultiplier: ntt\n"
    'butterflies: 1\nrings: ["256:3329"]\ndma: true': ("mine", 0x9000_1000, "wishbone ctrl", "wishbone dma"),
    "profile: saber\nbus: axi-lite\nchannels: 2": ("litepqc", 0x8000_0000, "axi-lite ctrl", "axi-lite dma"),
    "profile: compact\nschoolbook: plain\ninsecure_lfsr: true": ("litepqc", 0x8000_0000, "wishbone ctrl"),
    "profile: mdf\nlanes: 2\nbus: axi-lite\ndma: false": ("litepqc", 0x8000_0000, "axi-lite ctrl"),
    "profile: mdf\nlanes: 2\nstage_cycles: 7\ndma: false": ("litepqc", 0x8000_0000, "wishbone ctrl"),
    'butterflies: 1\nrlwe: "256:32257:2.6"\ndma: false': ("litepqc", 0x8000_0000, "wishbone ctrl"),
}


def ports(verilog, module):
    header = re.search(rf"^module {module}\s*\((.*?)\);", verilog, re.M | re.S)[1]
    found = re.findall(r"(input|output|inout)\s+(?:wire|reg)?\s*(?:\[(\d+):0\])?\s*(\w+)", header)
    return {name: f"{direction} {int(top or 0) + 1}" for direction, top, name in found}


@pytest.mark.parametrize(
    "settings",
    CASES,
    ids=["wishbone", "axi-lite", "wishbone-no-dma", "axi-lite-no-dma", "deep-mdf", "custom-rlwe"],
)
def test_gen(litepqc, tmp_path, settings):
    module, base, *groups = CASES[settings]
    (tmp_path / "gen.yml").write_text(f"{settings}\n")
    folder, flags = ("out", ["--output-dir", "out"]) if module == "mine" else ("build/gen", [])
    litepqc("gen", "gen.yml", *flags, cwd=tmp_path)
    out = tmp_path / folder
    verilog = (out / f"{module}.v").read_text()
    tables = re.findall(r'\$readmemh\("([^"]+)"', verilog)
    assert [name for name in FILES + tables if not (out / name).is_file()] == []
    assert list((out / "lib").rglob("*.c"))
    assert json.loads((out / "csr.json").read_text())["csr_bases"]["pqc"] == base

    found = ports(verilog, module)
    released = {name: port for group in ("common", *groups) for name, port in PORTS[group].items()}
    assert {name: found.get(name) for name in released} == released
    assert any(name.startswith("dma_") for name in found) == (len(groups) == 2)


@pytest.mark.parametrize("settings", ["nosuchkey: 1", "bus: nosuchbus", "base: 1"])
def test_bad_settings_are_bad_usage(litepqc, tmp_path, settings):
    (tmp_path / "gen.yml").write_text(f"{settings}\n")
    assert settings.partition(":")[0].encode() in litepqc("gen", "gen.yml", status=2, cwd=tmp_path).stderr
