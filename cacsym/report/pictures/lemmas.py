"""The lemma graph, in layers from the first facts down to the claim."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean

import networkx as nx

from cacsym.report.document import Lemma
from cacsym.report.markup import Content, Markup, tag
from cacsym.report.pictures.canvas import (
    INK,
    STATUS_COLOURS,
    WHITE,
    box,
    label,
    legend,
    stroke,
    svg,
)

#: A lemma and a layer: its own, or a lower one that its arrows pass through.
Spot = tuple[str, int]

_BOX_WIDTH, _BOX_HEIGHT, _STEP, _GAP = 152, 36, 70, 12
_LINE = 21  # characters


def draw_lemmas(lemmas: Sequence[Lemma]) -> Markup:
    level = _levels(lemmas)
    graph: nx.DiGraph[Spot] = nx.DiGraph()
    graph.add_nodes_from((lemma.name, level[lemma.name]) for lemma in lemmas)
    for lemma in lemmas:
        for used in lemma.uses:
            way = [(used, l) for l in range(level[used], level[lemma.name])]
            nx.add_path(graph, [*way, (lemma.name, level[lemma.name])])
    sizes = {spot: _BOX_WIDTH if level[spot[0]] == spot[1] else 2 for spot in graph}
    x = _positions(graph, sizes)
    left = min(x[spot] - sizes[spot] / 2 for spot in graph)
    span = max(x[spot] + sizes[spot] / 2 for spot in graph) - left
    width = max(span + 8, 300)
    centres = {s: (x[s] - left + (width - span) / 2, 22 + s[1] * _STEP) for s in graph}
    bottom = max(y for _, y in centres.values()) + 48
    present = {lemma.status for lemma in lemmas}
    key = [(box(0, 0, 16, 14, c, rx=3), s) for s, c in STATUS_COLOURS.items() if s in present]
    return svg(
        "The lemmas, each below those that it uses",
        round(width),
        bottom + 14,
        tag(
            "g", (_arrow(centres[a], centres[b], a[0] != b[0]) for a, b in graph.edges), opacity=0.6
        ),
        (_node(lemma, *centres[lemma.name, level[lemma.name]]) for lemma in lemmas),
        legend(width / 2, bottom, key),
    )


def _levels(lemmas: Sequence[Lemma]) -> dict[str, int]:
    """Each lemma stands just above its first user, which keeps the arrows short."""
    uses: nx.DiGraph[str] = nx.DiGraph()
    uses.add_nodes_from(lemma.name for lemma in lemmas)
    uses.add_edges_from((used, lemma.name) for lemma in lemmas for used in lemma.uses)
    level = {name: l for l, names in enumerate(nx.topological_generations(uses)) for name in names}
    for name in reversed(list(level)):
        level[name] = min((level[user] - 1 for user in uses[name]), default=level[name])
    return level


def _positions(graph: "nx.DiGraph[Spot]", sizes: dict[Spot, int]) -> dict[Spot, float]:
    """Sweep down and up, moving each spot towards its neighbours in the layer just placed."""
    depth = 1 + max(layer for _, layer in graph)
    layers = [[spot for spot in graph if spot[1] == l] for l in range(depth)]
    x = dict.fromkeys(graph, 0.0)
    for sweep in range(9):
        downwards = sweep % 2 == 0
        for layer in layers if downwards else layers[::-1]:
            beside = graph.pred if downwards else graph.succ
            wanted = {s: fmean([x[n] for n in beside[s]] or [x[s]]) for s in layer}
            layer.sort(key=wanted.__getitem__)
            x[layer[0]] = 0
            for a, b in pairwise(layer):
                x[b] = x[a] + (sizes[a] + sizes[b]) / 2 + _GAP
            shift = (x[layer[-1]] + (sizes[layer[-1]] - sizes[layer[0]]) / 2) / 2
            x |= {spot: x[spot] - shift for spot in layer}
    return x


def _arrow(start: tuple[float, float], end: tuple[float, float], arrives: bool) -> Iterator[Markup]:
    (x0, y0), (x1, y1) = start, end
    y0, y1 = y0 + _BOX_HEIGHT / 2, y1 - _BOX_HEIGHT / 2
    if arrives:
        x1 += max(-0.4 * _BOX_WIDTH, min(0.4 * _BOX_WIDTH, (x0 - x1) / 4))
        yield tag("path", d=f"M{x1:.1f} {y1}l-3.5 -7h7z", fill=INK, class_="arrow")
        y1 -= 6
    middle, through = (y0 + y1) / 2, "" if arrives else f"v{_BOX_HEIGHT}"
    yield stroke(f"M{x0:.1f} {y0}C{x0:.1f} {middle} {x1:.1f} {middle} {x1:.1f} {y1}{through}")


def _node(lemma: Lemma, x: float, y: float) -> Content:
    lines = re.findall(rf".{{1,{_LINE}}}(?:_|$)", lemma.name)
    return tag(
        "g",
        tag("title", f"{lemma.name}: {lemma.status}"),
        box(x, y, _BOX_WIDTH, _BOX_HEIGHT, STATUS_COLOURS[lemma.status]),
        (label(x, y + 14 * (i - (len(lines) - 1) / 2), t, WHITE) for i, t in enumerate(lines)),
        class_=f"lemma lemma-{lemma.status}",
    )
