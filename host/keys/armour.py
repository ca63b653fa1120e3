"""Blocks between BEGIN and END lines, as in PEM, however the text around them was saved."""

import re
import textwrap
from dataclasses import dataclass

from litepqc.host.keys.material import FormatError

_BOUNDARY = re.compile(r"-----\s*(BEGIN|END)\s+([A-Z0-9][A-Z0-9\s]{0,60})-----", re.IGNORECASE)
_DAMAGED_BEGIN = re.compile(r"BEGIN\W(\w+\W){0,2}(KEY|CERTIFICATE|CIPHERTEXT)")


@dataclass(frozen=True, repr=False)
class Block:
    """One block, with the text above and below it as far as its neighbours. `inside` is None if it has no end."""

    label: str
    above: str
    inside: str | None
    below: str

    @property
    def body(self) -> str:
        if self.inside is None:
            raise FormatError(f"is cut short: it has no END {self.label} line")
        return self.inside


def blocks(words: str) -> list[Block]:
    """The blocks in a text. There are none only if it shows no sign of one."""
    parts = _BOUNDARY.split(words)
    texts = [*parts[::3], ""]  # Boundary i is between texts i and i + 1.
    marks = [
        (edge.upper(), " ".join(label.upper().split()))
        for edge, label in zip(parts[1::3], parts[2::3], strict=True)
    ]
    found = []
    for i, (edge, label) in enumerate(marks):
        if edge == "BEGIN":
            ended = marks[i + 1 : i + 2] == [("END", label)]
            found.append(Block(label, texts[i], texts[i + 1] if ended else None, texts[i + 2]))
    if marks and not found:
        raise FormatError("has lost its BEGIN line")
    if not found and _DAMAGED_BEGIN.search(words):
        raise FormatError(
            "has a damaged BEGIN line; that takes plain spaces, and five plain hyphens at each end"
        )
    return found


def noted(name: str, text: str) -> list[str]:
    """The value of each line `name: 16 hex digits` in the text beside a block.

    Any other value makes the line a comment, since a user's own notes may stand there too.
    """
    pattern = rf"(?<![\w-]){name}\W+([0-9a-f]{{16}})\b"
    return [value.lower() for value in re.findall(pattern, text, re.IGNORECASE)]


def write(label: str, body: str, headers: str = "") -> str:
    lines = "\n".join(textwrap.wrap(body, 64))
    return f"-----BEGIN {label}-----\n{headers}{lines}\n-----END {label}-----\n"
