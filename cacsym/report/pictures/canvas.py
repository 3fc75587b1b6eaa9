"""Matplotlib figures as SVG that can stand inside any page, beside any number of others.

Matplotlib's own files have random ids, a style for `*` and text as outlines. Only `rcParams`,
which all threads share, change that, so a renderer does it here and no setting is touched.
"""

# mypy: allow-untyped-calls

import io
import re
from typing import Any
from xml.etree import ElementTree

from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.text import Text

from cacsym.report.pictures import INK, draw

_DPI = 72  #: so that a point is one unit of the picture


class _Renderer(RendererSVG):
    """Writes text as text, and draws each marker and cell in place instead of referring to it."""

    draw_markers = RendererBase.draw_markers
    draw_path_collection = RendererBase.draw_path_collection

    def draw_text(self, gc: Any, x: float, y: float, s: str, prop: Any, *_: Any, **__: Any) -> None:
        """Centred in the room that Matplotlib measured, since the reader's font may differ."""
        width = self.get_text_width_height_descent(s, prop, False)[0]
        place = {"x": f"{x + width / 2:.1f}", "y": f"{y:.1f}", "font-size": f"{prop.get_size():g}"}
        self.writer.element("text", s, place, fill=to_hex(gc.get_rgb()))


def canvas(width: int, height: int, area: tuple[float, float, float, float]) -> Axes:
    """A transparent figure's axes. `area` is their left, bottom, width and height."""
    figure = Figure((width / _DPI, height / _DPI), dpi=_DPI, frameon=False)
    figure.set_layout_engine("none")
    left, bottom, across, up = area
    axes = figure.add_axes((left / width, bottom / height, across / width, up / height))
    axes.set_facecolor("#8888881a")
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, pad=5, labelsize=11, labelcolor=INK)
    axes.grid(False)
    return axes


def svg(axes: Axes, title: str) -> Markup:
    """The axes' whole figure. It is not clipped, so all data must lie within the axes' limits."""
    figure: Any = axes.figure
    width, height = map(round, figure.bbox.size)
    for text in figure.findobj(Text):
        text.set(usetex=False, parse_math=False, family="DejaVu Sans")
    file = io.StringIO()
    renderer = _Renderer(width, height, file)
    figure.draw(renderer)
    renderer.finalize()
    root = ElementTree.fromstring(file.getvalue())
    for element in root.iter():
        element.tag = element.tag.partition("}")[2]
        kept = (item for item in element.items() if item[0] not in ("id", "clip-path"))
        element.attrib = {name.rpartition("}")[2]: value for name, value in kept}
    drawing = "".join(ElementTree.tostring(group, "unicode") for group in root.findall("g"))
    # Coordinates keep two decimals, and the indentation goes.
    drawing = re.sub(
        r"(?<=\d\.\d\d)\d+(?= +[\dLMCz-])|(?<=>)\s+(?=<)", "", drawing.replace("\n", "")
    )
    drawing = drawing.replace(INK, "currentColor")
    return draw("plot.svg", title=title, width=width, height=height, drawing=Markup(drawing))
