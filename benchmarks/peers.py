"""What other software makes of the same jobs. Each function prints its result."""

import time
from collections.abc import Sequence
from math import prod
from typing import Any

import flint
import numpy as np
import opt_einsum

from benchmarks import inputs
from cacsym.engine.floats import einsum
from cacsym.engine.scaling import balanced
from cacsym.network.tensor_network import TensorNetwork, as_tensor_network

_PRIME = 2**20 - 3  # not the prover's


def dense_svd(count: int, width: int, size: int, epsilon: float) -> None:
    """The least rank within the error for even rows, from the whole tensor in floats."""
    network = as_tensor_network(inputs.paper_model(count, width, size, signed=True))
    axes = network.variables[::2] + network.variables[1::2]
    side = size ** (count // 2)
    matrix = einsum(*balanced(network).operands(), keep=axes).reshape(side, side)
    squares = np.linalg.svd(matrix, compute_uv=False) ** 2
    print(int((np.cumsum(squares[::-1]) > epsilon**2 * squares.sum()).sum()))


def enumerated_information(count: int, states: int) -> None:
    """The bits of information between a hidden chain's even and odd variables."""
    emissions, steps = inputs.hidden_chain_tables(count, states)
    joint = emissions[0].T
    for step, emission in zip(steps, emissions[1:], strict=True):
        joint = (joint @ step)[..., None, :] * emission.T
    joint = joint.sum(-1) / joint.sum()
    even, odd = (joint.sum(tuple(range(k, count, 2)), keepdims=True) for k in (0, 1))
    print((joint * np.log2(joint / (even * odd))).sum())


def quimb_compress(sites: int, bond: int, epsilon: float) -> None:
    """The seconds that quimb takes for a random train, once its code is compiled."""
    import quimb.tensor as qtn  # type: ignore[import-not-found, unused-ignore]

    first, *middle, last = inputs.train_cores(sites, bond)
    times = []
    for _ in range(3):
        state = qtn.MatrixProductState([first[0], *middle, last[..., 0]], shape="lpr")
        start = time.perf_counter()
        state.compress(cutoff=epsilon**2 / (sites - 1), cutoff_mode="rsum2")
        times.append(time.perf_counter() - start)
    print(min(times))


def dense_peps(side: int) -> None:
    """The rank for even rows."""
    network = inputs.grid(side)
    print(brute_force_rank(network, list(range(0, network.inputs, 2)), 0))


def brute_force_rank(network: TensorNetwork, rows: list[int], seed: int) -> int:
    """Of the whole matricization at random weights, modulo a prime. NumPy contracts it."""
    rng = np.random.default_rng(seed)
    operands = [
        (rng.integers(_PRIME, size=network.shapes[array]), indices)
        for array, indices in network.tensors
    ]
    order = sorted(range(network.inputs), key=lambda variable: variable not in rows)
    output = [network.variables[variable] for variable in order]
    path, _ = opt_einsum.contract_path(*(x for operand in operands for x in operand), output)
    for positions in path:
        taken = [operands.pop(position) for position in sorted(positions, reverse=True)]
        needed = set(output).union(*(indices for _, indices in operands))
        kept = tuple({i for _, indices in taken for i in indices} & needed)
        operands.append((_einsum(taken, kept) % _PRIME, kept))
    height = prod(network.input_sizes[variable] for variable in rows)
    matrix = _einsum(operands, output).reshape(height, -1)
    return int(flint.nmod_mat(matrix.tolist(), _PRIME).rank())


def _einsum(operands: Sequence[tuple[Any, Sequence[int]]], kept: Sequence[int]) -> Any:
    """For indices past NumPy's 52."""
    return opt_einsum.contract(*(x for operand in operands for x in operand), kept)
