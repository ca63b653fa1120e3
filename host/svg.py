"""What the pictures share."""

from collections.abc import Iterable
from math import ceil, floor, log10


def label(x: float, y: float, words: str, anchor: str = "start", style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" {style}>{words}</text>'


def decades(values: list[float]) -> range:
    """The powers of ten that a logarithmic axis needs for these values."""
    return range(floor(log10(min(values))), ceil(log10(max(values)) + 1e-9) + 1)


def picture(width: int, height: int, shapes: Iterable[str]) -> str:
    size = f'width="{width}" height="{height}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([head, f'<rect {size} fill="white"/>', *shapes, "</svg>\n"])
