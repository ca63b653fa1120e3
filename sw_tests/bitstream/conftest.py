"""Bitstreams from the real build command. Each profile is routed once, whatever its firmware and key."""

import sys
from functools import cache
from pathlib import Path

import pytest

from litepqc.toolchain import tools
from sw_tests.bitstream.decoder import read_frames

ROOT = Path(__file__).parents[2]


class Build:
    def __init__(self, folder, profile, *flags):
        command = [sys.executable, ROOT / "build.py", "--board", "arty", "--toolchain", "openxc7", "--build"]
        tools.run([*command, "--profile", profile, *flags, "--output-dir", folder], folder)
        self.frames = read_frames(folder / "gateware/digilent_arty.bit")
        self.firmware = (folder / "software/firmware/firmware.bin").read_bytes()


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """Takes a profile and any other flags of build.py."""
    return cache(lambda profile, *flags: Build(tmp_path_factory.mktemp(profile), profile, *flags))
