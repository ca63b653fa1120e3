"""Rows of results as aligned text."""

from collections.abc import Mapping, Sequence
from typing import Any

Heading = str | tuple[str, str]
"""A column's title, alone or with a format for its values, such as "{:.1f}x"."""


def _cell(value: Any, form: str | None) -> str:
    if value is None:
        return "-"
    if form:
        return form.format(value)
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "met" if value else "MISSED"
    return f"{value:.4g}" if value < 1000 and value != round(value) else f"{round(value):,}"


def table(rows: Sequence[Mapping[str, Any]], headings: Mapping[str, Heading], markdown: bool = True) -> str:
    """A column for each key of `headings` that has a value in some row. Words go left, and numbers right."""
    columns = []
    for key, heading in headings.items():
        title, form = (heading, None) if isinstance(heading, str) else heading
        values = [row.get(key) for row in rows]
        if all(value is None for value in values):
            continue
        cells = [title, *(_cell(value, form) for value in values)]
        width, words = max(3, *map(len, cells)), any(isinstance(value, str) for value in values)
        cells = [cell.ljust(width) if words else cell.rjust(width) for cell in cells]
        if markdown:
            cells.insert(1, "-" * (width - 1) + ("-" if words else ":"))
        columns.append(cells)
    lines = zip(*columns, strict=True)
    return "\n".join(f"| {' | '.join(line)} |" if markdown else "  ".join(line).rstrip() for line in lines)
