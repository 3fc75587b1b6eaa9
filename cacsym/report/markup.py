"""HTML, SVG and MathML elements. Every string is escaped; only `Markup` passes as it is."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import TypeAlias


@dataclass(frozen=True)
class Markup:
    text: str


Content: TypeAlias = Markup | str | Iterable["Content"]


def tag(element: str, /, *children: Content, **attributes: object) -> Markup:
    """An element. Attributes that are None are left out, and `_` in a name stands for `-`.

    >>> tag("p", "1 < 2", tag("b", "!"), class_="note", data_x=0.256).text
    '<p class="note" data-x="0.26">1 &lt; 2<b>!</b></p>'
    """
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{escape(_spell(value))}"'
        for name, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{element}{written}>{join(children).text}</{element}>")


def join(content: Content) -> Markup:
    """The pieces, one after another, in ASCII."""
    if isinstance(content, Markup):
        return content
    if isinstance(content, str):
        return Markup(escape(content, quote=False).encode("ascii", "xmlcharrefreplace").decode())
    return Markup("".join(join(piece).text for piece in content))


def _spell(value: object) -> str:
    return f"{round(value, 2):g}" if isinstance(value, float) else str(value)
