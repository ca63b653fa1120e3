"""A benchmark's operations on one logarithmic axis of cycles, as an SVG."""

from math import log10
from typing import Any

from litepqc.host.svg import decades, label, picture

_LEFT, _RIGHT, _TOP, _PITCH = 140, 760, 36, 20
_COLOURS = {"cpu": "#888888", "hw": "#1f5fa8"}


def svg(report: dict[str, Any]) -> str:
    rows = {f"{row['set']} {row['operation']}": row for row in report["operations"]}
    limits = {t["subject"]: t["limit"] for t in report["targets"] if t["target"] == "tuned"}
    medians = [row[path]["median"] for row in rows.values() for path in _COLOURS if row[path]]
    powers, bottom = decades([*medians, *limits.values()]), _TOP + _PITCH * len(rows)

    def across(cycles: float) -> int:
        return round(_LEFT + (log10(cycles) - powers[0]) / (len(powers) - 1) * (_RIGHT - _LEFT))

    shapes = [
        label(
            _LEFT, 20, "Median cycles. Blue: with the coprocessor. Grey: the CPU alone. Orange: the target."
        )
    ]
    for power in powers:
        x = across(10**power)
        shapes += [
            f'<path d="M{x} {_TOP}V{bottom}" stroke="#ddd"/>',
            label(x, bottom + 16, f"{10**power:,}", "middle"),
        ]
    for i, (subject, row) in enumerate(rows.items()):
        y = _TOP + _PITCH * i + _PITCH // 2
        shapes.append(label(_LEFT - 8, y + 4, subject, "end"))
        for path, colour in _COLOURS.items():
            if row[path]:
                shapes.append(
                    f'<path d="M{_LEFT} {y}H{across(row[path]["median"])}" stroke="{colour}" stroke-width="10"/>'
                )
        if subject in limits:
            shapes.append(
                f'<path d="M{across(limits[subject])} {y - 8}v16" stroke="#ff9d00" stroke-width="2"/>'
            )
    return picture(_RIGHT + 40, bottom + 28, shapes)
