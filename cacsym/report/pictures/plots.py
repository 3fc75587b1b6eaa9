"""Graphs of functions, and matrices in colour. Exact values may be far outside a float's range."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor, log10
from typing import Any, NamedTuple

from markupsafe import Markup
from matplotlib.colors import ListedColormap
from matplotlib.ticker import MaxNLocator

from cacsym.network.matrices import Matrix
from cacsym.report.document import rounded, short
from cacsym.report.pictures import BLUE, INK, ORANGE
from cacsym.report.pictures.canvas import canvas, svg

_SHADES = 16  #: on either side of zero, which is transparent
_COLOURS = ListedColormap(
    [(BLUE if i > 0 else ORANGE, (abs(i) / _SHADES) ** 0.8) for i in range(-_SHADES, _SHADES + 1)]
)


class Curve(NamedTuple):
    name: str  #: for the legend, which skips an empty one
    x: Sequence[Fraction | float]
    y: Sequence[Fraction | float]
    colour: str
    width: float = 1.8
    style: str = "-"  #: in Matplotlib's notation, such as "--" or "o-"


class _Scale(NamedTuple):
    """An axis shows (value - origin) / 10^exponent, so that its marks are short floats."""

    origin: Fraction
    exponent: int

    def __call__(self, values: Sequence[Fraction | float]) -> list[float]:
        unit = Fraction(10) ** self.exponent
        return [float((Fraction(value) - self.origin) / unit) for value in values]

    def describe(self, axis: str) -> str:
        origin = [f"less {short(self.origin)}"] if self.origin else []
        unit = [f"in units of 1e{self.exponent}"] if self.exponent else []
        return f"{axis} axis: {', '.join(origin + unit)}" if origin or unit else ""


def _scale(values: Sequence[Fraction | float]) -> _Scale:
    low, high = Fraction(min(values)), Fraction(max(values))
    size = high - low or abs(low) or Fraction(1)
    exponent = floor(log10(size.numerator) - log10(size.denominator))
    origin = low - low % Fraction(10) ** exponent if 1000 * size < abs(low) else Fraction(0)
    return _Scale(origin, 0 if -4 < exponent < 4 else exponent)


def draw_curves(title: str, curves: Sequence[Curve]) -> Markup:
    across = _scale([x for curve in curves for x in curve.x])
    up = _scale([y for curve in curves for y in curve.y])
    note = "; ".join(filter(None, [across.describe("horizontal"), up.describe("vertical")]))
    axes = canvas(380, 268, (60, 42, 300, 194))
    for name, x, y, colour, width, style in curves:
        axes.plot(across(x), up(y), style, color=colour, linewidth=width, markersize=4, label=name)
    axes.margins(0, 0.05)
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
        axis.set_major_formatter(lambda mark, _: f"{mark:.7g}".replace("-", "−"))
    axes.grid(True, color="#888", alpha=0.3, linewidth=0.8)
    axes.set_xlabel(note, color=INK, fontsize=min(11, 540 / max(1, len(note))))
    place: dict[str, Any] = {
        "loc": "lower center",
        "bbox_to_anchor": (0.5, 1),
        "ncols": len(curves),
    }
    axes.legend(frameon=False, fontsize=12, labelcolor=INK, **place)
    return svg(axes, title)


def draw_map(name: str, values: Sequence[Sequence[float]], largest: float) -> Markup:
    """A function on the unit square, from samples in rows from y = 0 up, with a key."""
    axes = canvas(236, 272, (22, 56, 192, 192))
    shown: dict[str, Any] = {
        "vmin": -largest,
        "vmax": largest,
        "interpolation": "none",
        "origin": "lower",
    }
    image = axes.imshow(values, _COLOURS, extent=(0, 1, 0, 1), **shown)
    axes.set_xticks([0, 0.5, 1], ["0", "x", "1"])
    axes.set_yticks([0, 0.5, 1], ["0", "y", "1"])
    axes.set_title(name, color=INK, fontsize=12, pad=8)
    key = axes.figure.colorbar(image, axes.inset_axes((0.2, -0.18, 0.6, 0.05)), location="bottom")
    key.set_ticks([-largest, 0, largest], labels=[f"−{rounded(largest)}", "0", rounded(largest)])
    key.ax.tick_params(length=0, labelsize=11, labelcolor=INK)
    key.ax.set_facecolor(axes.get_facecolor())
    key.ax.spines[:].set_visible(False)
    return svg(axes, name)


def draw_matrix(matrix: Matrix, name: str, with_entries: bool) -> Markup:
    """Only an entry that is 0 is left blank, however small the others are."""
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
