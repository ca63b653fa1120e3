"""The generated reference page."""

from pathlib import Path

from litepqc.gateware import reference
from litepqc.gateware.commands import COMMANDS, FIELDS, OPCODE


def test_the_page_is_current():
    assert (Path(__file__).parents[2] / "docs/reference.md").read_text() == reference.page()


def test_no_command_has_operands_that_overlap():
    for command in COMMANDS.values():
        fields = [OPCODE, *(FIELDS[name] for name in command.operands)]
        bits = [bit for field in fields for bit in range(field.offset, field.offset + field.bits)]
        assert len(bits) == len(set(bits)), command.name
