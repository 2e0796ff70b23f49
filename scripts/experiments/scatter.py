"""Draws F1 against speed."""

import math
from html import escape
from pathlib import Path

from spacy_crf.outputs import atomic_output

_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 580, 24, 270
_POWERS = range(2, 6)  # of ten, in words a second


def write_scatter(path: Path, points: dict[str, tuple[float, float]]) -> None:
    """Each is words a second and F1. The last one is the peer, in grey."""
    scores = [100 * f1 for _, f1 in points.values()]
    low, high = 5 * math.floor(min(scores) / 5 - 0.2), 5 * math.ceil(max(scores) / 5 + 0.2)

    def x_of(power: float) -> int:
        return round(_LEFT + (_RIGHT - _LEFT) * (power - _POWERS[0]) / (len(_POWERS) - 1))

    def y_of(score: float) -> int:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (score - low) / (high - low))

    def text(x: int, y: int, words: str) -> str:
        return f'<text x="{x}" y="{y}">{escape(words, quote=False)}</text>'

    parts = ['<rect width="620" height="320" fill="#fff"/>', text(_LEFT - 18, _TOP - 11, "F1")]
    parts.append(text((_LEFT + _RIGHT) // 2, _BOTTOM + 40, "Words a second, on one core"))
    for power in _POWERS:
        parts.append(f'<path d="M{x_of(power)} {_TOP}V{_BOTTOM}" stroke="#ddd"/>')
        parts.append(text(x_of(power), _BOTTOM + 20, f"{10**power:,}"))
    for score in range(low, high + 1, 5):
        parts.append(f'<path d="M{_LEFT} {y_of(score)}H{_RIGHT}" stroke="#ddd"/>')
        parts.append(text(_LEFT - 18, y_of(score) + 5, str(score)))
    colours = ["#0969da"] * (len(points) - 1) + ["#777"]
    for (name, (speed, f1)), colour in zip(points.items(), colours, strict=True):
        x, y = x_of(math.log10(speed)), y_of(100 * f1)
        # The slowest model stands close to the cascade, so its name goes to the left.
        place = (x - 38, y + 5) if (speed, f1) == min(points.values()) else (x, y - 11)
        parts += f'<circle cx="{x}" cy="{y}" r="6" fill="{colour}"/>', text(*place, name)
    opening = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="620" height="320" viewBox="0 0 620 320" '
        'font-family="sans-serif" font-size="13" text-anchor="middle" fill="#222">'
    )
    with atomic_output(path) as draft:
        draft.write_text("\n".join([opening, *parts, "</svg>\n"]), encoding="utf-8")
