"""A user's own firmware: `litepqc run`, and `build --firmware`."""

import fcntl
import os
import random
import re
import struct
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
import serial

from litepqc.host import cli, files
from litepqc.soc import profiles
from litepqc.soc.integration.ram import MEMORY_NAME
from litepqc.soc.sim import Simulator
from litepqc.soc.software import firmware
from litepqc.toolchain import tools
from sw_tests.soc.support import PATIENCE, ROOT, litepqc, receive_until
from sw_tests.support.waiting import eventually

PROGRAMS = Path(__file__).with_name("programs")
ENDINGS = PROGRAMS / "endings"


def test_the_first_example_draws_a_new_secret_each_time():
    first, second = (litepqc("run", "examples/hello", cwd=ROOT, input="") for _ in range(2))
    assert first.returncode == 0, first.stderr
    assert (second.returncode, second.stderr) == (0, "")
    secrets = [
        re.search(r"(?m)^Both sides have the secret (\w{8})", run.stdout)[1] for run in (first, second)
    ]
    assert secrets[0] != secrets[1]


@pytest.mark.parametrize(
    ("typed", "status"), [("r", 42), ("n", 253), ("x", 8), ("?", 0), ("p!", 7), ("i", 0), ("a", 7)]
)
def test_the_status_is_what_main_returns(command, typed, status):
    assert command("run", ENDINGS, typed=typed.encode())[:2] == (status, b"")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("D", r"stack overflow at 0x\w+, in descend \(main.c:\d+\)"),
        ("F", r"stack overflow at 0x\w+, in large_frame"),
        ("A", r"too long for the stack\) at 0x\w+, in long_array"),
        ("I", r"illegal instruction\) at 0x\w+, in main"),
        ("M", r"misaligned load\) at 0x\w+, in main"),
        ("N", r"store to invalid address 0x00000000 by the instruction at 0x\w+, in main"),
        ("S", r"assert\(one == 2\) failed, in main \(main.c:\d+\)"),
        ("B", r"abort at 0x\w+, in main"),
        ("", r"waits for input, and standard input has ended"),
    ],
)
def test_a_crash_is_reported_with_its_cause(command, typed, message):
    status, output, messages = command("run", ENDINGS, typed=typed.encode())
    assert (status, output) == (1, b"")
    assert re.search(message, messages), messages


def test_ctrl_c_names_the_line_that_hangs_with_interrupts_off(command, monkeypatch):
    recent = Simulator.recent_instructions

    def once_only_the_loop_is_left(simulator):
        eventually(lambda: len(set(recent(simulator))) < 24)
        return recent(simulator)

    monkeypatch.setattr(Simulator, "recent_instructions", once_only_the_loop_is_left)
    monkeypatch.setattr(files, "write_stdout", Mock(side_effect=KeyboardInterrupt))
    status, _, messages = command("run", ENDINGS, typed=b"H")
    line = (ENDINGS / "main.c").read_text().partition("/* Here. */")[0].count("\n") + 1
    assert status == 130
    assert messages.endswith(f"interrupted in hang (main.c:{line})\n")


def test_any_bytes_pass_both_ways(command):
    almost_the_mark = bytes(0x80 | (0x79 + 37 * i) & 0xFF for i in range(15))
    data = random.Random(1).randbytes(5000) + almost_the_mark[:1] + 2 * almost_the_mark
    assert command("run", ENDINGS, typed=b"e" + data)[:2] == (1, data)


def test_input_that_is_not_blocking_has_not_ended_while_it_is_empty(monkeypatch, capfdbinary):
    source, sink = os.pipe()
    os.set_blocking(source, False)
    os.write(sink, b"eping")
    echoed = bytearray()

    def answer(data):
        """The pipe has been empty since the firmware got what it now echoes."""
        echoed.extend(data)
        if echoed == b"ping":
            os.write(sink, b"pong")
            os.close(sink)

    monkeypatch.setattr(files, "write_stdout", answer)
    with open(source) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        cli.main(["run", str(ENDINGS)])
    assert echoed == b"pingpong"


def test_output_that_cannot_all_be_written_is_a_failure():
    """Unbuffered, a write to a full pipe that does not block takes a part or nothing, and raises no error."""
    source, sink = os.pipe()
    os.set_blocking(sink, False)
    os.write(sink, bytes(fcntl.fcntl(sink, fcntl.F_GETPIPE_SZ)))
    with open(source), open(sink, "w") as full:
        command = [sys.executable, "-u", "-m", "litepqc.host", "run", ROOT / "examples/hello"]
        done = subprocess.run(
            command, input="", stdout=full, stderr=subprocess.PIPE, text=True, timeout=PATIENCE
        )
    assert done.returncode == 1 and "cannot write standard output" in done.stderr


def test_printf_agrees_with_the_hosts(command, tmp_path):
    tools.run(["gcc", "-w", PROGRAMS / "formats/main.c", "-o", "formats"], tmp_path)
    expected = tools.run([tmp_path / "formats"])
    status, output, _ = command("run", PROGRAMS / "formats")
    assert (status, output.decode()) == (0, expected)


def test_an_edit_compiles_only_the_users_files(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("@my firmware").mkdir()
    Path("@my firmware/main.c").write_text("int answer(void);\nint main(void) { return answer(); }\n")
    Path("@my firmware/more.c").write_text('#include "../answer.h"\nint answer(void) { return ANSWER; }\n')
    for answer in (3, 4):
        Path("answer.h").write_text(f"#define ANSWER {answer}\n")
        status, _, messages = command("run", "@my firmware")
        assert status == answer
    assert messages == ""


def test_the_compilers_messages_come_through(command, tmp_path):
    (tmp_path / "main.c").write_text("int main(void)\n{\n    int unused;\n" + "    no such;\n" * 40 + "}\n")
    status, _, messages = command("run", tmp_path)
    assert status == 1
    assert f"{tmp_path}/main.c:4:5: error: unknown type name" in messages
    assert "warning: unused variable" in messages
    assert messages.endswith("did not build, for the reason above\n")


def test_too_large_a_firmware_is_told_by_how_much(command, tmp_path):
    def run(size):
        (tmp_path / "main.c").write_text(f"volatile char a[{size}]; int main(void) {{ return a[1]; }}")
        return command("run", tmp_path)

    status, _, messages = run(firmware.RAM_BYTES)
    assert status == 1 and "does not fit the on-chip RAM" in messages
    excess = int(re.search(r"overflowed by (\d+) bytes", messages)[1])
    assert run(firmware.RAM_BYTES - excess)[0] == 0
    assert "by 16 bytes" in run(firmware.RAM_BYTES - excess + 16)[2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run missing", "missing is not a folder"),
        ("run software/main.c", "is not a folder"),
        ("run .", "there is no C file"),
        ("build --board arty --load --firmware software", "add --build"),
        ("build --board arty --build --no-compile --firmware software", "needs the compiler"),
        (
            "build --board sim --profile compact --build --firmware software --output-dir .",
            "the build regenerates",
        ),
    ],
)
def test_what_cannot_work_is_refused(command, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    Path("software").mkdir()
    Path("software/main.c").write_text("int main(void) {}")
    status, _, messages = command(*arguments.split())
    assert status == 2
    assert message in messages
    assert Path("software/main.c").exists()


@pytest.mark.parametrize("noise", ["none", "stuck", "biased"])
def test_a_bad_source_gives_an_error_and_no_key(noise):
    with (
        Simulator(profiles.named(), folder=ENDINGS, noise=noise, pty=True) as simulator,
        serial.Serial(simulator.port, timeout=PATIENCE) as port,
    ):
        port.write(b"k")
        assert port.read_until(b"\n") == b"0" * 32 + b"exit: status 6\n"


def test_a_source_that_dies_after_one_key_gives_no_second():
    """It gets stuck at the first input."""
    with Simulator(profiles.named(), folder=PROGRAMS / "two_keys", noise="dying") as simulator:
        assert receive_until(simulator, b"\n") == b"status 0, a key\n"
        simulator.write(b"k")
        assert receive_until(simulator, b"\n") == b"status -6, no key\n"


def test_the_simulator_as_a_board_runs_it_too(command):
    assert command("build", "--board", "sim", "--firmware", ENDINGS, typed=b"r")[0] == 42


@pytest.mark.full
@pytest.mark.parametrize(
    ("board", "top"), [("arty", "digilent_arty"), ("kc705", "xilinx_kc705"), ("ulx3s", "radiona_ulx3s")]
)
def test_a_boards_ram_holds_it_in_place_of_the_console(command, tmp_path, board, top):
    flags = ["--build", "--no-compile-gateware", "--firmware", ROOT / "examples/hello"]
    assert command("build", "--board", board, *flags, "--output-dir", tmp_path)[0] == 0
    image = (tmp_path / "software/firmware/firmware.bin").read_bytes()
    words = [int(line, 16) for line in (tmp_path / f"gateware/{top}_{MEMORY_NAME}.init").read_text().split()]
    assert struct.pack(f"<{len(words)}I", *words).startswith(image)
    assert b"Hello from my own firmware" in image
    assert b"pqc> " not in image
