"""Boltzmann machines and belief networks as tensor networks. Each binary unit is an index.

The tensor holds Z P(v), where Z is the sum of its entries. The arrays keep the parameters.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise, product
from typing import Any, NamedTuple

from cacsym.errors import InputError, LimitError
from cacsym.files.arrays import MatrixReader, as_array, is_list
from cacsym.files.numbers import to_integer
from cacsym.files.places import Place, unexpected
from cacsym.files.tensors.exponentials import exponential, require_few_rows
from cacsym.network import circuit
from cacsym.network.matrices import RationalMatrix, Shape
from cacsym.network.tensor_network import TensorNetwork

_Tensor = tuple[Sequence[str], RationalMatrix]


class _Parameters(NamedTuple):
    units: list[list[str]]  #: the names of each layer's units, from the visible layer up
    couplings: list[RationalMatrix]  #: with a row for each unit of the lower layer
    biases: list[Sequence[Fraction]]


def boltzmann_machine(
    layers: Any = None, *, weights: Any = None, biases: Any = None
) -> TensorNetwork:
    """A restricted or deep Boltzmann machine, from its layers' sizes or from its parameters.

    Layers run from the visible one, whose units are the variables. `weights[k]` couples layer k,
    in its rows, to layer k + 1, and `biases[k]` belongs to layer k. The probability of a state
    is proportional to exp(Σ h_k^T weights[k] h_{k+1} + Σ biases[k]^T h_k), where h_0 is visible.

    >>> boltzmann_machine([4, 3])
    <TensorNetwork: 12 tensors, 4 variables, unshared weights>
    """
    if (layers is None) == (weights is None) or (weights is None and biases is not None):
        raise InputError("give either the layers' sizes, or weights with any biases")
    if weights is not None:
        parameters = _read(weights, biases)
        return _network(parameters.units, list(_undirected(parameters, 0)))
    sizes: Any = layers.tolist() if hasattr(layers, "tolist") else layers
    if not is_list(sizes) or len(sizes) < 2:
        raise unexpected("layers", "the sizes of the visible layer and the hidden ones", layers)
    units = _units([to_integer(n, Place("layers") / k, least=1) for k, n in enumerate(sizes)])
    edges = [(None, edge) for pair in pairwise(units) for edge in product(*pair)]
    return TensorNetwork.named(edges, _binary(units), units[0])


def belief_network(weights: Any, biases: Any = None) -> TensorNetwork:
    """A deep belief network, from parameters laid out as for `boltzmann_machine`.

    The top two layers are a restricted Boltzmann machine. Unit i of a lower layer k is 1 with
    probability σ(biases[k][i] + weights[k][i] h_{k+1}), which is held as a table over h_{k+1}.

    >>> belief_network([[[1, -1]], [[2], [0.5]]])
    <TensorNetwork: 6 tensors, 1 variables, given unshared weights>
    """
    parameters = _read(weights, biases)
    units, top = parameters.units, len(parameters.units) - 2
    require_few_rows(sum(len(lower) << len(upper) for lower, upper in pairwise(units[:-1])))
    tables = [table for layer in range(top) for table in _directed(parameters, layer)]
    return _network(units, [*tables, *_undirected(parameters, top)])


def _units(sizes: Sequence[int]) -> list[list[str]]:
    if sum(lower * upper for lower, upper in pairwise(sizes)) + sum(sizes) > circuit.MAX_MATRICES:
        raise LimitError(
            f"the limit is {circuit.MAX_MATRICES:,} couplings and biases; use narrower layers"
        )
    return [[f"h{k}.{i}" if k else f"v{i}" for i in range(n)] for k, n in enumerate(sizes)]


def _binary(units: Sequence[Sequence[str]]) -> dict[str, int]:
    return {unit: 2 for layer in units for unit in layer}


def _network(units: Sequence[Sequence[str]], tensors: Sequence[_Tensor]) -> TensorNetwork:
    weights = (matrix for _, matrix in tensors)
    return TensorNetwork.named([(None, t[0]) for t in tensors], _binary(units), units[0], weights)


def _read(weights: Any, biases: Any) -> _Parameters:
    if getattr(weights, "ndim", None) == 2:  # a restricted machine's one matrix
        weights = [weights]
    if not is_list(weights) or not weights:
        raise unexpected("weights", "a list of matrices, from the visible layer up", weights)
    arrays = [as_array(matrix, Place("weights") / k) for k, matrix in enumerate(weights)]
    sizes = [arrays[0].shape[0]]
    for k, array in enumerate(arrays):
        if len(array.shape) != 2 or 0 in array.shape or array.shape[0] != sizes[-1]:
            hint = f"; layer {k} has {sizes[-1]} units" if k else ""
            raise InputError(
                f"{array.place}: expected a matrix with a row for each unit of layer {k} and a "
                f"column for each of layer {k + 1}, found the shape {array.shape}{hint}"
            )
        sizes.append(array.shape[1])
    units, reader = _units(sizes), MatrixReader()
    if biases is None:
        biases = [[0] * size for size in sizes]
    if not is_list(biases) or len(biases) != len(sizes):
        raise unexpected("biases", f"a list of {len(sizes)} vectors, one for each layer", biases)
    vectors = []
    for k, size in enumerate(sizes):
        vector = as_array(biases[k], Place("biases") / k)
        if vector.shape != (size,):
            raise InputError(f"{vector.place}: expected the shape {(size,)}, found {vector.shape}")
        vectors.append(reader.read(vector, Shape(1, size))[0])
    return _Parameters(units, [reader.read(a, Shape(*a.shape)) for a in arrays], vectors)


def _undirected(parameters: _Parameters, lowest: int) -> Iterator[_Tensor]:
    """A vector for each bias and a matrix for each coupling, from this layer up."""
    units, couplings, biases = parameters
    for k in range(lowest, len(units)):
        for i, unit in enumerate(units[k]):
            yield [unit], exponential("bias", [biases[k][i]], f"the bias of {unit}")
            if k == len(couplings):
                continue
            for other, weight in zip(units[k + 1], couplings[k][i], strict=True):
                what = f"the coupling of {unit} and {other}"
                yield [unit, other], exponential("coupling", [weight], what)


def _directed(parameters: _Parameters, layer: int) -> Iterator[_Tensor]:
    """Each unit's table of probabilities, given its parents."""
    units, couplings, biases = parameters
    for unit, bias, weights in zip(units[layer], biases[layer], couplings[layer], strict=True):
        table = exponential("logistic", [bias, *weights], f"the input of {unit}")
        yield [*units[layer + 1], unit], table
