"""The cases of the purity bound: `python -m benchmarks.purity NUMBER FILE` writes one's network."""

import sys
from typing import NamedTuple

import cacsym
from cacsym.network import Conv, Convnet, Input, Network, Pool


class Case(NamedTuple):
    weights: str  #: "positive", which is uniform on [0.01, 1], or "Gaussian"
    inputs: int
    width: int
    input_size: int
    rows: str = "even"
    chain: bool = False

    def __str__(self) -> str:
        shape = f"{'a chain of ' * self.chain}{self.inputs:,} inputs of size {self.input_size}"
        return f"{self.weights} weights, {shape}, width {self.width}, rows {self.rows}"

    def network(self) -> object:
        import numpy as np

        if self.chain:
            leaf = Conv((self.width, self.input_size), Input(self.input_size))
            net: Convnet = leaf
            for link in range(2, self.inputs + 1):
                net = Conv((self.width if link < self.inputs else 1, self.width), Pool(net, leaf))
            shape = cacsym.load_network(Network(net))
        else:
            shape = cacsym.load_network(
                inputs=self.inputs, width=self.width, input_size=self.input_size
            )
        generator, count = np.random.default_rng(0), shape.weight_space_dim
        if self.weights == "positive":
            values = generator.uniform(0.01, 1, count)
        else:
            values = generator.normal(size=count)
        return cacsym.load_network(shape, weights=values.astype(np.float32))


CASES = [
    Case("positive", 64, 8, 2),
    Case("positive", 64, 4, 3),
    Case("positive", 128, 8, 8, "blocks:2"),
    Case("positive", 1000, 4, 4, chain=True),
    Case("Gaussian", 64, 4, 4),
    Case("Gaussian", 1024, 8, 8),
    Case("Gaussian", 1000, 4, 4, chain=True),
    Case("Gaussian", 64, 16, 16),
]

if __name__ == "__main__":
    cacsym.save_network(CASES[int(sys.argv[1])].network(), sys.argv[2])
