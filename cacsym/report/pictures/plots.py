"""Graphs of functions, and matrices in colour. Exact values may be far outside a float's range."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import ceil, floor, log10
from typing import Any, NamedTuple

from markupsafe import Markup
from matplotlib.colors import ListedColormap
from matplotlib.ticker import MaxNLocator

from cacsym.kinds.numbers import rounded, short
from cacsym.network.matrices import Matrix
from cacsym.report.pictures import BLUE, INK, ORANGE
from cacsym.report.pictures.canvas import canvas, finished, plot_axes, svg

Real = Fraction | float

_SHADES = 16  #: on either side of zero, which is transparent
_COLOURS = ListedColormap(
    [(BLUE if i > 0 else ORANGE, (abs(i) / _SHADES) ** 0.8) for i in range(-_SHADES, _SHADES + 1)]
)


class Curve(NamedTuple):
    name: str  #: for the legend, which skips an empty one
    x: Sequence[Real]
    y: Sequence[Real]
    colour: str
    width: float = 1.8
    style: str = "-"  #: in Matplotlib's notation, such as "--" or "o-"


def _scale(axis: str, values: list[Real]) -> tuple[Callable[[Real], float], str]:
    """A shift and a unit that make an axis's marks short floats, and the note that says so."""
    low, high = Fraction(min(values)), Fraction(max(values))
    size = high - low or abs(low) or Fraction(1)
    exponent = floor(log10(size.numerator) - log10(size.denominator))
    origin = low - low % Fraction(10) ** exponent if 1000 * size < abs(low) else 0
    unit = Fraction(10) ** (exponent if abs(exponent) > 3 else 0)
    notes = [f"less {short(origin)}"] * (origin != 0) + [f"in units of 1e{exponent}"] * (unit != 1)
    note = f"{axis} axis: {', '.join(notes)}. " if notes else ""
    return lambda value: float((Fraction(value) - origin) / unit), note


def draw_curves(title: str, curves: Sequence[Curve], variable: str = "x") -> Markup:
    across, across_note = _scale("Horizontal", [x for curve in curves for x in curve.x])
    up, up_note = _scale("Vertical", [y for curve in curves for y in curve.y])
    note = ". ".join(filter(None, [variable, (across_note + up_note).strip()]))
    axes = plot_axes(note)
    for name, x, y, colour, width, style in curves:
        points = list(map(across, x)), list(map(up, y))
        axes.plot(*points, style, color=colour, linewidth=width, markersize=4, label=name)
    axes.margins(0, 0.05)
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
        axis.set_major_formatter(lambda mark, _: f"{mark:.7g}".replace("-", "−"))
    axes.xaxis.label.set_fontsize(min(11, 540 / max(1, len(note))))
    return finished(axes, title)


def draw_map(
    name: str,
    values: Sequence[Sequence[float]],
    largest: float,
    sides: Sequence[Sequence[Fraction]],
) -> Markup:
    """A function on a rectangle, from samples in rows from the least y up, with a key."""
    (left, right), (bottom, top) = (map(_mark, side) for side in sides[:2])
    axes = canvas(236, 272, (22, 56, 192, 192))
    shown: dict[str, Any] = {
        "vmin": -largest,
        "vmax": largest,
        "interpolation": "none",
        "origin": "lower",
    }
    image = axes.imshow(values, _COLOURS, extent=(0, 1, 0, 1), **shown)
    axes.set_xticks([0, 0.5, 1], [left, "x", right])
    axes.set_yticks([0, 0.5, 1], [bottom, "y", top], rotation=90, va="center")
    axes.set_title(name, color=INK, fontsize=12, pad=8)
    key = axes.figure.colorbar(image, axes.inset_axes((0.2, -0.18, 0.6, 0.05)), location="bottom")
    key.set_ticks([-largest, 0, largest], labels=[f"−{rounded(largest)}", "0", rounded(largest)])
    key.ax.tick_params(length=0, labelsize=11, labelcolor=INK)
    key.ax.set_facecolor(axes.get_facecolor())
    key.ax.spines[:].set_visible(False)
    return svg(axes, name)


def _mark(end: Fraction) -> str:
    return (str(end) if len(str(end)) <= 5 else rounded(end)).replace("-", "−")


def draw_matrix(matrix: Matrix, name: str, with_entries: bool) -> Markup:
    """A matrix as coloured cells. Only an entry that is 0 is blank, however small the others."""
    rows, columns = len(matrix), len(matrix[0])
    cell = min(24, 340 // max(rows, columns))
    width = max(columns * cell + 24, 100)
    area = (width - columns * cell) / 2, 26, columns * cell, rows * cell
    axes = canvas(width, rows * cell + 28, area)
    largest = max(abs(x) for row in matrix for x in row) or 1
    shades = [
        [ceil(Fraction(abs(x) * _SHADES, largest)) * (1 if x > 0 else -1) for x in row]
        for row in matrix
    ]
    axes.imshow(shades, _COLOURS, vmin=-_SHADES, vmax=_SHADES, interpolation="none", origin="upper")
    axes.set(xticks=[], yticks=[])
    axes.set_xlabel(name, color=INK, fontsize=12, labelpad=8)
    for i, row in enumerate(matrix if with_entries else []):
        for j, x in enumerate(row):
            colour = "#fff" if abs(shades[i][j]) > 0.7 * _SHADES else INK if x else "#888"
            text = str(x).replace("-", "−")
            axes.text(j, i, text, color=colour, fontsize=12, ha="center", va="center_baseline")
    return svg(axes, f"{name}, {rows} by {columns}")
