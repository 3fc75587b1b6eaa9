"""Seeded networks and weights. Each function with a `path` writes its result there."""

import json
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

import cacsym
from cacsym.files.places import Place
from cacsym.files.tree import Builder
from cacsym.network import Conv, Convnet, Input, Network, Pool, TensorNetwork
from cacsym.network.matrices import RationalMatrix


def _weighted(shape: Network | TensorNetwork, signed: bool) -> Network | TensorNetwork:
    """With float32 weights: Gaussian ones if signed, and otherwise uniform on [0.01, 1]."""
    rng, count = np.random.default_rng(0), shape.weight_space_dim
    values = rng.normal(size=count) if signed else rng.uniform(0.01, 1, count)
    return cacsym.load_network(shape, weights=values.astype(np.float32))


def paper_model(inputs: int, width: int, size: int, signed: bool) -> Network | TensorNetwork:
    return _weighted(cacsym.load_network(inputs=inputs, width=width, input_size=size), signed)


def weighted(path: str, inputs: int, width: int, size: int, signed: bool) -> None:
    cacsym.save_network(paper_model(inputs, width, size, signed), path)


def chain(path: str, inputs: int, width: int, size: int, signed: bool | None = None) -> None:
    """Of all trees, this has the most distinct nodes. It has no weights if `signed` is None."""
    leaf = Conv((width, size), Input(size))
    net: Convnet = leaf
    for link in range(2, inputs + 1):
        net = Conv((width if link < inputs else 1, width), Pool(net, leaf))
    shape = Network(net)
    cacsym.save_network(shape if signed is None else _weighted(shape, signed), path)


def nearly_flat(path: str, inputs: int, width: int, size: int) -> None:
    """A balanced tree with weights close to 1, so that a narrow shallow network comes close."""

    def tree(count: int, rows: int) -> Convnet:
        if count == 1:
            return Conv((rows, size), Input(size))
        return Conv((rows, width), Pool(tree(count // 2, width), tree(count - count // 2, width)))

    shape = Network(tree(inputs, 1))
    values = np.random.default_rng(0).uniform(0.9, 1, shape.weight_space_dim) / width
    cacsym.save_network(cacsym.load_network(shape, weights=values.astype(np.float32)), path)


def quad_tree(path: str, side: int) -> None:
    """A region graph in cirkit's format over a square image."""
    regions: dict[str, Any] = {}
    graph = []

    def region(top: int, left: int, size: int) -> int:
        half = size // 2
        corners = product((top, top + half), (left, left + half)) if half else ()
        parts = [region(*corner, half) for corner in corners]
        pixels = product(range(top, top + size), range(left, left + size))
        number = len(regions)
        regions[str(number)] = {"scope": [row * side + column for row, column in pixels]}
        if parts:
            graph.append({"output": number, "inputs": parts})
        return number

    root = region(0, 0, side)
    Path(path).write_text(json.dumps({"regions": regions, "roots": [str(root)], "graph": graph}))


def mnist_quad_tree(path: str, units: int) -> None:
    """cirkit's `quad-tree-2` with `cp` layers on 28x28 pixels of 256 values, untrained."""
    rng = np.random.default_rng(0)
    builder, place = Builder(Place(path)), Place(path)

    def softmax(rows: int, columns: int) -> None:
        values = np.exp(rng.standard_normal((rows, columns), np.float32))
        builder.conv(values / values.sum(axis=1, keepdims=True), place)

    def merged(*regions: Any) -> Any:
        present = [region for region in regions if region is not None]
        return present if len(present) > 1 else next(iter(present), None)

    def region(top: int, left: int, size: int) -> Any:
        """A pixel, or a list of two regions. None outside the image."""
        if size == 1:
            return top * 28 + left if max(top, left) < 28 else None
        half = size // 2
        rows = ([region(y, x, half) for x in (left, left + half)] for y in (top, top + half))
        return merged(*(merged(*row) for row in rows))

    def build(tree: Any, outputs: int) -> None:
        softmax(outputs, units)
        if isinstance(tree, int):
            softmax(units, 256)
            builder.input(256, tree, place)
        else:
            builder.pool(len(tree), place)
            for child in tree:
                build(child, units)

    build(region(0, 0, 32), 1)
    cacsym.save_network(builder.network(), path)


def rounded(path: str, source: str) -> None:
    """The network with its float32 weights cut to bfloat16."""

    def cut(matrix: RationalMatrix) -> RationalMatrix:
        bits = matrix.floats()[0].astype(np.float32).view(np.uint32)
        return RationalMatrix.from_floats(((bits + 0x8000) & 0xFFFF0000).view(np.float32))

    network = cacsym.load_network(source)
    cacsym.save_network(replace(network, weights=tuple(map(cut, network.weights or ()))), path)


def grid(side: int) -> TensorNetwork:
    """A square PEPS with open boundaries. All sizes are 2."""
    lines = range(side)
    sites = [(i, j) for i in lines for j in lines]
    axes = [
        [f"v{i},{j}"]
        + [f"up{k},{j}" for k in (i, i + 1) if k in lines[1:]]
        + [f"left{i},{k}" for k in (j, j + 1) if k in lines[1:]]
        for i, j in sites
    ]
    sizes = {index: 2 for indices in axes for index in indices}
    tensors, variables = [(None, indices) for indices in axes], [indices[0] for indices in axes]
    return TensorNetwork.named(tensors, sizes, variables)


def peps(path: str, side: int) -> None:
    cacsym.save_network(grid(side), path)


def train_cores(sites: int, bond: int) -> list[Any]:
    """A random train, in no canonical form, with the axes (left, site, right)."""
    rng, bonds = np.random.default_rng(0), [1, *[bond] * (sites - 1), 1]
    shapes = ((bonds[site], 2, bonds[site + 1]) for site in range(sites))
    return [rng.standard_normal(shape) / np.sqrt(2 * bond) for shape in shapes]


def train(path: str, sites: int, bond: int) -> None:
    cores = train_cores(sites, bond)
    tensors = [(None, [f"b{site}", f"s{site}", f"b{site + 1}"]) for site in range(sites)]
    sizes = {
        index: size
        for (_, indices), core in zip(tensors, cores, strict=True)
        for index, size in zip(indices, core.shape, strict=True)
    }
    weights = [RationalMatrix.from_floats(core.reshape(-1, core.shape[-1])) for core in cores]
    variables = [f"s{site}" for site in range(sites)]
    cacsym.save_network(TensorNetwork.named(tensors, sizes, variables, weights), path)


def hidden_chain_tables(inputs: int, states: int) -> tuple[Any, Any]:
    """The emissions and the transitions of a hidden Markov model of binary variables."""
    rng = np.random.default_rng(0)
    steps = 0.9 * np.eye(states) + 0.1 * rng.dirichlet([1] * states, (inputs - 1, states))
    return rng.dirichlet([0.3, 0.3], (inputs, states)), steps


def hidden_chain(path: str, inputs: int, states: int) -> None:
    emissions, steps = hidden_chain_tables(inputs, states)
    tensors = [(None, (f"h{i}", f"x{i}")) for i in range(inputs)]
    tensors += [(None, (f"h{i}", f"h{i + 1}")) for i in range(inputs - 1)]
    sizes = {name: 2 if name[0] == "x" else states for _, names in tensors for name in names}
    weights = map(RationalMatrix.from_floats, [*emissions, *steps])
    variables = [f"x{i}" for i in range(inputs)]
    cacsym.save_network(TensorNetwork.named(tensors, sizes, variables, weights), path)


def sawtooth(path: str, layers: int) -> None:
    from cacsym import feedforward

    feedforward.save_feedforward(feedforward.sawtooth(layers), path)


def count_variables(source: str) -> None:
    print(cacsym.load_network(source).inputs)
