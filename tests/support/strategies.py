"""Random networks, and the literal rank that every fast path is held against."""

import random
from dataclasses import replace
from fractions import Fraction

import flint
import numpy as np
from hypothesis import strategies as st

from cacsym import Network, load_network
from cacsym.network import (
    Conv,
    Input,
    Pool,
    insert_weights,
    matricize,
    tensors_from_net,
)
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import (
    TensorNetwork,
    as_tensor_network,
    dense_tensor,
    matrix_shape,
)


@st.composite
def trees(draw, inputs, width, widest=4):
    """Any shape: bare inputs, nested pools, convolutions in a row, a pool at the root."""
    if draw(st.integers(0, 3)):
        return Conv((width, k := draw(st.integers(1, widest))), draw(_under(inputs, k, widest)))
    return draw(_under(inputs, width, widest))


@st.composite
def _under(draw, inputs, width, widest):
    if draw(st.integers(0, 7)) == 7:
        return draw(trees(inputs, width, widest))
    if inputs == 1:
        return Input(width)
    left = draw(st.integers(1, inputs - 1))
    return Pool(draw(trees(left, width, widest)), draw(trees(inputs - left, width, widest)))


@st.composite
def layered(draw):
    net = Input(draw(st.integers(1, 3)))
    for arity in draw(st.lists(st.sampled_from([1, 2, 2, 2, 3]), min_size=1, max_size=4)):
        if net.inputs * arity > 8 or (net.inputs * arity > 6 and net.output_size > 3):
            break
        if draw(st.integers(0, 5)):
            net = Conv((draw(st.integers(1, 4)), net.output_size), net)
        child = net
        for _ in range(arity - 1):
            net = Pool(child, net)
    return Conv((draw(st.integers(1, 2)), net.output_size), net) if draw(st.integers(0, 5)) else net


@st.composite
def networks(draw):
    """A network without weights, shared one time in three, with its variables in any order."""
    shared = draw(st.integers(0, 2)) == 0
    net = draw(layered() if shared else trees(draw(st.integers(1, 6)), draw(st.integers(1, 3))))
    variables = tuple(draw(st.permutations(range(net.inputs)))) if draw(st.booleans()) else None
    return Network(net, shared, draw(st.integers(0, net.output_size - 1)), variables)


def row_sets(network):
    return st.sets(st.integers(0, network.inputs - 1), min_size=1).map(sorted)


def random_weights(network, seed, values=range(-(10**6), 10**6)):
    generator = random.Random(seed)
    return [generator.choice(values) for _ in range(network.weight_space_dim)]


def with_weights(network, weights):
    return load_network(network, weights=weights) if weights else network


def literal_tensor_rank(network, rows):
    """Of a tensor network at its given weights."""
    numerators = [[x for row in given.integer_rows() for x in row] for given in network.weights]
    return flint.fmpz_mat(matricize(set(rows), dense_tensor(network, numerators))).rank()


def literal_rank(network, rows, weights, prime=None):
    """Build the tensor, matricize it and eliminate. A prime can only lower the rank."""
    net = insert_weights(network.shared, network.shape, weights)
    variables = network.variables or range(network.inputs)
    modes = {mode for mode, variable in enumerate(variables) if variable in rows}
    matrix = flint.fmpz_mat(matricize(modes, tensors_from_net(net)[network.y]))
    return (flint.nmod_mat(matrix, prime) if prime else matrix).rank()


def bounds(certificate):
    return int(certificate.claim["rank_at_least"]), int(certificate.claim["rank_at_most"])


@st.composite
def tensor_networks(draw, given=True, sizes=(1, 2, 3)):
    """Up to five tensors on up to six indices, which repeat freely. Some tensors share an array."""
    axes = st.lists(st.sampled_from("abcdef"), max_size=3)
    tensors = [["a"], *draw(st.lists(axes, min_size=1, max_size=4))]
    size = {index: draw(st.sampled_from(sizes)) for index in sorted(set().union(*tensors))}
    variables = draw(st.lists(st.sampled_from(list(size)), min_size=1, max_size=4, unique=True))
    names = [str([size[i] for i in axes]) if draw(st.booleans()) else None for axes in tensors]
    network = TensorNetwork.named(zip(names, tensors, strict=True), size, variables)
    if not given:
        return network
    generator = random.Random(draw(st.integers(0, 2**16)))
    weights = tuple(
        RationalMatrix(
            tuple(tuple(generator.randint(-3, 3) for _ in range(columns)) for _ in range(rows)),
            generator.randint(1, 4),
        )
        for rows, columns in map(matrix_shape, network.shapes)
    )
    return replace(network, weights=weights)


@st.composite
def tree_networks(draw, most_tensors=5, scales=(1,)):
    """Given tensors on a forest, with diagonals, scalars and indices that two variables read."""
    indices, tensors = [0], []
    for _ in range(draw(st.integers(1, most_tensors))):
        joins = draw(st.sampled_from([True] * 7 + [False])) or not tensors
        new = list(range(len(indices), len(indices) + draw(st.sampled_from([1, 1, 2, 0]))))
        new = new if len(indices) < 7 else []
        axes = [draw(st.sampled_from(indices))] * joins + new
        axes += axes[:1] * draw(st.sampled_from([0] * 7 + [1]))
        tensors.append(draw(st.permutations(axes)))
        indices += new
    sizes = {index: draw(st.sampled_from([2, 2, 3, 1])) for index in indices}
    variables = draw(st.lists(st.sampled_from(indices[::-1]), min_size=2, max_size=4))
    network = TensorNetwork.named([(None, axes) for axes in tensors], sizes, variables)
    return with_random_arrays(network, draw(st.integers(0, 2**16)), scales)


def with_random_arrays(network, seed, scales=(1,)):
    """Thirds from -3 to 3, each times one of `scales`."""
    generator = random.Random(seed)

    def entry():
        return Fraction(generator.randint(-9, 9), 3) * generator.choice(scales)

    weights = tuple(
        RationalMatrix.of([[entry() for _ in range(columns)] for _ in range(rows)])
        for rows, columns in map(matrix_shape, network.shapes)
    )
    return replace(network, weights=weights)


def tensor_train(length, width, input_size=2):
    """Its shapes only."""
    tensors = [
        (None, [*[("bond", k - 1)] * (k > 0), k, *[("bond", k)] * (k < length - 1)])
        for k in range(length)
    ]
    sizes = {("bond", k): width for k in range(length)} | dict.fromkeys(range(length), input_size)
    return TensorNetwork.named(tensors, sizes, range(length))


@st.composite
def uneven_circuits(draw):
    """One output on 3 to 6 inputs, with any widths and any order of the variables, as tensors."""
    width, inputs = draw(st.integers(2, 3)), draw(st.integers(3, 6))
    net = Conv((1, width), draw(trees(inputs, width, widest=3)))
    circuit = Network(net, variables=tuple(draw(st.permutations(range(inputs)))))
    return as_tensor_network(circuit)


def with_trained_arrays(network, seed):
    """As training leaves them: 32-bit floats, not negative, of many magnitudes, and some zero."""
    generator = np.random.default_rng(seed)

    def array(shape):
        values = np.exp(generator.normal(0, 3, shape)) * (generator.random(shape) > 0.1)
        return RationalMatrix.from_floats((values / (values.sum() or 1)).astype(np.float32))

    return replace(network, weights=tuple(array(matrix_shape(each)) for each in network.shapes))
