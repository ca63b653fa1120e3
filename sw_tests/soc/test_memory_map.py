"""An access outside the memory map ends the program at once, with its address."""

import re
import struct
from pathlib import Path

import pytest

from litepqc.soc import profiles
from litepqc.soc.sim import Simulator
from litepqc.soc.software import firmware, places

ACCESSES = Path(__file__).with_name("programs") / "accesses"
RAM_END = firmware.RAM_ORIGIN + firmware.RAM_BYTES
SCRATCH = 0xF000_0004

OUTSIDE = {
    "null": 0,
    "below the RAM": firmware.RAM_ORIGIN - 4,
    "above the RAM": RAM_END,
    "end of the RAM's bus region": firmware.RAM_ORIGIN + 128 * 1024 - 4,
    "unmapped I/O": 0x9000_0000,
    "a page of CSRs that no peripheral has": 0xF000_8000,
    "top": 0xFFFF_FFFC,
}


@pytest.fixture(scope="module")
def access(tmp_path_factory):
    """Makes one access, and returns the output, the last words and the function that they point to."""
    folder = tmp_path_factory.mktemp("accesses")

    def access(kind, address, profile="default"):
        (folder / "typed").write_bytes(kind.encode() + struct.pack("<I", address))
        with (
            (folder / "typed").open() as typed,
            Simulator(profiles.named(profile), folder=ACCESSES) as simulator,
        ):
            output = b"".join(simulator.converse(typed.fileno())).decode()
            words, _, instruction = simulator.last_words().partition(" at 0x")
            place = instruction and places.locate(simulator.firmware, int(instruction, 16))
        return output, words, place

    return access


def line_of(statement):
    """In main, where the statement is the last of its kind."""
    lines = (ACCESSES / "main.c").read_text().splitlines()
    return f"main (main.c:{max(n for n, line in enumerate(lines, 1) if statement in line)})"


@pytest.mark.parametrize("address", OUTSIDE.values(), ids=OUTSIDE)
def test_a_store_ends_the_program(access, address):
    words = f"crash: store to invalid address {address:#010x} by the instruction"
    assert access("s", address) == ("", words, line_of("address = 1"))


@pytest.mark.parametrize(("kind", "address"), [("l", 0), ("l", RAM_END + 1), ("m", 0x9000_0003)])
def test_a_load_ends_it_even_with_interrupts_off(access, kind, address):
    words = f"crash: load from invalid address {address:#010x} by the instruction"
    assert access(kind, address) == ("", words, line_of("(void)*"))


@pytest.mark.parametrize("address", [0, RAM_END, SCRATCH])
def test_a_jump_ends_it(access, address):
    words = f"crash: jump to invalid address {address:#010x} after the call"
    assert access("j", address) == ("", words, line_of("address)()"))


def test_a_store_in_an_interrupt_handler_ends_it(access):
    output, words, place = access("i", RAM_END)
    assert output == "" and f"store to invalid address {RAM_END:#010x}" in words
    assert place.startswith("on_timer")


@pytest.mark.parametrize(
    ("kind", "address"), [("l", firmware.RAM_ORIGIN), ("l", RAM_END - 1), ("s", SCRATCH), ("i", SCRATCH)]
)
def test_the_map_itself_is_open_and_the_timer_interrupts(access, kind, address):
    assert access(kind, address)[:2] == ("went on", "exit: status 0")


@pytest.mark.parametrize("profile", ["default", pytest.param("fast", marks=pytest.mark.full)])
@pytest.mark.parametrize("address", [RAM_END - 63, RAM_END])
def test_the_dma_refuses_a_buffer_that_leaves_the_ram(access, profile, address):
    """It checks before it moves a byte, so the call can return an error."""
    assert re.fullmatch(r".*BUS_ADDRESS.*, went on", access("d", address, profile)[0])
    assert access("d", RAM_END - 64, profile)[0] == "went on"
