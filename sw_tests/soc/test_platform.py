"""The firmware's platform layer and the simulator, seen through probe.c."""

import os
import random
import signal
import struct

import pytest
import serial

from litepqc.soc import profiles
from litepqc.soc.sim import Simulator
from litepqc.toolchain.errors import BuildError, SimulatorError
from sw_tests.soc.support import PATIENCE, PROBE, asleep, descendants, receive, receive_until
from sw_tests.support.waiting import eventually

BOOTED = b"\x07"
FAST_BAUD = 400_000  # 2,500 cycles a byte, so that the probe's stall lasts 80 bytes.


@pytest.fixture
def probe(request):
    with Simulator(profiles.named(), sources=[PROBE], **getattr(request, "param", {})) as simulator:
        assert receive(simulator, 1) == BOOTED
        yield simulator


def letters(count):
    return bytes(random.Random(count).choices(b"abcdefghijklmnopqrstuvwxyz", k=count))


def vsim(simulator):
    """The model's process. Other tests' simulators may be running beside it, and process IDs wrap round."""
    (pid,) = (pid for pid, name in descendants(simulator._process.pid).items() if name == "Vsim")
    return pid


def test_flow_control_loses_nothing_while_the_firmware_is_busy(probe):
    text = letters(6000)
    probe.write(b"S" + text[:3000] + b"U" + text[3000:])
    assert receive(probe, len(text)) == text


def test_the_coprocessor_is_the_profiles(probe):
    probe.write(b"G")
    assert receive(probe, 4) == struct.pack("<I", profiles.PROFILES["default"].signature)


def test_a_measurement_repeats_exactly_even_while_bytes_arrive(probe):
    probe.write(b"M")
    quiet = receive(probe, 4)
    probe.write(b"M" + letters(2000) + b"M")
    assert receive(probe, 2008) == quiet + letters(2000) + quiet


def test_copies_and_fills_at_every_alignment(probe):
    expected = b""
    for i in range(16):
        a, b = bytearray(range(48)), bytearray(range(100, 148))
        to, source = i % 4, i // 4
        a[to : to + 2 * i + 3] = b[source : source + 2 * i + 3]
        a[to : to + 20] = a[source : source + 20]
        b[to : to + 2 * i] = bytes([i]) * 2 * i
        expected += a + b
    probe.write(b"C")
    assert receive(probe, len(expected)) == expected


def test_a_reboot_restores_the_variables(probe):
    probe.write(b"xR")
    assert receive(probe, 2) == b"x" + BOOTED


def test_a_boot_zeroes_the_variables_and_the_stack(probe):
    probe.write(b"KK")
    *_, variable, stack = struct.unpack("<4I", receive(probe, 16))
    assert variable == 64 and stack > 20_000
    probe.write(b"R")
    assert receive(probe, 1) == BOOTED
    probe.write(b"K")
    assert receive(probe, 8) == bytes(8)


def test_a_trap_is_reported_even_with_a_broken_stack_pointer(probe):
    probe.write(b"T")
    report = receive_until(probe, b"\r\n" + BOOTED)
    assert report.startswith(b"\r\nerror hardware: CPU trap with mcause 0x00000002 at 0x4000")


def test_a_stray_store_is_reported_with_its_address(probe):
    probe.write(b"W")
    report = receive_until(probe, b"\r\n" + BOOTED)
    assert b"mcause 0x0000000f" in report and b"mtval 0x4001c100" in report


@pytest.mark.parametrize("probe", [{"baud": FAST_BAUD}], indirect=True)
def test_a_serial_line_loses_nothing_while_interrupts_are_on(probe):
    probe.write(b"U" + letters(150))
    assert receive(probe, 150) == letters(150)


@pytest.mark.parametrize("probe", [{"baud": FAST_BAUD}], indirect=True)
def test_an_overrun_is_marked_where_it_happened(probe):
    probe.write(b"S" + letters(17))  # The FIFO holds exactly this much.
    assert receive(probe, 17) == letters(17)
    probe.write(b"S" + letters(18))
    assert receive(probe, 18) == letters(18)[:17] + b"!"
    probe.write(b"S" + letters(120) + b".")
    kept, rest = receive_until(probe, b".")[:-1].split(b"!")
    assert kept == letters(120)[:17]
    assert 30 < len(rest) < 50
    assert letters(120).endswith(rest)


def test_entropy_is_fresh_each_time(probe):
    replies = []
    for _ in range(2):
        probe.write(b"E")
        replies.append(receive(probe, 130))
    assert [reply[:2] for reply in replies] == [b"\x01\x00"] * 2
    assert replies[0] != replies[1]


@pytest.mark.parametrize(
    ("probe", "failed"),
    [({"noise": noise}, noise != "none") for noise in ("none", "stuck", "biased", "dying")],
    indirect=["probe"],
)
def test_a_bad_source_gives_no_entropy(probe, failed):
    probe.write(b"E")
    assert receive(probe, 130) == bytes([0, failed]) + bytes(128)


@pytest.mark.parametrize(
    ("probe", "reply"),
    [({"noise": "biased"}, b"\x01" + b"\x7f" * 6), ({"noise": "none"}, bytes(7))],
    indirect=["probe"],
)
def test_raw_samples_are_given_unjudged(probe, reply):
    probe.write(b"N")
    assert receive(probe, 7) == reply


def test_an_idle_simulator_sleeps_and_a_dead_one_is_reported(probe):
    eventually(lambda: asleep(vsim(probe)))
    os.kill(vsim(probe), signal.SIGKILL)
    with pytest.raises(SimulatorError, match="stopped with status 137"):
        probe.read(PATIENCE)
    with pytest.raises(SimulatorError):
        probe.write(b"x")


def test_a_pseudo_terminal_serves_one_client_after_another():
    with Simulator(profiles.named(), sources=[PROBE], pty=True) as simulator:
        for text in (b"first\r\n\x03.", b"second."):
            with serial.Serial(simulator.port, 115200, timeout=PATIENCE) as port:
                port.write(text)
                assert port.read_until(b".").removeprefix(BOOTED) == text


def test_the_linker_refuses_firmware_that_leaves_no_stack(tmp_path):
    source = tmp_path / "large.c"
    source.write_text("volatile char large[104 * 1024]; int main(void) { return large[1]; }")
    with pytest.raises(BuildError, match="does not fit the on-chip RAM"):
        Simulator(profiles.named(), sources=[source]).__enter__()


def test_a_missing_tool_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(BuildError, match="gcc is not installed: install Debian's"):
        Simulator(profiles.named()).__enter__()
