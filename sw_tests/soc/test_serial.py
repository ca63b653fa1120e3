"""The console as a board offers it: on a serial line with no flow control, and behind a terminal device."""

import hashlib
import random
import subprocess

import pytest
import serial

from litepqc.soc import profiles
from litepqc.soc.sim import Simulator, build
from litepqc.soc.software import firmware
from sw_tests.soc.support import (
    PATIENCE,
    PROBE,
    ROOT,
    alive,
    descendants,
    litepqc,
    litex_term,
    receive_until,
)
from sw_tests.support.waiting import eventually

PROMPT = b"pqc> "
# A byte lasts as many cycles as at 115200 baud on the slowest board, whose clock is 50 MHz.
BOARD_BAUD = 115200 * build.CLOCK_HZ // 50_000_000


def hash_request(size):
    data = random.Random(size).randbytes(size)
    request = f"hash alg=sha3-512 path=cpu data={data.hex()}"
    return request.encode(), f"digest={hashlib.sha3_512(data).hexdigest()}".encode()


@pytest.mark.full
@pytest.mark.timeout(3600)
def test_the_longest_request_at_full_speed_loses_nothing():
    request, digest = hash_request(4096)
    request = request.replace(b" data=", b" data=".rjust(32768 - len(request) + 6))
    assert len(request) == 32768
    with Simulator(profiles.named(), baud=BOARD_BAUD) as simulator:
        receive_until(simulator, PROMPT)
        simulator.write(request + b"\n")
        assert receive_until(simulator, PROMPT).split(b"\r\n")[:2] == [request, digest]


def test_an_overrun_from_pasted_requests_is_reported_and_the_next_request_works():
    (slow, slow_digest), (quick, quick_digest) = hash_request(300), hash_request(20)
    with Simulator(profiles.named(), baud=BOARD_BAUD) as simulator:
        receive_until(simulator, PROMPT)
        simulator.write(b"\n".join([b"echo on=0", slow, quick, quick, b""]))
        heard = b""
        while heard.count(PROMPT) < 4:
            heard += receive_until(simulator, PROMPT)
    _, first, second, third, _ = heard.split(PROMPT)
    assert first.startswith(slow_digest)
    assert second.startswith(b"error syntax: ")
    assert b"overrun" in second
    assert third.startswith(quick_digest)


def test_the_simulators_terminal_is_driven_like_a_board():
    request, digest = hash_request(3)
    with subprocess.Popen(
        [ROOT / "build.py", "--board", "sim", "--pty"], stdout=subprocess.PIPE, text=True
    ) as board:
        try:
            port = board.stdout.readline().strip()
            result = litepqc("console", "--port", port, "--timeout", PATIENCE, input=request.decode())
            assert result.stdout.splitlines()[0] == digest.decode(), result.stderr
            with litex_term(port) as converse:
                converse(b"info\n", b"profile=default")
                # litex_term takes no lock, so it gets some of the replies' bytes, or all, or none.
                result = litepqc("console", "--port", port, "--timeout", 2, input=request.decode())
                if result.returncode:
                    assert (result.returncode, result.stdout) == (1, "")
                    assert "program" in result.stderr
                else:
                    assert result.stdout.splitlines()[0] == digest.decode()
            with serial.Serial(port, exclusive=True):
                result = litepqc("console", "--port", port, input="info")
            assert (result.returncode, result.stdout) == (1, "")
            assert "it is busy" in result.stderr
            below = descendants(board.pid)
        finally:
            board.terminate()
    eventually(lambda: not any(map(alive, below)))


def test_building_for_the_simulator_opens_its_console(tmp_path):
    result = litepqc("build", "--board", "sim", "--build", cwd=tmp_path, input="info")
    assert result.returncode == 0, result.stderr
    assert result.stdout.startswith("version=")
    assert (tmp_path / "build/sim/software/firmware/firmware.map").exists()


@pytest.mark.full
def test_the_bios_boots_the_ram_and_litex_term_loads_new_firmware():
    profile = profiles.named()
    kernel = firmware.build(firmware.console(build.design(profile, bios=True) / "include")) / "firmware.bin"
    with Simulator(profile, sources=[PROBE], bios=True, pty=True) as simulator:
        with serial.Serial(simulator.port, timeout=PATIENCE) as port:
            assert b"Liftoff" in port.read_until(b"\x07")
        with litex_term(simulator.port, "--safe", "--kernel", kernel) as converse:
            converse(b"R", b"Upload complete")
            converse(b"", PROMPT)
            request, digest = hash_request(3)
            converse(request.replace(b"cpu", b"hw") + b"\n", digest)
