"""Ranks within an error, beside NumPy's dense SVD.

`python -m benchmarks.spectrum NUMBER FILE` writes a case's network, and without FILE it prints the
least rank within EPSILON that NumPy finds for that case's even rows.
"""

import sys

import cacsym
from benchmarks.purity import Case

EPSILON = 0.1
HEADLINE = Case("Gaussian", 8, 4, 8)
#: In the order of their matricizations' sizes. The last is the target for `certify`.
CASES = [
    Case("Gaussian", 8, 4, 4),
    Case("Gaussian", 8, 4, 6),
    HEADLINE,
    Case("Gaussian", 8, 4, 10),
    Case("Gaussian", 8, 4, 256),
    Case("Gaussian", 64, 4, 4),
    Case("Gaussian", 1024, 8, 8),
]
#: NumPy is not asked for a tensor of more entries: it would not fit in the memory that it may use.
MOST_ENTRIES = 2**29


def dense_rank(case: Case) -> int:
    import numpy as np

    from cacsym.engine.floats import einsum
    from cacsym.engine.scaling import balanced
    from cacsym.network.tensor_network import as_tensor_network

    network = as_tensor_network(cacsym.load_network(case.network()))
    axes = network.variables[::2] + network.variables[1::2]
    matrix = einsum(*balanced(network).operands(), keep=axes)
    side = case.input_size ** (case.inputs // 2)
    squares = np.linalg.svd(matrix.reshape(side, side), compute_uv=False) ** 2
    return int((np.cumsum(squares[::-1]) > EPSILON**2 * squares.sum()).sum())


if __name__ == "__main__":
    chosen = CASES[int(sys.argv[1])]
    if sys.argv[2:]:
        cacsym.save_network(chosen.network(), sys.argv[2])
    else:
        print(dense_rank(chosen))
