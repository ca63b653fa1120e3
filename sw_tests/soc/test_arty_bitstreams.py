"""`build.py --toolchain openxc7` on whole SoCs. sw_tests/bitstream runs the logic of what it makes."""

import re
import struct
from dataclasses import replace
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization

from litepqc.boards import loader_record, programmers
from litepqc.host import cli
from litepqc.toolchain import router
from litepqc.toolchain.errors import BuildError
from sw_tests.soc.boot import boot_key, private_key

pytestmark = [pytest.mark.full, pytest.mark.timeout(3 * 3600)]

IDCODES = {"a7-35": 0x0362_D093, "a7-100": 0x0363_1093}
WRITE_IDCODE = 0x3001_8001


def build(folder, *flags):
    """The files to load and to flash."""
    command = [
        "build",
        "--board",
        "arty",
        "--toolchain",
        "openxc7",
        "--build",
        "--output-dir",
        folder,
        *flags,
    ]
    assert cli.main(list(map(str, command))) == 0
    return [Path(folder, f"gateware/digilent_arty.{extension}") for extension in ("bit", "bin")]


def public_key_file(folder, seed):
    form = serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
    (folder / "boot.pub").write_bytes(private_key(seed=seed).public_key().public_bytes(*form))
    return folder / "boot.pub"


def forbid_routing(monkeypatch):
    monkeypatch.setattr(router, "run", lambda *_, **__: pytest.fail("new software needs no new route"))


@pytest.mark.parametrize(
    ("profile", "variant"),
    [*((name, "a7-35") for name in ("compact", "default", "mlkem", "nist", "saber")), ("fast", "a7-100")],
    ids=lambda value: value,
)
def test_every_profile_gives_a_bitstream_for_its_part(tmp_path, capsys, profile, variant):
    to_load, to_flash = (
        file.read_bytes() for file in build(tmp_path, "--profile", profile, "--variant", variant)
    )
    assert "Every check has passed" in capsys.readouterr().err
    assert to_flash.startswith(b"\xff" * 32) and to_load.endswith(to_flash)
    assert struct.pack(">2I", WRITE_IDCODE, IDCODES[variant]) in to_flash[:400]


def test_the_coprocessor_meets_a_faster_clock_of_its_own(tmp_path, capsys):
    build(tmp_path, "--pqc-clk-freq", "120e6")
    assert re.search(r"Every check has passed.* Its coprocessor .* runs at 120\b", capsys.readouterr().err)


def test_the_token_with_its_loader_gives_a_bitstream(tmp_path, capsys):
    build(tmp_path, "--token", "--boot-key", public_key_file(tmp_path, seed=1))
    assert "Every check has passed" in capsys.readouterr().err


def test_other_firmware_is_loaded_and_flashed_without_a_new_route(tmp_path, monkeypatch):
    console = build(tmp_path, "--profile", "compact")[1].read_bytes()
    forbid_routing(monkeypatch)
    programmed = []
    monkeypatch.setattr(programmers, "require", lambda name, board: None)
    monkeypatch.setattr(programmers, "program", lambda *arguments: programmed.append(arguments[3:5]))

    (tmp_path / "app").mkdir()
    (tmp_path / "app/main.c").write_text("int main(void) { return 0; }\n")
    to_load, to_flash = build(
        tmp_path, "--profile", "compact", "--firmware", tmp_path / "app", "--load", "--flash"
    )
    assert programmed == [(str(to_load), False), (str(to_flash), True)]
    assert len(to_flash.read_bytes()) == len(console) and to_flash.read_bytes() != console
    assert build(tmp_path, "--profile", "compact")[1].read_bytes() == console


def test_another_boot_key_needs_no_new_route_and_is_recorded(tmp_path, monkeypatch):
    def with_key(seed):
        return build(tmp_path, "--profile", "nist", "--boot-key", public_key_file(tmp_path, seed))[1]

    first = with_key(1).read_bytes()
    forbid_routing(monkeypatch)
    second = with_key(2)
    assert second.read_bytes() != first
    public = private_key(seed=2).public_key().public_bytes_raw()
    assert loader_record.confirms(second, replace(boot_key(), public=public, min_version=0))
    with pytest.raises(BuildError, match="another --boot-key"):
        loader_record.confirms(second, replace(boot_key(), min_version=0))
