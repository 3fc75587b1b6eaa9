"""Matplotlib figures as SVG that can stand inside any page, beside any number of others.

Matplotlib's own files have random ids, a style for `*` and text as outlines. Only `rcParams`,
which all threads share, change that, so its file is rewritten here and no setting is touched.
A figure for a paper is a file of its own, which `picture_file` has Matplotlib write.
"""

# mypy: allow-untyped-calls

import io
import re
from threading import Lock
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from markupsafe import Markup
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from cacsym.report.pictures import INK, Plot, draw

_DPI = 72  #: so that a point is one unit of the picture
_BASELINE = 0.27  #: below the middle of a line of text, in font sizes
#: Publishers refuse Type 3 fonts, and a salt fixes the ids. `svg` depends on neither.
_FILE_SETTINGS: dict[Any, Any] = {"pdf.fonttype": 42, "svg.hashsalt": "cacsym"}
_FILE_SETTINGS_LOCK = Lock()
_NO_DATE = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}


def canvas(
    width: int, height: int, area: tuple[float, float, float, float], figure: Any = None
) -> Axes:
    """Axes in a transparent figure, new if none is given.

    `area` is their left, bottom, width and height.
    """
    figure = figure or Figure((width / _DPI, height / _DPI), dpi=_DPI, frameon=False)
    figure.set_layout_engine("none")
    left, bottom, across, up = area
    axes: Axes = figure.add_axes((left / width, bottom / height, across / width, up / height))
    axes.set_facecolor("#8888881a")
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, pad=5, labelsize=11, labelcolor=INK)
    axes.grid(False)
    return axes


def plot_axes(across: str, up: str = "", width: int = 380) -> Axes:
    """Axes for a plot of the usual height, with these labels and a grid."""
    return label_axes(canvas(width, 268, (60, 42, width - 80, 194)), across, up)


def label_axes(axes: Axes, across: str, up: str) -> Axes:
    """Give a plot its labels and its grid."""
    axes.set_xlabel(across, color=INK, fontsize=11)
    axes.set_ylabel(up, color=INK, fontsize=11)
    axes.grid(True, color="#888", alpha=0.3, linewidth=0.8)
    return axes


def whole_marks(*sides: Axis) -> None:
    """Mark these sides of a plot at round whole numbers."""
    for side in sides:
        side.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))


def finished(axes: Axes, title: str) -> Plot:
    """The plot as SVG, with its legend in one line above it."""
    place: dict[str, Any] = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "ncols": 3}
    axes.legend(frameon=False, fontsize=12, labelcolor=INK, columnspacing=1.2, **place)
    return svg(axes, title)


def svg(axes: Axes, title: str) -> Plot:
    """The axes' whole figure. It is not clipped, so all data must lie within the axes' limits."""
    figure: Any = axes.figure
    width, height = map(round, figure.bbox.size)
    texts = {f"cacsym-text-{i}": text for i, text in enumerate(figure.findobj(Text))}
    for name, text in texts.items():
        text.set(gid=name, usetex=False, parse_math=False, family="DejaVu Sans")
    FigureCanvasSVG(figure).print_svg(file := io.StringIO())
    root = ElementTree.fromstring(file.getvalue())
    for element in root.iter():  # inside HTML, SVG has no namespaces
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {name.rpartition("}")[2]: value for name, value in element.items()}
    shapes = {f"#{path.get('id')}": path for path in root.iter("path")}
    for parent in root.iter():
        parent[:] = [child for child in parent if child.tag != "defs"]
        for index, child in enumerate(parent):
            if text := texts.get(child.get("id", "")):
                parent[index] = _as_text(text, height)
            elif child.tag == "use":
                parent[index] = _in_place(child, shapes[child.attrib["href"]])
    for element in root.iter():
        element.attrib = {k: v for k, v in element.items() if k not in ("id", "clip-path")}
    drawing = "".join(ElementTree.tostring(group, "unicode") for group in root.findall("g"))
    # Coordinates keep two decimals, and the indentation goes.
    drawing = re.sub(
        r"(?<=\d\.\d\d)\d+(?= +[\dLMCz-])|(?<=>)\s+(?=<)", "", drawing.replace("\n", "")
    )
    drawing = drawing.replace(INK, "currentColor")
    plot = Plot(draw("plot.svg", title=title, width=width, height=height, drawing=Markup(drawing)))
    plot.axes = axes
    return plot


def picture_file(axes: Axes, format: str) -> bytes:
    """The axes' whole figure as PDF, SVG or PNG, with black text on white, for print."""
    figure: Any = axes.figure
    for each in figure.findobj(Axes):
        each.set_facecolor("white")
        each.tick_params(labelcolor="black")
        each.spines[["left", "bottom"]].set(visible=True, color=INK)
    for text in figure.findobj(Text):
        text.set(usetex=False, parse_math=False, family="DejaVu Sans")
        if to_hex(text.get_color()) == INK:
            text.set_color("black")
    figure.set_frameon(True)
    options = {"format": format, "metadata": _NO_DATE[format], "facecolor": "white"}
    with _FILE_SETTINGS_LOCK:
        before = {key: rcParams[key] for key in _FILE_SETTINGS}
        rcParams.update(_FILE_SETTINGS)
        try:
            figure.savefig(file := io.BytesIO(), dpi=300, bbox_inches="tight", **options)
        finally:
            rcParams.update(before)
    return file.getvalue()


def _as_text(text: Any, height: int) -> Element:
    """A drawn `Text`, centred where its outlines were, since the reader's font may differ."""
    box, size = text.get_window_extent(), text.get_size()
    x, y = (box.x0 + box.x1) / 2, height - (box.y0 + box.y1) / 2
    place = {"x": f"{x:.1f}", "y": f"{y + _BASELINE * size:.1f}", "font-size": f"{size:g}"}
    element = Element("text", place, fill=to_hex(text.get_color()))
    if angle := text.get_rotation():
        element.set("transform", f"rotate({-angle:g} {x:.1f} {y:.1f})")
    element.text = text.get_text()
    return element


def _in_place(use: Element, shape: Element) -> Element:
    """A copy of the marker or cell that a `use` refers to by its id."""
    x, y = (float(use.get(axis, 0)) for axis in "xy")
    style = "; ".join(filter(None, (use.get("style"), shape.get("style"))))
    return Element(
        "path", d=shape.get("d", ""), style=style, transform=f"translate({x:.2f} {y:.2f})"
    )
