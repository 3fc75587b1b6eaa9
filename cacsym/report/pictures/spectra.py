"""Proved errors against the rank or the width, and enclosures of singular values."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor, inf, log10, sqrt
from typing import Any, NamedTuple

from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from cacsym.check import Interval
from cacsym.kinds.numbers import DOWN, LARGE, UP, power_of_2
from cacsym.powers import Powers
from cacsym.report.pictures import BLUE, GREEN, ORANGE, RED
from cacsym.report.pictures.canvas import finished, plot_axes, whole_marks

Reached = Sequence[tuple[Powers, Fraction]]
#: Up to this many points, each has a marker.
_MARKED = 32
#: A plot ends this many powers of ten below epsilon.
_DECADES = 2


class ClaimedRange(NamedTuple):
    """The claim's bounds on the rank or the width."""

    least: Powers
    most: Powers | None

    def last_shown(self, known: int) -> int:
        """Where a plot of `known` ranks ends: half as far again as the bounds, if they are near."""
        least = self.least.at_most(known)
        is_near = self.most is not None and self.most <= 4 * least + 8
        most = int(self.most) if self.most is not None and is_near else least
        return max(min(known, most + max(most // 2, 4)), most + 1)

    def __str__(self) -> str:
        low = _number(self.least, DOWN)
        if self.most is None:
            return f"{low} or more"
        high = _number(self.most, UP)
        return low if low == high else f"{low} to {high}"


def _number(number: Powers, rounding: str) -> str:
    return f"{int(number):,}" if number < LARGE else power_of_2(number, rounding)


def draw_errors(
    noun: str,
    lower: Sequence[Interval],
    upper: Sequence[Interval],
    epsilon: Fraction,
    reached: Reached,
    answer: ClaimedRange,
) -> Markup:
    """Plot bounds on the error at ranks 0, 1, ... to past the answer, and the widths reached."""
    axes = plot_axes(noun, "relative error")
    last, bottom = answer.last_shown(len(lower) - 1), _bottom(epsilon)
    lows, highs = [each.low for each in lower], [each.high for each in upper]
    _bounds(axes, lows[: last + 1], highs[: last + 1], 0, bottom)
    _reached(axes, [(int(z), _log(error)) for z, error in reached if error and z <= last])
    axes.axhline(_log(epsilon), color=RED, linestyle="--", linewidth=1.2, label="ε")
    _powers_of_ten(axes)
    _mark_ranks(axes, answer, last)
    return finished(axes, f"The relative error against the {noun}")


def draw_singular_values(
    values: Sequence[Interval], epsilon: Fraction, answer: ClaimedRange
) -> Markup:
    axes = plot_axes("singular value, from the largest", "share of the norm")
    last = answer.last_shown(len(values))
    lows, highs = [each.low for each in values[:last]], [each.high for each in values[:last]]
    _bounds(axes, lows, highs, 1, _bottom(epsilon))
    _powers_of_ten(axes)
    _mark_ranks(axes, answer, last)
    return finished(axes, "Enclosures of the singular values")


def draw_purity(
    noun: str, log2_inverse: float, epsilon: Fraction, reached: Reached, answer: ClaimedRange
) -> Markup:
    """A plot of the bound sqrt(1 - sqrt(Z P)) on the error at rank Z, where it falls to 0."""
    axes, end = plot_axes(f"log₂ of the {noun}", "relative error"), max(log2_inverse, 1e-9)
    least, most = answer.least.log2(), inf if answer.most is None else answer.most.log2()
    start = max(0.0, min(end - 8, least - 2))
    bits = [end - (end - start) * (step / 64) ** 2 for step in reversed(range(65))]
    errors = [sqrt(max(0, 1 - 2 ** ((each - log2_inverse) / 2))) for each in bits]
    axes.plot(bits, errors, color=BLUE, linewidth=1.8, label="at least")
    last = max(end, least, most if most < end + 8 else 0) + 0.5
    _reached(axes, [(z.log2(), float(error)) for z, error in reached if z.log2() <= last])
    axes.axhline(float(epsilon), color=RED, linestyle="--", linewidth=1.2, label="ε")
    axes.set_ylim(-0.03, 1.03)
    _mark(axes, str(answer), (least, most), (start, last))
    axes.xaxis.set_major_locator(MaxNLocator(5))
    axes.xaxis.set_major_formatter(lambda mark, _: f"{mark:.7g}")
    return finished(axes, f"The relative error against the {noun}")


def _bottom(epsilon: Fraction) -> int:
    return min(floor(_log(epsilon)), 0) - _DECADES


def _bounds(
    axes: Axes, lows: Sequence[Fraction], highs: Sequence[Fraction], first: int, bottom: int
) -> None:
    """Plot the bounds on a logarithmic scale, from rank `first` on.

    The upper ones are drawn wider and first, so that both show where they agree. An arrow marks the
    first bound below 10^`bottom`.
    """
    for ends, name, colour, width in (highs, "at most", ORANGE, 3.2), (lows, "at least", BLUE, 1.4):
        heights = {z: _log(end) if end else -inf for z, end in enumerate(ends, first)}
        if points := [(z, height) for z, height in heights.items() if height >= bottom]:
            style = "o-" if len(ends) <= _MARKED else "-"
            looks: dict[str, Any] = {"color": colour, "linewidth": width, "markersize": width + 1.4}
            axes.plot(*zip(*points, strict=True), style, label=name, **looks)
        if below := [z for z, height in heights.items() if height < bottom]:
            axes.plot(below[0], bottom, "v", color=colour, markersize=width + 4)


def _mark_ranks(axes: Axes, answer: ClaimedRange, last: int) -> None:
    whole_marks(axes.xaxis)
    most = inf if answer.most is None else answer.most.at_most(2 * last)
    _mark(axes, str(answer), (answer.least.at_most(2 * last), most), (0, last))


def _mark(axes: Axes, words: str, bounds: tuple[float, float], ends: tuple[float, float]) -> None:
    """Let the horizontal axis run between `ends`, and shade what of it lies between `bounds`."""
    (least, most), (start, last) = bounds, ends
    margin = max((last - start) / 30, abs(last) * 1e-9)
    axes.set_xlim(start - margin, last + margin)
    if least <= last:
        axes.axvspan(least, min(most, last + margin), color=GREEN, alpha=0.15, linewidth=0)
        axes.axvline(least, color=GREEN, linewidth=1.2)
    bottom, top = axes.get_ylim()
    looks: dict[str, Any] = {"color": GREEN, "fontsize": 12, "ha": "right", "va": "center"}
    axes.text(last, top - (top - bottom) / 16, f"answer: {words}", **looks)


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
