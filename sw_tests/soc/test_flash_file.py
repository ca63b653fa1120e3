"""The file that `--storage` names."""

import os
import struct
from contextlib import ExitStack

import pytest

from litepqc.soc.sim import flash_file
from litepqc.soc.software import flash_layout as layout
from sw_tests.soc.support import ROOT

HELLO = ROOT / "examples/hello"
HEADER = b"LPQCFLSH" + struct.pack("<2I", 1, 2 << 20)
BLANK = HEADER + b"\xff" * (2 << 20)
"""Format 1, as docs/storage.md describes it."""


@pytest.mark.parametrize("left", [None, b"", b"LPQCFLSH" + struct.pack("<2I", 0, 2 << 20) + b"\xff" * 9])
def test_it_is_made_if_it_is_missing_empty_or_unfinished(tmp_path, left):
    file = tmp_path / "flash"
    if left is not None:
        file.write_bytes(left)
    with flash_file.opened(file):
        assert file.read_bytes() == BLANK
    assert left or file.stat().st_mode & 0o777 == 0o600


def test_an_image_replaces_its_own_sectors_and_the_journal_and_nothing_else(tmp_path):
    (tmp_path / "flash").write_bytes(HEADER + bytes(2 << 20))
    with flash_file.opened(tmp_path / "flash") as file:
        flash_file.install(file, b"image")
    expected = bytearray(2 << 20)
    expected[: layout.SECTOR_BYTES] = b"image".ljust(layout.SECTOR_BYTES, b"\xff")
    expected[0xB_0000:0xD_0000] = b"\xff" * 0x2_0000
    assert (tmp_path / "flash").read_bytes() == HEADER + expected


REFUSED = {
    "is not a simulator's flash": b"My notes\n",
    "has format 2, and this release knows only 1": BLANK.replace(b"\x01", b"\x02", 1),
    "is damaged or cut short": BLANK[:-1],
    "is in use by another simulator": BLANK,
}


@pytest.mark.parametrize("message", REFUSED)
@pytest.mark.parametrize("words", [("run", HELLO), ("build", "--board", "sim")], ids=["run", "build"])
def test_a_file_that_cannot_be_used_is_left_alone(tmp_path, command, words, message):
    file = tmp_path / "flash"
    file.write_bytes(REFUSED[message])
    with flash_file.opened(file if "in use" in message else None):
        status, _, messages = command(*words, "--storage", file)
    assert status == 1 and f"{file} {message}" in messages
    assert file.read_bytes() == REFUSED[message]


def test_it_waits_for_a_simulator_that_is_dying(tmp_path, monkeypatch):
    with ExitStack() as dying:
        dying.enter_context(flash_file.opened(tmp_path / "flash"))
        monkeypatch.setattr(flash_file.time, "sleep", lambda _: dying.close())
        with flash_file.opened(tmp_path / "flash") as file:
            assert file.seek(0, os.SEEK_END) == len(BLANK)


def test_only_a_regular_file_will_do(tmp_path, command):
    os.mkfifo(tmp_path / "pipe")
    for name, cause in (
        ("pipe", "not a regular file"),
        (".", "Is a directory"),
        ("no/flash", "No such file"),
    ):
        status, _, messages = command("run", HELLO, "--storage", tmp_path / name)
        assert status == 1 and "cannot keep the flash in" in messages and cause in messages


def test_no_output_may_replace_it(tmp_path, command):
    file = tmp_path / "flash.fst"
    file.write_bytes(BLANK)
    status, _, messages = command("run", HELLO, "--storage", file, "--trace", file, "--force")
    assert status == 2 and "both an input and an output" in messages and file.read_bytes() == BLANK


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--board arty --build --storage f", "--storage is for the simulator"),
        ("--board arty --flash --with-storage", "--with-storage goes into the bitstream"),
        ("--board sim --no-compile-gateware --storage f", "--storage is for a simulator that runs"),
    ],
)
def test_a_flag_that_would_do_nothing_is_refused(command, flags, message):
    status, _, messages = command("build", *flags.split())
    assert status == 2 and message in messages
