"""Writing C."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping


def struct(**fields: object) -> str:
    return "{" + ", ".join(f".{name} = {value}" for name, value in fields.items()) + "}"


def array(declaration: str, items: Iterable[object]) -> str:
    texts = [f"{item}," for item in items]
    lines = texts if any(" " in text for text in texts) else textwrap.wrap(" ".join(texts), 104)
    return "\n    ".join([f"{declaration} = {{", *lines]) + "\n};"


def defines(values: Mapping[str, object]) -> Iterator[str]:
    """A macro PQC_<name> for each."""
    return (f"#define PQC_{name} {value}" for name, value in values.items())


def mask(bits: Iterable[int]) -> str:
    return f"{sum(1 << bit for bit in set(bits)):#x}u"
