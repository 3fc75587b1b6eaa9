"""A tree with each edge's bounds, and those bounds plotted edge by edge."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from math import inf
from typing import Any, NamedTuple

from markupsafe import Markup
from matplotlib.axes import Axes

from cacsym.check import Interval
from cacsym.report.pictures import BLUE, GREY, INK, ORANGE
from cacsym.report.pictures.canvas import canvas, finished, plot_axes, svg, whole_marks
from cacsym.report.pictures.tensors import Drawing

_WIDTH, _MARGIN, _LEVEL = 720, 16, 46
#: The room that an edge's bounds take, across, and that a variable's number takes.
_LABEL, _NUMBER = 42, 24
_MOST_EDGES = 2048
_MOST_LEVELS = 40
_CHAIN_ROW = 12


class _Vertex(NamedTuple):
    x: float
    y: float
    variables: Sequence[int]  #: those that no edge below it splits off
    is_leaf: bool = False


def is_chain(rows: Sequence[Sequence[int]]) -> bool:
    """Whether each edge's rows hold those of the one before."""
    return len(rows) > 1 and all(set(first) < set(second) for first, second in pairwise(rows))


def draw_tree(
    rows: Sequence[Sequence[int]], inputs: int, least: Sequence[int], most: Sequence[int], size: str
) -> Drawing | None:
    """The tree with the bounds `least` and `most` on each edge, or None if it is too large.

    `rows` has each edge's variables, in a certificate's order. `size` is the model's word for an
    edge's width.
    """
    if len(rows) > _MOST_EDGES:
        return None
    parents, own = _nesting(rows, inputs)
    if chain := is_chain(rows):
        nodes, pitch = _in_lines(own), _WIDTH / _CHAIN_ROW
    else:
        nodes, pitch = _in_levels(parents, own)
    if (depth := max(node.y for node in nodes)) > _MOST_LEVELS * _LEVEL:
        return None
    left, right = min(node.x for node in nodes), max(node.x for node in nodes)
    width, height = round(right - left) + 5 * _MARGIN, round(depth) + 3 * _MARGIN + 8
    axes = canvas(width, height, (0, 0, width, height))
    axes.set(xlim=(left - 2 * _MARGIN, right + 3 * _MARGIN), ylim=(height - 24, -24))
    axes.set(xticks=[], yticks=[], facecolor="none")
    written = 0
    for edge in range(len(rows)):
        upper, lower = sorted((nodes[edge], nodes[parents[edge]]), key=lambda node: node.y)
        thickness = 0.6 + min(4.0, pitch / 4) * most[edge] / max(1, *most)
        xs, ys = (lower.x, lower.x, upper.x), (lower.y, upper.y, upper.y)
        axes.plot(xs[:2], ys[:2], color=BLUE, linewidth=thickness, solid_capstyle="butt")
        axes.plot(
            xs[1:], ys[1:], color=BLUE if chain else GREY, linewidth=thickness if chain else 1
        )
        words = str(most[edge]) if least[edge] == most[edge] else f"{least[edge]}–{most[edge]}"
        x, y = lower.x + 4 + 3.2 * len(words), min(lower.y, upper.y) + _LEVEL / 2
        if chain and lower.y == upper.y:
            x, y = (lower.x + upper.x) / 2, lower.y - 11
        elif chain:
            x, y = lower.x + (-1 if lower.x > left else 1) * (6 + 3.2 * len(words)), y + 8
        beside = (node.x - lower.x for node in nodes if node.y == lower.y and node.x > lower.x)
        if chain or min(beside, default=inf) >= 8 + 6.4 * len(words):
            written += 1
            _write(axes, x, y, words, INK)
    axes.plot(
        *zip(*(node[:2] for node in nodes), strict=True), "o", color=GREY, ms=min(7, pitch / 2)
    )
    for node in nodes:
        if node.variables and pitch >= _NUMBER:
            words = ",".join(map(str, node.variables[:2])) + ",…" * (len(node.variables) > 2)
            across, down = (0, 14) if node.is_leaf else (13, 13) if chain else (-12, -10)
            _write(axes, node.x + across, node.y + down, words, ORANGE)
    key = (
        f"Each blue line is an edge, and is thicker where the {size} that suffices is larger. "
        f"Beside it stand the {size} that it needs and the one that suffices"
        f"{'' if written == len(rows) else ', where there is room'}."
    )
    key += " A node has the numbers of its variables in orange." * (pitch >= _NUMBER)
    return Drawing(svg(axes, "The tree, with the bounds on each edge"), key)


def _write(axes: Axes, x: float, y: float, words: str, colour: str) -> None:
    axes.text(x, y, words, color=colour, fontsize=11, ha="center", va="center")


def _nesting(rows: Sequence[Sequence[int]], inputs: int) -> tuple[list[int], list[list[int]]]:
    """Node e lies below edge e, and the last is the root. Each node's parent, and its variables."""
    parents, home = [len(rows)] * len(rows), [len(rows)] * inputs
    for edge in sorted(range(len(rows)), key=lambda edge: -len(rows[edge])):
        parents[edge] = home[rows[edge][0]]
        for variable in rows[edge]:
            home[variable] = edge
    own: list[list[int]] = [[] for _ in range(len(rows) + 1)]
    for variable, node in enumerate(home):
        own[node].append(variable)
    return parents, own


def _in_lines(own: Sequence[Sequence[int]]) -> list[_Vertex]:
    """A chain, which turns at the end of each line."""
    nodes, pitch = [], (_WIDTH - 5 * _MARGIN) / (_CHAIN_ROW - 1)
    for number, variables in enumerate(own):
        line, place = divmod(number, _CHAIN_ROW)
        place = _CHAIN_ROW - 1 - place if line % 2 else place
        nodes.append(_Vertex(place * pitch, line * 1.4 * _LEVEL, variables))
    return nodes


def _in_levels(parents: Sequence[int], own: Sequence[Sequence[int]]) -> tuple[list[_Vertex], float]:
    """A tree that hangs from its centre, and the distance between its leaves."""
    import networkx as nx

    graph = nx.Graph(enumerate(parents))
    centre = nx.center(graph, usebounds=True)[-1]
    tree, depths = nx.bfs_tree(graph, centre), nx.shortest_path_length(graph, centre)
    first: dict[int, float] = {}  # the first variable at or below each node
    for node in nx.dfs_postorder_nodes(tree, centre):
        first[node] = min([*own[node], *(first[child] for child in tree[node])], default=inf)
    order = list(
        nx.dfs_postorder_nodes(tree, centre, sort_neighbors=partial(sorted, key=first.get))
    )
    leaves = [node for node in order if not tree[node]]
    pitch = min(2.0 * _LABEL, (_WIDTH - 5 * _MARGIN) / len(leaves))
    xs = {leaf: number * pitch for number, leaf in enumerate(leaves)}
    for node in order:
        if below := [xs[child] for child in tree[node]]:
            xs[node] = (min(below) + max(below)) / 2
    nodes = [_Vertex(xs[n], depths[n] * _LEVEL, own[n], not tree[n]) for n in range(len(own))]
    return nodes, pitch


def draw_widths(
    widths: Sequence[int], least: Sequence[int], most: Sequence[int], chain: bool, size: str
) -> Markup:
    axes = _edge_axes(chain, size)
    lines = (
        (widths, "given", GREY, 1.0),
        (most, "suffices", ORANGE, 3.0),
        (least, "needs", BLUE, 1.4),
    )
    for values, name, colour, width in lines:
        _plot(axes, values, chain, color=colour, linewidth=width, markersize=width + 2, label=name)
    axes.set_ylim(0, 1.05 * max(widths))
    whole_marks(axes.yaxis)
    return finished(axes, f"The bounds on each edge's {size}")


def draw_entropies(entropies: Sequence[Interval], chain: bool) -> Markup:
    axes = _edge_axes(chain, "entropy in nats")
    for end, name, colour, width in (1, "at most", ORANGE, 3.0), (0, "at least", BLUE, 1.4):
        values = [float(each[end]) for each in entropies]
        _plot(axes, values, chain, color=colour, linewidth=width, markersize=width + 2, label=name)
    axes.set_ylim(0, 1.05 * max(0.01, *(float(each.high) for each in entropies)))
    return finished(axes, "The entanglement entropy at each edge")


def _edge_axes(chain: bool, upwards: str) -> Axes:
    axes = plot_axes("edge, along the chain" if chain else "edge", upwards)
    whole_marks(axes.xaxis)
    return axes


def _plot(axes: Axes, values: Sequence[float], chain: bool, **looks: Any) -> None:
    axes.plot(values, "-" if chain else "o", **looks)
