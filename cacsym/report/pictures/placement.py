"""Where a tensor network's tensors and indices stand. A point is a complex number, y downwards.

NetworkX's layouts that keep a grid square need SciPy, so the distances are fitted here.
"""

from __future__ import annotations

from cmath import phase, rect
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import pi
from typing import NamedTuple

import networkx as nx
import numpy as np

from cacsym.network.tensor_network import TensorNetwork

#: The most tensors and shared indices that are placed, and the most indices in layers.
MAX_POINTS = 1600
_LEG = 0.45  #: the length of an index that only one tensor has, where a bond's is 1
_ROUNDS = 60


class Placement(NamedTuple):
    """Neighbours are about 1 apart. In a `layered` one, a tensor is only a line."""

    tensors: Sequence[complex]
    indices: Sequence[complex]
    bonds: dict[
        int, complex
    ]  #: the direction of each index that is only a line between two tensors
    layered: bool


def place(network: TensorNetwork) -> Placement | None:
    """A point for each tensor and each index, or None if the network is too large to draw."""
    return _in_layers(network) or _by_distance(network)


def _in_layers(network: TensorNetwork) -> Placement | None:
    """For matrices that join layers of indices, as in a Boltzmann machine. Variables are lowest."""
    axes = [tensor.indices for tensor in network.tensors]
    indices = range(len(network.sizes))
    if not all(0 < len(each) <= 2 for each in axes) or len(indices) > MAX_POINTS:
        return None
    graph = nx.Graph(each for each in axes if len(each) == 2)
    graph.add_nodes_from(indices)
    lowest = list(dict.fromkeys(network.variables))
    layers = [lowest, *map(sorted, list(nx.bfs_layers(graph, lowest))[1:])]
    height = {index: k for k, layer in enumerate(layers) for index in layer}
    complete = sum(len(lower) * len(upper) for lower, upper in pairwise(layers))
    if len(height) < len(indices) or not 0 < complete == graph.number_of_edges():
        return None
    if any(height[a] == height[b] for a, b in graph.edges):
        return None
    widest = max(map(len, layers))
    rise = max(1.6, widest / 4 / (len(layers) - 1) ** 0.5)
    at = {
        index: complex((n - (len(layer) - 1) / 2) * widest / len(layer), -k * rise)
        for k, layer in enumerate(layers)
        for n, index in enumerate(layer)
    }
    tensors = [sum(at[index] for index in each) / len(each) for each in axes]
    return Placement(tensors, [at[index] for index in indices], {}, layered=True)


def _by_distance(network: TensorNetwork) -> Placement | None:
    """Tensors, and the indices that need a point of their own, as far apart as in the graph."""
    count, variables = len(network.tensors), set(network.variables)
    holders = network.holders
    parallel = Counter(holders)
    graph: nx.Graph[int] = nx.empty_graph(count)
    bonds, hubs, legs = [], {}, dict[int, list[int]]()
    for index, tensors in enumerate(holders):
        if len(tensors) == 1:
            legs.setdefault(tensors[0], []).append(index)
        elif len(tensors) == 2 and parallel[tensors] == 1 and index not in variables:
            bonds.append(index)
            graph.add_edge(tensors[0], tensors[1])
        else:
            hubs[index] = len(graph)
            graph.add_edges_from([(hubs[index], tensor) for tensor in tensors])
    if len(graph) > MAX_POINTS or sum(map(len, legs.values())) > 2 * MAX_POINTS:
        return None
    points = _upright(_fitted(graph), graph)
    at = {index: points[node] for index, node in hubs.items()}
    at |= {index: sum(points[t] for t in holders[index]) / 2 for index in bonds}
    crowd = [*points, *at.values()]
    for tensor, indices in legs.items():
        taken = [points[other] - points[tensor] for other in graph[tensor]]
        length = _LEG * max(1, len(indices) / 4)
        for index, angle in zip(indices, _free_angles(taken, len(indices)), strict=True):
            at[index] = _clear_of(crowd, points[tensor], rect(length, angle))
            crowd.append(at[index])
    directions = {index: at[index] - points[holders[index][0]] for index in bonds}
    return Placement(points[:count], [at[i] for i in range(len(holders))], directions, False)


def _fitted(graph: nx.Graph[int]) -> list[complex]:
    """Classical scaling of the graph's distances, then stress majorization."""
    count = len(graph)
    if count < 3:
        return list(map(complex, range(count)))
    distances = np.full((count, count), -1.0)
    for node, lengths in nx.all_pairs_shortest_path_length(graph):
        distances[node, list(lengths)] = list(lengths.values())
    distances[distances < 0] = max(1.5, distances.max() + 1)
    squares = distances**2
    centred = squares.mean(0) + squares.mean(1)[:, None] - squares.mean() - squares
    values, vectors = np.linalg.eigh(centred / 2)
    points = (vectors[:, -2:] * np.sqrt(values[-2:].clip(0))) @ np.array([1j, 1])
    points += 1e-3 * np.exp(1j * np.arange(count))  # parts the points that coincide
    np.fill_diagonal(distances, np.inf)
    weights = distances**-3  # near neighbours count most, which keeps a grid's lines straight
    targets = distances**-2
    inverse = np.linalg.inv(np.diag(weights.sum(1)) - weights + 1 / count)
    for _ in range(_ROUNDS if count > 200 else 5 * _ROUNDS):
        pull = targets / np.abs(points[:, None] - points).clip(1e-9)
        forces = pull.sum(1) * points - pull @ points.real - 1j * (pull @ points.imag)
        points = inverse @ forces.real + 1j * (inverse @ forces.imag)
    for _ in range(_ROUNDS if count <= 200 else 0):  # marks that would overlap push each other off
        apart = points[:, None] - points
        lengths = np.abs(apart).clip(1e-9)
        points += (apart / lengths * (0.6 - lengths).clip(0)).sum(1) / 4
    return list(map(complex, points))


def _upright(points: Sequence[complex], graph: nx.Graph[int]) -> list[complex]:
    """Turned so that lines run along the axes, wider than high, and numbered from the top left."""
    lines = [points[a] - points[b] for a, b in graph.edges]
    turn = rect(1, -phase(sum(line**4 for line in lines)) / 4)
    xs, ys = np.array([[(p * turn).real, (p * turn).imag] for p in points]).T
    order = np.arange(len(points)) - (len(points) - 1) / 2
    xs, ys = (each if each @ order >= 0 else -each for each in (xs, ys))
    square = abs(np.ptp(xs) - np.ptp(ys)) < 0.3
    if xs @ order > ys @ order if square else np.ptp(ys) > np.ptp(xs):
        xs, ys = ys, xs
    return list(map(complex, xs, ys))


def _clear_of(crowd: Sequence[complex], start: complex, leg: complex) -> complex:
    """The end of a leg, turned and stretched as little as keeps it away from the other points."""
    turns = np.exp(1j * pi / 6 * np.array(sorted(range(-5, 7), key=abs)))
    ends = start + leg * np.outer([1, 1.5, 2], turns).ravel()
    room = np.abs(ends[:, None] - np.array(crowd)).min(axis=1)
    return complex(ends[room.clip(max=0.3).argmax()])


def _free_angles(taken: Sequence[complex], count: int) -> list[float]:
    """Directions spread over the widest gap between those taken. Of equal gaps, the lowest."""
    angles = sorted(map(phase, taken)) or [-pi / 2]
    gaps = pairwise([*angles, angles[0] + 2 * pi])
    start, end = max(gaps, key=lambda g: g[1] - g[0] + 0.4 * np.cos((g[0] + g[1]) / 2 - 1))
    return [start + (end - start) * (n + 1) / (count + 1) for n in range(count)]
