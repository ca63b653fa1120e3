"""Prints docs/reference.md from the tables that the gateware and the C headers are made from."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from litex.gen import LiteXModule
from litex.soc.interconnect.csr import CSRStatus

from litepqc.gateware.control.lists import PIECE_BYTES
from litepqc.gateware.features import NEEDS
from litepqc.gateware.isa.commands import COMMANDS, FAULT_DOCS, FIELDS, LIST_OFFSET_BITS, OPCODE
from litepqc.gateware.isa.formats import CodingId
from litepqc.gateware.isa.registers import add_registers
from litepqc.gateware.units.rounder import roundings
from litepqc.model.formats.codings import words
from litepqc.model.hashes import Hash
from litepqc.model.rings import MLDSA, MLKEM
from litepqc.model.schemes.mldsa import MLDSA_SETS
from litepqc.soc.software.codegen.contents import Contents

_CONTENTS = Contents.of(None, *MLDSA_SETS)
_ALL = replace(_CONTENTS.signing, rings=(*_CONTENTS.cpu.rings, MLDSA))  # A build with every built-in set.

_LISTS = f"""## Lists

`run` has the coprocessor fetch commands from memory, {PIECE_BYTES} bytes at a time, so that the CPU is free. A list is
little-endian command words at any address that the DMA can read, and must not change until the coprocessor is idle.

The `bases` words that follow a `run` in the queue are addresses, numbered from 1. Within the list, an `address` operand
holds such a number in bits 31:{LIST_OFFSET_BITS} and an offset from that base in bits {LIST_OFFSET_BITS - 1}:0. So a
list holds no address of its own, and can lie in a ROM. It may hold no `run`, and a `wipe` only as its last command.
"""


def _section(title: str, text: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in (columns, ["---"] * len(columns), *rows)]
    return f"## {title}\n\n{text}\n\n" + "\n".join(lines) + "\n"


def _bits(offset: int, size: int) -> str:
    return f"{offset + size - 1}:{offset}" if size > 1 else str(offset)


def _registers() -> LiteXModule:
    module = LiteXModule()
    add_registers(module, signature=0)
    return module


def _register_rows() -> Iterable[Sequence[object]]:
    for index, csr in enumerate(_registers().get_csrs()):
        access = "read" if isinstance(csr, CSRStatus) and csr.read_only else "read, write"
        if csr.name.startswith("ev_"):
            purpose = {
                "status": "Always 0.",
                "pending": "Events so far; write 1 to clear.",
                "enable": "Which interrupt.",
            }
            yield f"0x{4 * index:02x}", f"`{csr.name}`", "1:0", access, purpose[csr.name.removeprefix("ev_")]
            continue
        fields = csr.fields.fields if hasattr(csr, "fields") else []
        yield f"0x{4 * index:02x}", f"`{csr.name}`", "" if fields else "31:0", access, csr.description
        for field in fields:
            yield "", f"`{csr.name}.{field.name}`", _bits(field.offset, field.size), "", field.description


def _coding_rows() -> Iterable[Sequence[object]]:
    yield CodingId.WORDS.value, "`WORDS`", "any", "16, 32 or 64", words(MLKEM).doc
    codings = [c for c in _ALL.codings if c != words(c.ring)]
    for c in sorted(codings, key=_ALL.number):
        yield _ALL.number(c), f"`{c.name}`", c.ring, c.bits, c.doc


def _distribution_rows() -> Iterable[Sequence[object]]:
    for d in sorted(_ALL.distributions, key=_ALL.number):
        yield _ALL.number(d), f"`{d.name}`", d.ring, d.doc


def page() -> str:
    events = _registers().ev
    sections = [
        "# Command and register reference\n\n"
        "<!-- Generated: .venv/bin/python -m litepqc.soc.software.codegen.reference > docs/reference.md -->\n\n"
        "What a driver needs. [The programmer's guide](programming.md) covers the C library, which hides all of it,\n"
        "and [the architecture](architecture.md) explains how commands overlap.\n",
        _section(
            "Registers",
            "Offsets are from the coprocessor's CSR base. In a LiteX SoC the names start with `pqc_`.",
            ("Offset", "Register", "Bits", "Access", "Meaning"),
            _register_rows(),
        ),
        _section(
            "Events",
            "The bits of the `ev_` registers.",
            ("Bit", "Event", "Meaning"),
            ((i, f"`{name}`", getattr(events, name).description) for i, name in enumerate(("done", "fault"))),
        ),
        _section(
            "Commands",
            f"A command is one or two 32-bit words, with its opcode in bits {_bits(OPCODE.offset, OPCODE.bits)} "
            "of the first. The results are those of\nrunning the commands one after another. Slots may coincide "
            "unless a command says otherwise.",
            ("Opcode", "Command", "Operands", "Words", "Needs", "Effect"),
            (
                (c.opcode, f"`{c.name}`", ", ".join(c.operands), c.words, NEEDS.get(c.needs, ""), c.doc)
                for c in COMMANDS.values()
            ),
        ),
        _section(
            "Operands",
            "Bits 63:32 are the second word.",
            ("Operand", "Bits", "Meaning"),
            ((f"`{name}`", _bits(f.offset, f.bits), f.doc) for name, f in FIELDS.items()),
        ),
        _LISTS,
        _section(
            "Codings",
            "Fields are packed least significant bit first. A build has `WORDS`, and what its sets use in each ring.",
            ("Number", "Coding", "Ring", "Bits", "Field"),
            _coding_rows(),
        ),
        _section(
            "Distributions",
            "A build has those that its sets use. A custom set's Gaussian takes the next number.",
            ("Number", "Distribution", "Ring", "Draws"),
            _distribution_rows(),
        ),
        _section(
            "Roundings",
            "Each splits a coefficient into a high and a low part. A build has those that its signature sets use.",
            ("Number", "Rounding", "Ring", "Splits"),
            ((number, f"`{r.name}`", r.ring, r.doc) for number, r in roundings(_ALL).items()),
        ),
        _section(
            "Hash functions",
            "Those of FIPS 202.",
            ("Number", "Function", "Bytes in a block"),
            ((h.value, f"`{h.name}`", h.rate) for h in Hash),
        ),
        _section(
            "Faults",
            "A fault drops every unfinished command and wipes. The coprocessor then ignores commands until "
            "`control.reset`.",
            ("`status.fault`", "Name", "Cause"),
            ((fault.value, f"`{fault.name}`", doc) for fault, doc in FAULT_DOCS.items()),
        ),
    ]
    return "\n".join(sections)


if __name__ == "__main__":
    print(page(), end="")
