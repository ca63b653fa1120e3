"""Cycles against area, as an SVG."""

from math import log10

from litepqc.host.engines.measurements import Row
from litepqc.host.svg import decades, label, picture

_WIDTH, _HEIGHT, _LEFT, _RIGHT, _TOP, _BOTTOM = 800, 560, 80, 770, 50, 505
_COLOURS = {
    "ntt": "#0072b2",
    "schoolbook": "#d55e00",
    "compact": "#cc79a7",
    "lpma": "#009e73",
    "mdf": "#444444",
}


def svg(rows: list[Row]) -> str:
    """Both axes are logarithmic. A line joins each of our points to its paper's, which is hollow."""
    xs = decades([row[key] for row in rows for key in ("lut", "published_lut") if row[key]])
    ys = decades([row[key] for row in rows for key in ("cycles", "published_cycles")])

    def place(lut: float, cycles: float) -> tuple[int, int]:
        across, up = (log10(lut) - xs[0]) / (len(xs) - 1), (log10(cycles) - ys[0]) / (len(ys) - 1)
        return round(_LEFT + across * (_RIGHT - _LEFT)), round(_BOTTOM - up * (_BOTTOM - _TOP))

    shapes = [
        label(
            _WIDTH / 2, 28, "Filled: LitePQC, by Yosys. Hollow: the papers, by the vendor's tools.", "middle"
        ),
        label((_LEFT + _RIGHT) / 2, _HEIGHT - 12, "LUT", "middle"),
        label(-(_TOP + _BOTTOM) / 2, 16, "Cycles, core only", "middle", 'transform="rotate(-90)"'),
    ]
    for power in xs:
        x, _ = place(10**power, 1)
        shapes += [
            f'<path d="M{x} {_TOP}V{_BOTTOM}" stroke="#ddd"/>',
            label(x, _BOTTOM + 18, f"{10**power:,}", "middle"),
        ]
    for power in ys:
        _, y = place(1, 10**power)
        shapes += [
            f'<path d="M{_LEFT} {y}H{_RIGHT}" stroke="#ddd"/>',
            label(_LEFT - 6, y + 4, f"{10**power:,}", "end"),
        ]
    labelled: list[tuple[int, int]] = []
    for row in rows:
        colour = _COLOURS[row["design"].partition("-")[0]]
        x, y = place(row["lut"], row["cycles"])
        if row["published_lut"]:
            u, v = place(row["published_lut"], row["published_cycles"])
            shapes.append(f'<path d="M{x} {y}L{u} {v}" stroke="{colour}" opacity="0.4"/>')
            shapes.append(f'<circle cx="{u}" cy="{v}" r="4" fill="white" stroke="{colour}"/>')
        shapes.append(f'<circle cx="{x}" cy="{y}" r="4" fill="{colour}"/>')
        heights = [y + dy for dy in (-7, 15, -18, 26)]
        y = min(heights, key=lambda h: sum(abs(x - u) < 80 and abs(h - v) < 11 for u, v in labelled))
        labelled.append((x, y))
        shapes.append(label(x, y, row["design"], "middle", f'fill="{colour}" font-size="10"'))
    return picture(_WIDTH, _HEIGHT, shapes)
