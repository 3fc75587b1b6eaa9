"""A network's exact outputs. Each vector is carried as integers over one denominator."""

import os
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from math import log2
from numbers import Rational
from operator import mul
from typing import Any, NamedTuple

from cacsym.compute.evaluate_tensors import contracted, product_steps
from cacsym.errors import InputError, LimitError
from cacsym.files.arrays import MatrixReader, as_array, is_list
from cacsym.files.jsonfile import read_json
from cacsym.files.memory import collector_paused
from cacsym.files.places import Place, unexpected
from cacsym.meter import Meter
from cacsym.network.circuit import Network, as_network
from cacsym.network.convnet import Conv, Convnet, Input, input_sizes, preorder
from cacsym.network.matrices import RationalMatrix, Shape
from cacsym.network.tensor_network import TensorNetwork
from cacsym.network.weights import matrix_of

MAX_VALUE_DIGITS = 4_000_000
MAX_VECTOR_DIGITS = 10**9
#: A step is one product of 64-bit words.
MAX_STEPS = 2**36
_STEPS_FOR_A_CALL = 16


class AtRoundedExponentials(Fraction):
    """The exact output of a network whose exponentials were rounded to 53 bits."""


@collector_paused()
def evaluate(network: Network | TensorNetwork, inputs: object) -> list[Fraction]:
    """All the outputs of a network with weights. `inputs[v]` is the vector of variable v.

    `inputs` is a sequence of vectors, an array, or the path of a JSON file. The size of the
    numbers is bounded before any is computed, and a job past the limits is refused. A tensor
    network has one output, whose type says so if exponentials were rounded for it.

    >>> from cacsym import load_network
    >>> network = load_network("1,2,2", weights=[1, 1, 1, 0, 0, 1, 1, 0, 0, 1])
    >>> evaluate(network, [[1, 2], ["1/2", "0.1"]])
    [Fraction(7, 10)]
    """
    if isinstance(network, TensorNetwork):
        if network.weights is None:
            raise _no_weights(network, "evaluate")
        vectors = _read_inputs(inputs, network.inputs, enumerate(network.input_sizes))
        value = _fraction(contracted(network, vectors, MAX_STEPS))
        return [AtRoundedExponentials(value) if network.is_exponential else value]
    network = as_network(network)
    net = weighted_convnet(network, "evaluate")
    variables = network.variables or range(network.inputs)
    sizes = zip(variables, input_sizes(network.shape), strict=True)
    vectors = _read_inputs(inputs, network.inputs, sizes)
    nodes = list(preorder(net))[::-1]
    _check_cost(nodes, vectors)
    return _outputs(nodes, vectors)


def weighted_convnet(network: Network, job: str) -> Convnet:
    """The convnet with its matrices, for a job that cannot do without them."""
    if network.weights is None and network.weight_space_dim:
        raise _no_weights(network, job)
    return network.convnet()


def _no_weights(network: Network | TensorNetwork, job: str) -> InputError:
    return InputError(
        f"{job} needs the network's {network.weight_space_dim:,} weights; "
        "give --weights FILE, or a network file with its matrices inline"
    )


def _read_inputs(inputs: Any, count: int, sizes: Iterable[tuple[int, int]]) -> list[RationalMatrix]:
    """For each (variable, size), its vector as a matrix with one row."""
    place = Place("inputs")
    if isinstance(inputs, str | os.PathLike):
        place, inputs = Place(os.fspath(inputs)), read_json(inputs)
    if not is_list(inputs) and hasattr(inputs, "__array__"):
        array = as_array(inputs, place)
        if len(array.shape) != 2:
            raise InputError(f"{place}: expected a row for each variable, found {array.shape}")
        rows, size = array.shape
        inputs = [array.entries[i * size : (i + 1) * size] for i in range(rows)]
    if not is_list(inputs) or len(inputs) != count:
        raise unexpected(place, f"a list of {count:,} vectors, by variable", inputs)
    reader, vectors = MatrixReader(), []
    for variable, size in sizes:
        array = as_array(inputs[variable], place / variable)
        if array.shape != (size,):
            raise unexpected(array.place, f"a list of {size} numbers", inputs[variable])
        vectors.append(reader.read(array, Shape(1, size)))
    return vectors


def _growth(matrix: RationalMatrix) -> int:
    """The most bits that multiplying by this matrix adds to a numerator or to the denominator."""
    if matrix.is_mostly_zero:
        rows: Iterable[Sequence[int]] = ([x for _, x in row] for row in matrix.sparse_rows())
    else:
        rows = matrix.integer_rows()
    largest = max(matrix.denominator, *(sum(map(abs, row)) for row in rows))
    return (largest - 1).bit_length()


def _check_cost(nodes: Sequence[Convnet], vectors: Sequence[RationalMatrix]) -> None:
    """Follow the evaluation with each vector's length in bits in place of the vector."""
    unread = list(vectors)
    growth: dict[int, int] = {}
    bits: list[int] = []
    refusal = f"evaluating exactly passes the limit of {MAX_STEPS:,} steps"
    meter = Meter(MAX_STEPS, f"{refusal}; round the weights and inputs to fewer digits")
    for node in nodes:
        if isinstance(node, Input):
            bits.append(_growth(unread.pop()))
            continue
        if isinstance(node, Conv):
            matrix = RationalMatrix.of(matrix_of(node))
            if id(node) not in growth:
                growth[id(node)] = _growth(matrix)
            products, other = matrix.stored, growth[id(node)]
        else:
            products, other = node.output_size, bits.pop()
        meter.pay(products * (_STEPS_FOR_A_CALL + product_steps(other, bits[-1])))
        bits[-1] += other
        digits = bits[-1] / log2(10)
        if digits > MAX_VALUE_DIGITS or digits * node.output_size > MAX_VECTOR_DIGITS:
            raise LimitError(
                f"the exact values may pass the limit of {MAX_VALUE_DIGITS:,} digits each, or "
                f"{MAX_VECTOR_DIGITS:,} in a vector; round the weights and inputs to fewer digits"
            )


def _outputs(nodes: Sequence[Convnet], vectors: Sequence[RationalMatrix]) -> list[Fraction]:
    from flint import fmpq, fmpz

    unread = list(vectors)
    multipliers: dict[int, Callable[[list[Any]], list[Any]]] = {}
    stack: list[tuple[list[Any], Any]] = []
    for node in nodes:
        if isinstance(node, Input):
            vector = unread.pop()
            stack.append((list(map(fmpz, vector.integer_rows()[0])), fmpz(vector.denominator)))
            continue
        entries, over = stack.pop()
        if isinstance(node, Conv):
            matrix = RationalMatrix.of(matrix_of(node))
            if id(node) not in multipliers:
                multipliers[id(node)] = _multiplier(matrix)
            stack.append((multipliers[id(node)](entries), over * matrix.denominator))
        else:
            others, under = stack.pop()
            stack.append((list(map(mul, entries, others)), over * under))
    [(entries, over)] = stack
    return [_fraction(fmpq(entry, over)) for entry in entries]


def _multiplier(matrix: RationalMatrix) -> Callable[[list[Any]], list[Any]]:
    """The function that multiplies a vector of FLINT's integers by the numerators."""
    from flint import fmpz, fmpz_mat

    if matrix.is_mostly_zero:
        rows = list(matrix.sparse_rows())
        return lambda vector: [sum([vector[j] * x for j, x in row], fmpz(0)) for row in rows]
    numerators = matrix.to_flint()
    return lambda vector: (numerators * fmpz_mat(len(vector), 1, vector)).entries()


@Rational.register
class _LowestTerms(NamedTuple):
    numerator: int
    denominator: int


def _fraction(value: Any) -> Fraction:
    """Fraction trusts a Rational to be reduced, which spares Python's quadratic gcd."""
    reduced: Any = _LowestTerms(int(value.p), int(value.q))
    return Fraction(reduced)
