"""The chart of build time against run time, as SVG."""

import math

_WIDTH, _HEIGHT = 640, 380
_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 610, 30, 320
_OURS, _PEER, _GRID, _INK = "#d1481f", "#3b6ea5", "#dddddd", "#222222"


def chart(points: dict[str, tuple[float, float]]) -> str:
    """`points` gives each compiler's build time in seconds, and its code's relative run time."""
    low = math.floor(math.log10(min(seconds for seconds, _ in points.values())))
    high = math.floor(math.log10(max(seconds for seconds, _ in points.values()))) + 1
    top = math.ceil(max(ratio for _, ratio in points.values()) * 2 + 0.3) / 2

    def x(seconds: float) -> float:
        return round(_LEFT + (math.log10(seconds) - low) / (high - low) * (_RIGHT - _LEFT), 1)

    def y(ratio: float) -> float:
        return round(_BOTTOM - ratio / top * (_BOTTOM - _TOP), 1)

    parts = [f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="white"/>']
    for seconds in (10.0**power for power in range(low, high + 1)):
        parts.append(f'<path d="M{x(seconds)} {_TOP}V{_BOTTOM}" stroke="{_GRID}"/>')
        parts.append(f'<text x="{x(seconds)}" y="{_BOTTOM + 18}">{seconds:g} s</text>')
    for ratio in (half / 2 for half in range(int(top * 2) + 1)):
        parts.append(f'<path d="M{_LEFT} {y(ratio)}H{_RIGHT}" stroke="{_GRID}"/>')
        parts.append(f'<text x="{_LEFT - 18}" y="{y(ratio) + 4}">{ratio:.1f}</text>')
    parts.append(f'<text x="{(_LEFT + _RIGHT) / 2}" y="{_BOTTOM + 44}">wall time to build all the programs</text>')
    parts.append(f'<text transform="translate(20 {(_TOP + _BOTTOM) / 2}) rotate(-90)">run time / gcc -O2\'s</text>')
    for name, (seconds, ratio) in points.items():
        colour, offset = (_OURS, -12) if name.startswith("tcc-py") else (_PEER, 21)
        parts.append(f'<circle cx="{x(seconds)}" cy="{y(ratio)}" r="6" fill="{colour}"/>')
        parts.append(
            f'<text x="{x(seconds)}" y="{y(ratio) + offset}" fill="{colour}">{name.replace("-O", " -O")}</text>'
        )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" width="{_WIDTH}" '
        f'font-family="sans-serif" font-size="13" text-anchor="middle" fill="{_INK}">\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )
