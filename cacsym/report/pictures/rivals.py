"""A rival's tree, and the bounds along a chain."""

from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from cacsym.network.rival import Rival
from cacsym.powers import Powers
from cacsym.report.pictures import BLUE, GREY, INK, ORANGE, RED
from cacsym.report.pictures.canvas import canvas, finished, plot_axes, svg, whole_marks

#: Up to this many variables, each is named, and each edge has its bound beside it.
_LABELLED = 24


def draw_rival(rival: Rival, edge: int, least: Powers, cuts: Mapping[int, Powers]) -> Markup:
    """The rival's tree, with the bound `least` at `edge`, and the `cuts` at the other edges.

    The variables are at the foot, with the rows of `edge` in blue.
    """
    root, count = len(rival.parents), len(rival.variables)
    first = [count] * (root + 1)
    for variable, node in enumerate(rival.variables):
        first[node] = min(first[node], variable)
    heights = [1] * (root + 1)
    for node, parent in enumerate(rival.parents):
        first[parent] = min(first[parent], first[node])
        heights[parent] = max(heights[parent], heights[node] + 1)
    paths: list[tuple[int, ...]] = [()] * (root + 1)  # which sort each subtree's variables together
    for node in reversed(rival.edges):
        paths[node] = (*paths[rival.parents[node]], first[node])
    order = sorted(range(count), key=lambda v: (*paths[rival.variables[v]], v))
    places: list[list[float]] = [[] for _ in paths]
    for x, variable in enumerate(order):
        places[rival.variables[variable]].append(x)
    for node, parent in enumerate(rival.parents):
        places[parent].append(_middle(places[node]))
    xs, rows = list(map(_middle, places)), set(rival.rows(edge).variables(count))

    height = min(360, 60 + 44 * heights[root])
    axes, is_small = canvas(560, height, (8, 24, 544, height - 32)), count <= _LABELLED
    for x, variable in enumerate(order):
        node, colour = rival.variables[variable], BLUE if variable in rows else ORANGE
        axes.plot([x, xs[node]], [0, heights[node]], color=colour, linewidth=1.2)
    for node, parent in enumerate(rival.parents):
        colour, width = (RED, 3) if node == edge else (GREY, 1.2)
        ends = [xs[node], xs[parent]], [heights[node], heights[parent]]
        axes.plot(*ends, color=colour, linewidth=width)
        if node == edge or (is_small and node in cuts):
            words = f"≥ {least}" if node == edge else f"≤ {cuts[node]}"
            side = "right" if xs[node] < xs[parent] else "left"
            looks: dict[str, Any] = {"color": RED if node == edge else INK, "fontsize": 11}
            axes.text(
                _middle(ends[0]), _middle(ends[1]), f" {words} ", ha=side, va="bottom", **looks
            )
    axes.plot(xs, heights, "o", color=GREY, markersize=6 if is_small else 2)
    axes.set(xlim=(-1, count), ylim=(0, heights[root] + 0.3), yticks=[])
    axes.set_xticks(range(count * is_small), map(str, order[: count * is_small]))
    return svg(axes, "The rival's tree")


def _middle(places: list[Any]) -> float:
    return float(min(places) + max(places)) / 2


def draw_chain(edge: int, least: Powers, cuts: Mapping[int, Powers]) -> Markup:
    """A plot of the `cuts` along a chain, and of `least` at `edge`. Edge k follows variable k."""
    axes = plot_axes("variables before the edge", width=560)
    points = [(at + 1, cost.log2()) for at, cost in sorted(cuts.items())]
    style = "o-" if len(points) <= 64 else "-"
    axes.plot(
        *zip(*points, strict=True), style, color=ORANGE, markersize=3, label="log₂ of the cut"
    )
    if least:
        axes.plot(edge + 1, least.log2(), "D", color=BLUE, label="log₂ of the width needed")
    axes.set_ylim(0, 1.08 * max(1, *(height for _, height in points)))
    whole_marks(axes.xaxis, axes.yaxis)
    return finished(axes, "The bounds along the chain")
