"""Workloads for the targets about edges. `quimb` needs that library, and nothing of cacsym."""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

SITES, BOND, EPSILON = 100, 128, 0.01


def _cores() -> list[Any]:
    """A random train, in no canonical form, with the axes (left, site, right)."""
    random, bonds = np.random.default_rng(0), [1, *[BOND] * (SITES - 1), 1]
    shapes = ((bonds[site], 2, bonds[site + 1]) for site in range(SITES))
    return [random.standard_normal(shape) / np.sqrt(2 * BOND) for shape in shapes]


def train(path: str) -> None:
    import cacsym
    from cacsym.network.matrices import RationalMatrix

    cores = _cores()
    tensors = [(None, [f"b{site}", f"s{site}", f"b{site + 1}"]) for site in range(SITES)]
    sizes = {
        x: n
        for (_, xs), core in zip(tensors, cores, strict=True)
        for x, n in zip(xs, core.shape, strict=True)
    }
    weights = [RationalMatrix.from_floats(core.reshape(-1, core.shape[-1])) for core in cores]
    variables = [f"s{site}" for site in range(SITES)]
    cacsym.save_network(cacsym.TensorNetwork.named(tensors, sizes, variables, weights), path)


def quimb() -> None:
    """The seconds of its `compress` on that train, once its code is compiled."""
    import quimb.tensor as qtn  # type: ignore[import-not-found, unused-ignore]

    first, *middle, last = _cores()
    times = []
    for _ in range(3):
        state = qtn.MatrixProductState([first[0], *middle, last[..., 0]], shape="lpr")
        start = time.perf_counter()
        state.compress(cutoff=EPSILON**2 / (SITES - 1), cutoff_mode="rsum2")
        times.append(time.perf_counter() - start)
    print(min(times))


def rounded(source: str, path: str) -> None:
    """The network with its float32 weights cut to bfloat16."""
    from dataclasses import replace

    import cacsym
    from cacsym.network.matrices import RationalMatrix

    def cut(matrix: RationalMatrix) -> RationalMatrix:
        bits = matrix.floats()[0].astype(np.float32).view(np.uint32)
        return RationalMatrix.from_floats(((bits + 0x8000) & 0xFFFF0000).view(np.float32))

    network = cacsym.load_network(source)
    cacsym.save_network(replace(network, weights=tuple(map(cut, network.weights or ()))), path)


if __name__ == "__main__":
    workloads: dict[str, Callable[..., None]] = {"train": train, "quimb": quimb, "rounded": rounded}
    workloads[sys.argv[1]](*sys.argv[2:])
