"""Shapes and colours. White reads on each colour, and each colour on light and on dark."""

import re
from collections.abc import Iterable, Iterator, Sequence
from math import inf

from cacsym.report.markup import Content, Markup, tag

BLUE, ORANGE, RED, GREY = "#2f74d0", "#c4590c", "#e23d6b", "#6e7681"
STATUS_COLOURS = {"checked": "#1f7f4c", "afp": "#7352c7", "argued": "#986200"}
#: Text and lines. It is a middle grey unless a page hands down its own colour.
INK, WHITE = "currentColor", "#fff"

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_SMALLEST_SCALE = 0.68


def svg(title: str, width: float, height: float, *shapes: Content) -> Markup:
    """A picture that shrinks with the page, though not until its text is too small to read."""
    return tag(
        "svg",
        tag("title", title),
        shapes,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width:g} {height:g}",
        width=width,
        height=height,
        role="img",
        color="#767f8b",
        font_family="system-ui, Segoe UI, Liberation Sans, sans-serif",
        font_size=12,
        text_anchor="middle",
        style=f"min-width:{width * _SMALLEST_SCALE:.0f}px",
    )


def label(
    x: float, y: float, words: str, fill: str = INK, room: float = inf, **more: object
) -> Markup:
    """Text whose middle is at height y, with 2^64 and 3x2 typeset. It shrinks to fit its room."""
    words = re.sub(r"\^(\d+)", lambda power: power[1].translate(_SUPERSCRIPTS), words)
    words = re.sub(r"(?<=\d)x(?=\d)", "×", words)
    if text_width(words) > room:
        more["font_size"] = 12 * room / text_width(words)
    return tag("text", words, x=x, y=y, dy="0.35em", fill=fill, **more)


def box(x: float, y: float, width: float, height: float, fill: str, **more: object) -> Markup:
    """A rectangle around its centre."""
    corner = {"x": x - width / 2, "y": y - height / 2, "rx": 5}
    return tag("rect", width=width, height=height, fill=fill, **corner | more)


def dot(x: float, y: float, radius: float, fill: str, **more: object) -> Markup:
    return tag("circle", cx=x, cy=y, r=radius, fill=fill, **more)


def stroke(path: str, colour: str = INK, width: float = 1.2, **more: object) -> Markup:
    return tag("path", d=path, fill="none", stroke=colour, stroke_width=width, **more)


def polyline(points: Iterable[tuple[float, float]]) -> str:
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)


def text_width(words: str) -> float:
    """Enough room at the usual size, in any common font."""
    return 7.4 * len(words)


def legend(x: float, y: float, entries: Sequence[tuple[Content, str]]) -> Iterator[Markup]:
    """A row around x of symbols, each drawn at the origin, with their meanings."""
    widths = [32 + text_width(words) for _, words in entries]
    left = x - sum(widths) / 2 + 14
    for (symbol, words), width in zip(entries, widths, strict=True):
        meaning = label(15, 0, words, text_anchor="start")
        yield tag("g", symbol, meaning, transform=f"translate({left:.1f} {y:.1f})")
        left += width
