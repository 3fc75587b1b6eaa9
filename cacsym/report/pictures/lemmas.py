"""The lemma graph, in layers from the first facts down to the claim."""

from __future__ import annotations

import re
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import networkx as nx
from markupsafe import Markup

from cacsym.check import Lemma
from cacsym.report.pictures import draw

_BOX_WIDTH, _LAYER_HEIGHT, _GAP = 152, 70, 12
_LINE_OF_NAME = re.compile(r".{1,21}(?:_|$)|.{21}")


class _Spot(NamedTuple):
    """A lemma's box, or a place in a lower layer that its arrows pass through."""

    lemma: str
    layer: int


def draw_lemmas(lemmas: Sequence[Lemma]) -> Markup:
    users: nx.DiGraph[str] = nx.DiGraph()
    users.add_nodes_from(lemma.label for lemma in lemmas)
    users.add_edges_from((used, lemma.label) for lemma in lemmas for used in lemma.uses)
    layers = enumerate(nx.topological_generations(users))
    boxes = {name: _Spot(name, layer) for layer, names in layers for name in names}
    for name in reversed(boxes):  # down to just above its first user, which keeps arrows short
        boxes[name] = min(
            (_Spot(name, boxes[user].layer - 1) for user in users[name]), default=boxes[name]
        )
    graph: nx.DiGraph[_Spot] = nx.DiGraph()
    graph.add_nodes_from(boxes.values())
    for used, user in users.edges:
        passed = (_Spot(used, layer) for layer in range(boxes[used].layer, boxes[user].layer))
        nx.add_path(graph, [*passed, boxes[user]])
    widths = {spot: _BOX_WIDTH if spot == boxes[spot.lemma] else 2 for spot in graph}
    x = _positions(graph, widths)
    width = round(max(380, *(2 * abs(x[spot]) + widths[spot] + 8 for spot in graph)))
    centres = {spot: (width / 2 + x[spot], 22 + spot.layer * _LAYER_HEIGHT) for spot in graph}
    return draw(
        "lemmas.svg",
        width=width,
        box_width=_BOX_WIDTH,
        centres=centres,
        edges=graph.edges,
        boxes=[(l, centres[boxes[l.label]], _LINE_OF_NAME.findall(l.label)) for l in lemmas],
    )


def _positions(graph: nx.DiGraph[_Spot], widths: dict[_Spot, int]) -> dict[_Spot, float]:
    """Sweep down and up, and sort each layer by where its neighbours are. Layers are centred on 0.

    NetworkX's `multipartite_layout` does not sort layers. For the paper's Figure 2 its arrows cross
    59 times, and these 13 times.
    """
    depth = 1 + max(spot.layer for spot in graph)
    layers = [[spot for spot in graph if spot.layer == layer] for layer in range(depth)]
    x = dict.fromkeys(graph, 0.0)
    for sweep in range(9):
        neighbours, order = (graph.succ, layers[::-1]) if sweep % 2 else (graph.pred, layers)
        for layer in order:
            layer.sort(key=lambda spot: fmean([x[n] for n in neighbours[spot]] or [x[spot]]))
            left = -sum(widths[spot] + _GAP for spot in layer) / 2
            for spot in layer:
                x[spot] = left + (widths[spot] + _GAP) / 2
                left += widths[spot] + _GAP
    return x
