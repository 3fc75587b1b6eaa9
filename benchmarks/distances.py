"""A network to flatten: `python -m benchmarks.distances INPUTS FILE` writes it."""

import sys
from pathlib import Path

import cacsym
from cacsym.network import Conv, Convnet, Input, Network, Pool, TensorNetwork


def nearly_flat(inputs: int, width: int = 8, size: int = 4) -> Network | TensorNetwork:
    """A balanced tree with weights close to 1, so that a narrow shallow network comes close."""
    import numpy as np

    def tree(count: int, rows: int) -> Convnet:
        if count == 1:
            return Conv((rows, size), Input(size))
        return Conv((rows, width), Pool(tree(count // 2, width), tree(count - count // 2, width)))

    shape = Network(tree(inputs, 1))
    values = np.random.default_rng(0).uniform(0.9, 1, shape.weight_space_dim) / width
    return cacsym.load_network(shape, weights=values.astype(np.float32))


if __name__ == "__main__":
    cacsym.save_network(nearly_flat(int(sys.argv[1])), Path(sys.argv[2]))
