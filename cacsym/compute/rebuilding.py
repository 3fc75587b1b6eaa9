"""From a truncation's floats to a network of the given one's form, with exact weights."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from math import floor

import numpy as np

from cacsym.compute.truncation import Thinned
from cacsym.engine.floats import Array, on_grid, rescaled
from cacsym.network import Conv, Convnet, Input, Network, Pool
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import Factor, TensorNetwork, matrix_shape
from cacsym.recursion import Recursive, recurse

#: Weights are rounded to multiples of 2 to minus this, of the largest in their tensor.
_KEPT_BITS = 80


def rebuilt(
    network: Network | TensorNetwork, tensors: Sequence[Thinned], log2_factor: float, kind: type
) -> Network | TensorNetwork:
    """A network of the same form, with these tensors times the factor, in floats of this kind."""
    parts = [[rescaled(x) for x in (each.core, *each.outer.values())] for each in tensors]
    arrays = sum(map(len, parts))
    share = (log2_factor + sum(scale for each in parts for _, scale in each)) / arrays

    def stored(array: Array) -> RationalMatrix:
        array = rescaled(array)[0].reshape(matrix_shape(array.shape)) * 2 ** (share % 1)
        array = on_grid(array, _KEPT_BITS).astype(kind)
        if abs(power := floor(share)) < 900:
            return RationalMatrix.from_floats(np.ldexp(array.astype(float), power))
        exact = RationalMatrix.from_floats(array)
        rows = ([x << max(0, power) for x in row] for row in exact.integer_rows())
        return RationalMatrix(rows, exact.denominator << max(0, -power))

    if isinstance(network, Network):
        return _circuit(network, [list(map(stored, _chain(each))) for each in tensors])
    sizes, factors, weights = list(network.sizes), [], list[RationalMatrix]()
    for core, indices, outer in tensors:
        inner = {index: len(sizes) + number for number, index in enumerate(outer)}
        sizes += (matrix.shape[1] for matrix in outer.values())
        factors.append(tuple(inner.get(index, index) for index in indices))
        for index, size in zip(factors[-1], core.shape, strict=True):
            sizes[index] = size
        factors += inner.items()
        weights += map(stored, (core, *outer.values()))
    is_plain = len(factors) == len(tensors) and not network.shared
    return replace(
        network,
        sizes=tuple(sizes),
        tensors=tuple(map(Factor, range(arrays), factors)),
        weights=tuple(weights),
        index_names=_more_names(network.index_names, len(sizes)),
        array_names=network.array_names if is_plain else (),
    )


def _more_names(names: Sequence[str], total: int) -> tuple[str, ...]:
    taken = set(names)
    fresh = (name for number in count() if (name := f"thin{number}") not in taken)
    return (*names, *(next(fresh) for _ in range(total - len(names)))) if names else ()


def _chain(convolution: Thinned) -> list[Array]:
    """The matrices that replace it, from the output down. A topmost one has no index above."""
    core, indices, outer = convolution
    above = [outer[index] for index in indices[:-1] if index in outer]
    return [*above, core, *(outer[index].T for index in indices[-1:] if index in outer)]


def _circuit(circuit: Network, chains: Sequence[Sequence[RationalMatrix]]) -> Network:
    """`chains` has the matrices for each convolution, in pre-order."""
    remaining, calls = iter(chains), count()  # equal nodes get other matrices, so each call counts

    def build(call: tuple[Convnet, int]) -> Recursive[tuple[Convnet, int], Convnet]:
        if isinstance(node := call[0], Input):
            return node
        if isinstance(node, Pool):
            return Pool((yield node.left, next(calls)), (yield node.right, next(calls)))
        chain = next(remaining)
        result = yield node.of, next(calls)
        for matrix in reversed(chain):
            result = Conv(matrix.shape, result)
        return result

    weights = tuple(matrix for chain in chains for matrix in chain)
    return Network(recurse(build, (circuit.shape, -1)), False, 0, circuit.variables, weights)
