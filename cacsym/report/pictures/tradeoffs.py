"""The width that models need against the error, with a curve for each model."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import cycle
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator

from cacsym.kinds.numbers import rounded
from cacsym.powers import Powers
from cacsym.report.pictures import BLUE, GREY, INK, ORANGE, PATH_COLOURS, RED
from cacsym.report.pictures.canvas import canvas, label_axes, whole_marks

_COLOURS = (BLUE, ORANGE, *PATH_COLOURS, RED, GREY)
_MARKERS = "osD^vP*"  #: one fewer than the colours, so that 56 models look different
_LARGEST_PLAIN = 2**20  #: past this, the axis shows logarithms
_MARKED = 8  #: up to this many errors, each has its own mark on the axis
_PANEL = 380, 250


class Panel(NamedTuple):
    across: str
    up: str
    is_relative: bool  #: the errors are positive, and spread over powers of ten
    #: Each model's name, and at each error its lower bound and any upper one.
    models: Sequence[tuple[str, Mapping[Fraction, tuple[Powers, Powers | None]]]]


def draw_tradeoffs(panels: Sequence[Panel]) -> Axes:
    """The panels side by side, each with its legend below it."""
    width, height = _PANEL
    figure = None
    for number, panel in enumerate(panels):
        area = 60 + number * width, 42, width - 80, height - 50
        axes = canvas(width * len(panels), height, area, figure)
        figure = axes.figure
        _draw(axes, panel)
    return axes


def _draw(axes: Axes, panel: Panel) -> None:
    pairs = [pair for _, points in panel.models for pair in points.values()]
    is_plain = all(bound <= _LARGEST_PLAIN for pair in pairs for bound in pair if bound)
    height = float if is_plain else Powers.log2
    handles: list[Line2D] = []
    names = []
    for (name, points), colour, marker in zip(panel.models, cycle(_COLOURS), cycle(_MARKERS)):
        size = max(4, 8 - 1.5 * len(handles))  # so that a curve shows behind a later, equal one
        looks: dict[str, Any] = {"color": colour, "marker": marker, "markersize": size}
        for side, style, fill in (1, "--", "none"), (0, "-", "full"):
            shown = sorted((error, bound) for error, at in points.items() if (bound := at[side]))
            xs, ys = [float(x) for x, _ in shown], [height(y) for _, y in shown]
            (line,) = axes.plot(xs, ys, style, fillstyle=fill, linewidth=1.8 - 0.8 * side, **looks)
        handles.append(line)
        names.append(name.encode("ascii", "backslashreplace").decode())
    if any(most != least for least, most in pairs):
        handles.append(Line2D([], [], color=INK))
        names.append("at least")
    if any(most and most != least for least, most in pairs):
        handles.append(Line2D([], [], color=INK, linestyle="--"))
        names.append("at most")

    errors = sorted({error for _, points in panel.models for error in points})
    if panel.is_relative:
        axes.set_xscale("log")
        axes.xaxis.set_minor_locator(NullLocator())
        if len(errors) <= _MARKED:
            axes.set_xticks(list(map(float, errors)), [rounded(error) for error in errors])
        else:
            axes.xaxis.set_major_formatter(lambda mark, _: f"{mark:g}")
    if is_plain and any(bound and bound > 32 for pair in pairs for bound in pair):
        axes.set_yscale("log", base=2)
        axes.yaxis.set_major_formatter(lambda mark, _: f"{mark:,.10g}")
        axes.yaxis.set_minor_locator(NullLocator())
    else:
        whole_marks(axes.yaxis)
        axes.set_ylim(bottom=0)
    label_axes(axes, panel.across, panel.up if is_plain else f"log₂ of the {panel.up}")
    place: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.2)}
    columns = 2 if max(map(len, names)) <= 20 else 1
    legend = axes.legend(
        handles, ["?"] * len(names), frameon=False, fontsize=11, ncols=columns, **place
    )
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)  # as a label, a name that begins with _ would be left out
