"""Seeded inputs and surveys for the targets: `python -m benchmarks.workloads NAME ARGUMENT...`."""

import hashlib
import json
import random
import sys
import time
from collections.abc import Callable, Iterable
from itertools import product
from pathlib import Path
from typing import Any

import cacsym
from cacsym.files.places import Place
from cacsym.files.tree import Builder
from cacsym.network import Conv, Convnet, Input, Network, Pool


def weights(path: str, signs: str, source: str, width: str | None = None) -> None:
    """float32 weights for a network: `positive` ones, or Gaussian."""
    import numpy as np

    count = cacsym.load_network(source, width=int(width) if width else None).weight_space_dim
    rng = np.random.default_rng(0)
    values = rng.uniform(0.01, 1, count) if signs == "positive" else rng.normal(size=count)
    np.save(path, values.astype(np.float32))


def dense_minor(path: str, source: str, weights: str) -> None:
    """A certificate that rests on a minor, although blocks and the purity bound would beat it."""
    from cacsym.bounds.blocks import bound as blocks
    from cacsym.bounds.purity import bound as purity

    blocks.MAX_INPUTS = purity.MAX_INPUTS = 0
    cacsym.certify(cacsym.load_network(source, weights=weights)).save(path)


def quad_tree(path: str, side: str) -> None:
    """A region graph in cirkit's format over a square image."""
    regions: dict[str, Any] = {}
    graph = []

    def region(top: int, left: int, size: int) -> int:
        half = size // 2
        corners = product((top, top + half), (left, left + half)) if half else ()
        parts = [region(*corner, half) for corner in corners]
        pixels = product(range(top, top + size), range(left, left + size))
        number = len(regions)
        regions[str(number)] = {"scope": [row * int(side) + column for row, column in pixels]}
        if parts:
            graph.append({"output": number, "inputs": parts})
        return number

    root = region(0, 0, int(side))
    Path(path).write_text(json.dumps({"regions": regions, "roots": [str(root)], "graph": graph}))


def _chain(inputs: int, size: int, width: int) -> Network:
    leaf = Conv((width, size), Input(size))
    net: Convnet = leaf
    for link in range(2, inputs + 1):
        net = Conv((width if link < inputs else 1, width), Pool(net, leaf))
    return Network(net)


def chain(path: str, inputs: str) -> None:
    """Of all trees, this has the most distinct nodes. Every size is 2."""
    cacsym.save_network(_chain(int(inputs), 2, 2), path)


def wide_chain(path: str, inputs: str) -> None:
    """With inputs of size 4, width 32 and uniform weights."""
    import numpy as np

    network = _chain(int(inputs), 4, 32)
    values = np.random.default_rng(0).uniform(size=network.weight_space_dim).astype(np.float32)
    cacsym.save_network(cacsym.load_network(network, weights=values), path)


def mnist_quad_tree(path: str, width: str = "64") -> None:
    """cirkit's `quad-tree-2` with `cp` layers on 28x28 pixels of 256 values, untrained."""
    import numpy as np

    rng, units = np.random.default_rng(0), int(width)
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


def digest(path: str) -> None:
    """The seconds that it takes to read a file and hash it, which any certificate of it needs."""
    start = time.perf_counter()
    hashlib.sha256(Path(path).read_bytes())
    print(time.perf_counter() - start)


def sawtooth(path: str, k: str) -> None:
    from cacsym import feedforward

    feedforward.save_feedforward(feedforward.sawtooth(int(k)), path)


def partitions(sample: str) -> None:
    """Eight-input models with widths up to 5, and their partitions: `all`, or so many."""
    cases = list(product(product(range(1, 6), repeat=4), range(1, 255)))
    if sample != "all":
        cases = random.Random(0).sample(cases, min(int(sample), len(cases)))
    _survey(([1, *rs], [i for i in range(8) if rows >> i & 1]) for rs, rows in cases)


def random_trees(count: str) -> None:
    """Binary trees whose inputs, splits, widths and number of rows are drawn uniformly."""
    rng = random.Random(0)

    def tree(inputs: int, rows: int) -> Convnet:
        width = rng.randint(2, 7)
        if inputs == 1:
            return Conv((rows, width), Input(width))
        left = rng.randint(1, inputs - 1)
        return Conv((rows, width), Pool(tree(left, width), tree(inputs - left, width)))

    def case() -> tuple[Network, list[int]]:
        inputs = rng.randint(2, 12)
        return Network(tree(inputs, 1)), rng.sample(range(inputs), rng.randint(1, inputs - 1))

    _survey(case() for _ in range(int(count)))


def _survey(cases: Iterable[tuple[Network | list[int], list[int]]]) -> None:
    exact = [cacsym.rank(network, sorted(rows)).claim["exact"] for network, rows in cases]
    print(sum(exact), len(exact))


WORKLOADS: list[Callable[..., None]] = [
    weights,
    dense_minor,
    quad_tree,
    chain,
    wide_chain,
    mnist_quad_tree,
    digest,
    sawtooth,
    partitions,
    random_trees,
]

if __name__ == "__main__":
    {workload.__name__: workload for workload in WORKLOADS}[sys.argv[1]](*sys.argv[2:])
