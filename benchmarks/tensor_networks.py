"""Tensor networks for the targets: `python -m benchmarks.tensor_networks NAME ARGUMENT...`."""

import random
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from math import prod
from typing import Any

import flint
import numpy as np
import opt_einsum

import cacsym
from cacsym import check
from cacsym.network.tensor_network import TensorNetwork

_PRIME = 2**20 - 3  # not the prover's


def peps(path: str, side: str) -> None:
    cacsym.save_network(_grid(int(side)), path)


def dense_peps(side: str) -> None:
    """The rank for even rows, without cacsym's arguments."""
    network = _grid(int(side))
    print(brute_force_rank(network, list(range(0, network.inputs, 2)), 0))


def _grid(side: int) -> TensorNetwork:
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


def ring(path: str, count: str) -> None:
    """Equal tensors in a ring. All sizes are 2."""
    places = range(int(count))
    axes = [[f"bond{k}", f"v{k}", f"bond{(k + 1) % len(places)}"] for k in places]
    sizes = {index: 2 for indices in axes for index in indices}
    tensors, variables = [("A", indices) for indices in axes], [indices[1] for indices in axes]
    cacsym.save_network(TensorNetwork.named(tensors, sizes, variables), path)


def random_network(rng: random.Random) -> TensorNetwork:
    """2 to 8 tensors and variables, with sizes from 2 to 5.

    A random tree joins the tensors, and up to as many more indices join two or three of them each.
    """
    count, variables = rng.randint(2, 8), rng.randint(2, 8)
    holders = [[rng.randrange(count)] for _ in range(variables)]
    holders += [[tensor, rng.randrange(tensor)] for tensor in range(1, count)]
    for _ in range(rng.randint(0, count)):
        holders.append(rng.sample(range(count), min(count, rng.choice((2, 2, 2, 3)))))
    tensors = [(None, [i for i, held in enumerate(holders) if t in held]) for t in range(count)]
    sizes = {index: rng.randint(2, 5) for index in range(len(holders))}
    return TensorNetwork.named(tensors, sizes, range(variables))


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


def survey(count: str) -> None:
    """How many lower bounds equal the brute-force rank, meet the cut, need a minor; the seconds."""
    rng, total = random.Random(0), Counter[str]()
    proving = verifying = 0.0
    for seed in range(int(count)):
        network = random_network(rng)
        rows = sorted(rng.sample(range(network.inputs), rng.randint(1, network.inputs - 1)))
        start = time.process_time()
        certificate = cacsym.rank(network, rows)
        proved = time.process_time()
        check.check_text(certificate.text)
        proving, verifying = proving + proved - start, verifying + time.process_time() - proved
        claim = certificate.claim
        total["equal"] += claim.rank_at_least == brute_force_rank(network, rows, seed)
        total["exact"] += claim.exact
        total["minor"] += certificate.data["evidence"]["lower"]["rule"] == "contraction"
    print(total["equal"], total["exact"], total["minor"], proving, verifying)


WORKLOADS: list[Callable[..., None]] = [peps, dense_peps, ring, survey]

if __name__ == "__main__":
    {workload.__name__: workload for workload in WORKLOADS}[sys.argv[1]](*sys.argv[2:])
