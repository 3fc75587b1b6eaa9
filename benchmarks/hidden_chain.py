"""`python -m benchmarks.hidden_chain INPUTS FILE` writes a hidden Markov chain with 8 states.

Up to 20 inputs it prints the bits of information between the even and the odd ones, by NumPy.
"""

import sys

import numpy as np

from cacsym import save_network
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import TensorNetwork

_STATES = 8


def main(inputs: int, path: str) -> None:
    generator = np.random.default_rng(0)
    steps = 0.9 * np.eye(_STATES) + 0.1 * generator.dirichlet([1] * _STATES, (inputs - 1, _STATES))
    emissions = generator.dirichlet([0.3, 0.3], (inputs, _STATES))
    tensors = [(None, (f"h{i}", f"x{i}")) for i in range(inputs)]
    tensors += [(None, (f"h{i}", f"h{i + 1}")) for i in range(inputs - 1)]
    sizes = {name: 2 if name[0] == "x" else _STATES for _, names in tensors for name in names}
    weights = map(RationalMatrix.from_floats, [*emissions, *steps])
    variables = [f"x{i}" for i in range(inputs)]
    save_network(TensorNetwork.named(tensors, sizes, variables, weights), path)
    if inputs <= 20:
        joint = emissions[0].T
        for step, emission in zip(steps, emissions[1:], strict=True):
            joint = (joint @ step)[..., None, :] * emission.T
        joint = joint.sum(-1) / joint.sum()
        even, odd = (joint.sum(tuple(range(k, inputs, 2)), keepdims=True) for k in (0, 1))
        print((joint * np.log2(joint / (even * odd))).sum())


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
