"""Proved errors against the rank or the width, and enclosures of singular values."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor, log10, sqrt
from typing import Any

from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from cacsym.check import Interval
from cacsym.powers import Powers
from cacsym.report.pictures import BLUE, INK, ORANGE, RED
from cacsym.report.pictures.canvas import canvas, svg

Reached = Sequence[tuple[Powers, Fraction]]
#: Up to this many points, each has a marker.
_MARKED = 32


def draw_errors(
    noun: str,
    lower: Sequence[Interval],
    upper: Sequence[Interval],
    epsilon: Fraction,
    reached: Reached,
) -> Markup:
    """Plot bounds on the error at ranks 0, 1, ..., and the widths reached that lie near them."""
    axes = labelled_axes(noun, "relative error")
    _bounds(axes, [each.low for each in lower], [each.high for each in upper], first=0)
    near = [(int(z), _log(error)) for z, error in reached if error and z <= 100 * len(lower)]
    _reached(axes, near)
    axes.axhline(_log(epsilon), color=RED, linestyle="--", linewidth=1.2, label="ε")
    _powers_of_ten(axes)
    return finished(axes, f"The relative error against the {noun}")


def draw_singular_values(values: Sequence[Interval]) -> Markup:
    axes = labelled_axes("singular value, from the largest", "share of the norm")
    _bounds(axes, [each.low for each in values], [each.high for each in values], first=1)
    _powers_of_ten(axes)
    return finished(axes, "Enclosures of the singular values")


def draw_purity(noun: str, log2_inverse: float, epsilon: Fraction, reached: Reached) -> Markup:
    """At rank Z the error is at least sqrt(1 - sqrt(Z P)), which falls within a few bits."""
    axes, end = labelled_axes(f"log₂ of the {noun}", "relative error"), max(log2_inverse, 1e-9)
    start = max(0.0, end - 16)
    bits = [end - (end - start) * (step / 64) ** 2 for step in reversed(range(65))]
    errors = [sqrt(max(0, 1 - 2 ** ((each - log2_inverse) / 2))) for each in bits]
    axes.plot(bits, errors, color=BLUE, linewidth=1.8, label="at least")
    _reached(axes, [(z.log2(), float(error)) for z, error in reached if z.log2() < end + 32])
    axes.axhline(float(epsilon), color=RED, linestyle="--", linewidth=1.2, label="ε")
    axes.set_ylim(-0.03, 1.03)
    axes.xaxis.set_major_locator(MaxNLocator(5))
    axes.xaxis.set_major_formatter(lambda mark, _: f"{mark:.7g}")
    return finished(axes, f"The relative error against the {noun}")


def labelled_axes(across: str, up: str) -> Axes:
    axes = canvas(380, 268, (60, 42, 300, 194))
    axes.set_xlabel(across, color=INK, fontsize=11)
    axes.set_ylabel(up, color=INK, fontsize=11)
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))
    axes.grid(True, color="#888", alpha=0.3, linewidth=0.8)
    return axes


def _bounds(axes: Axes, lows: Sequence[Fraction], highs: Sequence[Fraction], first: int) -> None:
    """The upper bounds are drawn wider and first, so that both show where they agree."""
    for ends, name, colour, width in (highs, "at most", ORANGE, 3.2), (lows, "at least", BLUE, 1.4):
        if points := [(z, _log(end)) for z, end in enumerate(ends, first) if end]:
            style = "o-" if len(ends) <= _MARKED else "-"
            looks: dict[str, Any] = {"color": colour, "linewidth": width, "markersize": width + 1.4}
            axes.plot(*zip(*points, strict=True), style, label=name, **looks)


def _reached(axes: Axes, points: Sequence[tuple[float, float]]) -> None:
    if points:
        axes.plot(*zip(*points, strict=True), "D", color=ORANGE, markersize=6, label="reached")


def _log(value: Fraction) -> float:
    return log10(value.numerator) - log10(value.denominator)


def _powers_of_ten(axes: Axes) -> None:
    """The vertical axis holds logarithms. It ends at whole ones, and shows their powers."""
    low, high = axes.dataLim.intervaly
    low, high = floor(min(low, -1)), ceil(high - 1e-9)
    axes.set_ylim(low - (high - low) / 40, high + (high - low) / 40)
    marks = range(high, low - 1, -ceil((high - low + 1) / 7))
    axes.set_yticks(
        marks, [f"{10.0**mark:g}".replace("e-0", "e-").replace("-", "−") for mark in marks]
    )


def finished(axes: Axes, title: str) -> Markup:
    place: dict[str, Any] = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "ncols": 3}
    axes.legend(frameon=False, fontsize=12, labelcolor=INK, columnspacing=1.2, **place)
    return svg(axes, title)
