"""Boltzmann machines and belief networks as tensor networks. Each binary unit is an index.

The tensor holds Z P(v), where Z is the sum of its entries. Exponentials are irrational, so each
is rounded to a float64, by way of 40 correct digits. That gives the same bits on any machine.
"""

from collections.abc import Iterator, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from itertools import pairwise, product
from typing import Any, NamedTuple

from cacsym.errors import InputError, LimitError
from cacsym.files.arrays import MatrixReader, as_array, is_list
from cacsym.files.numbers import to_integer
from cacsym.files.places import Place, unexpected
from cacsym.network import circuit
from cacsym.network.matrices import Matrix, RationalMatrix, Shape
from cacsym.network.tensor_network import TensorNetwork

#: exp(700) and exp(-700) are within the range in which a float64 has all its bits.
MAX_EXPONENT = 700
MAX_TABLE_ROWS = 2**19
_DIGITS = Context(prec=40)

_Tensor = tuple[Sequence[str], Matrix]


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
    if sum(len(lower) << len(upper) for lower, upper in pairwise(units[:-1])) > MAX_TABLE_ROWS:
        raise LimitError(
            "a directed unit with n parents has a table of 2^n rows, and the limit for all tables "
            f"is {MAX_TABLE_ROWS:,} rows; use narrower hidden layers below the top one"
        )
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
    weights = (RationalMatrix.of(matrix) for _, matrix in tensors)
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
            yield [unit], [[1, _rounded(_exp(biases[k][i], f"the bias of {unit}"))]]
            if k == len(couplings):
                continue
            for other, weight in zip(units[k + 1], couplings[k][i], strict=True):
                factor = _rounded(_exp(weight, f"the coupling of {unit} and {other}"))
                yield [unit, other], [[1, 1], [1, factor]]


def _directed(parameters: _Parameters, layer: int) -> Iterator[_Tensor]:
    """Each unit's table. The smaller probability of a row is rounded, and the row sums to 1."""
    parents = parameters.units[layer + 1]
    for i, unit in enumerate(parameters.units[layer]):
        fields = [parameters.biases[layer][i]]
        for weight in reversed(parameters.couplings[layer][i]):
            fields += [field + weight for field in fields]
        table = []
        for field in fields:
            odds = _exp(abs(field), f"the input of {unit}")
            rare = _rounded(_DIGITS.divide(1, _DIGITS.add(1, odds)))
            table.append((rare, 1 - rare) if field > 0 else (1 - rare, rare))
        yield [*parents, unit], table


def _exp(exponent: Fraction, what: str) -> Decimal:
    if abs(exponent) > MAX_EXPONENT:
        raise LimitError(f"{what} passes the limit of ±{MAX_EXPONENT}; rescale the parameters")
    return _DIGITS.exp(_DIGITS.divide(exponent.numerator, exponent.denominator))


def _rounded(value: Decimal) -> Fraction:
    return Fraction(float(value))
