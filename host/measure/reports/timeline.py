"""A recording as text, and as a picture."""

from html import escape
from itertools import groupby

from litepqc.host.measure.profile.recording import Recording

_COLUMNS = 64
_WORKING, _STALLED = "#1f5fa8", "#d9dee5"


def _bound(recording: Recording) -> str:
    row = recording.busiest
    return (
        f"The busiest unit is the {row.name}: no ordering of this work takes fewer than its {row.working:,} cycles, "
        f"{row.working / recording.cycles:.0%} of the call."
    )


def _glyph(working: float, stalled: float) -> str:
    return "#" if working >= 0.5 else "+" if working else "." if stalled else " "


def text(title: str, recording: Recording) -> str:
    lines = [f"{title}: {recording.cycles:,} cycles", "", f"{'':<{12 + _COLUMNS}}  working  stalled"]
    for row in recording.rows:
        timeline = "".join(_glyph(*shares) for shares in row.shares(_COLUMNS))
        lines.append(f"{row.name:<10} |{timeline}|{row.working:>8,} {row.stalled:>8,}")
    legend = "# mostly working   + partly   . has a job, but waits. The CPU works when it issues a command."
    return "\n".join([*lines, "", legend, _bound(recording)])


def _label(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words, quote=False)}</text>'


def _picture(width: int, height: int, shapes: list[str]) -> str:
    size = f'width="{width}" height="{height}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([head, f'<rect {size} fill="white"/>', *shapes, "</svg>\n"])


def svg(title: str, recording: Recording) -> str:
    left, width, top, pitch = 90, 720, 44, 22
    bottom = top + pitch * len(recording.rows)

    shapes = [
        _label(
            left, 20, f"{title}: {recording.cycles:,} cycles. Blue is working; grey has a job, but waits."
        ),
        _label(left + width + 60, top - 6, "working", "end"),
        _label(left, bottom + 40, _bound(recording)),
    ]
    for i, row in enumerate(recording.rows):
        y, x = top + pitch * i, left
        shapes += [
            _label(left - 8, y + 13, row.name, "end"),
            _label(left + width + 60, y + 13, f"{row.working:,}", "end"),
        ]
        for (working, stalled), run in groupby(row.shares(width), lambda s: (round(s[0] * 4), any(s))):
            size = len(list(run))
            for colour, opacity in [(_STALLED, 1.0)] * stalled + [(_WORKING, working / 4)] * bool(working):
                shapes.append(
                    f'<path d="M{x} {y}h{size}v17h-{size}z" fill="{colour}" opacity="{opacity:g}"/>'
                )
            x += size
    tick = 5 * 10 ** (len(str(recording.cycles // 2)) - 1)
    tick //= 5 if recording.cycles < 2 * tick else 1
    for cycle in range(0, recording.cycles, tick):
        shapes.append(_label(left + width * cycle / recording.cycles, bottom + 14, f"{cycle:,}", "middle"))
    return _picture(left + width + 70, bottom + 52, shapes)
