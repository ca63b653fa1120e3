"""What a user's firmware has around it: picolibc, the heap, the time, C++ and assembly."""

import shutil
from pathlib import Path

import pytest

from litepqc.soc import profiles
from litepqc.soc.sim import Simulator
from litepqc.soc.software import firmware
from litepqc.toolchain.errors import BuildError
from sw_tests.soc.support import receive

PROGRAMS = Path(__file__).with_name("programs")
C_LIBRARY = PROGRAMS / "c_library"


def test_streams_mathematics_and_atexit(command):
    assert command("run", C_LIBRARY, typed=b"s21 hello\n")[:2] == (0, b"21 llo 6.4807\ngoodbye\n")


def heap_and_stack(command, folder):
    status, output, messages = command("run", folder, typed=b"h")
    assert status == 0, messages
    blocks, gap = map(int, output.split())
    return 1000 * blocks, gap


def test_malloc_fails_before_it_reaches_the_stack(command, tmp_path):
    folder = shutil.copytree(C_LIBRARY, tmp_path / "copy")
    heap, stack = heap_and_stack(command, folder)
    assert heap > 30_000 and heap / 3 < stack < heap / 3 + 3000

    (folder / "litepqc.yml").write_text("stack_kib: 24")
    smaller_heap, stack = heap_and_stack(command, folder)
    assert 24 * 1024 < stack < 27 * 1024 and smaller_heap < heap


def test_a_stack_that_grows_towards_a_full_heap_ends_the_program_first(command):
    status, _, messages = command("run", C_LIBRARY, typed=b"c")
    assert status == 1 and "stack overflow" in messages


def test_the_time_agrees_with_the_timer_as_the_cycle_counter_passes_32_bits(command):
    before, after = map(int, command("run", C_LIBRARY, typed=b"t")[1].split())
    assert before < 2**32 // 100 < after
    assert after - before == pytest.approx(2000, abs=10)


def test_the_time_starts_again_at_a_reset(tmp_path):
    (tmp_path / "main.c").write_text("""
        #include <litepqc/platform.h>
        #include <system.h>
        int main(void) {
            platform_write(platform_microseconds() < 100000 ? 'y' : 'n');
            platform_read();
            csrw(mcycleh, 5);
            platform_reboot();
        }
    """)
    with Simulator(profiles.named(), folder=tmp_path) as simulator:
        assert receive(simulator, 1) == b"y"
        simulator.write(b".")
        assert receive(simulator, 1) == b"y"


def test_cxx_c_and_assembly_in_one_firmware(command):
    status, output, messages = command("run", PROGRAMS / "languages", typed=b".")
    assert (status, output) == (0, b"+global +heap 42 -heap +local 14 1 0 5 mlkem768 -local -global ")
    assert "warning" not in messages


def test_new_ends_the_program_when_the_heap_is_full(command):
    status, _, messages = command("run", PROGRAMS / "languages", typed=b"o")
    assert status == 1 and "out_of_memory" in messages


def test_a_missing_picolibc_is_named(monkeypatch):
    monkeypatch.setattr(firmware, "PICOLIBC", "--specs=not-installed.specs")
    firmware._picolibc_version.cache_clear()
    with pytest.raises(BuildError, match="install Debian's picolibc-riscv64-unknown-elf"):
        firmware.versions()
