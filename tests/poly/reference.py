"""p by the AFP's literal definitions, and random networks to try it on."""

import random
from fractions import Fraction
from itertools import product

import flint
from hypothesis import strategies as st

from cacsym import network as afp
from cacsym.network import Conv, Input, Network, Pool
from cacsym.network.convnet import preorder


def model(rs, shared=False, y=0, inputs=None):
    return Network(afp.deep_model(rs, inputs), shared, y)


def seeded_weights(network, seed=0, denominators=(1,)):
    rng = random.Random(seed)
    numerators = [n for n in range(-30, 31) if n]
    return [
        Fraction(rng.choice(numerators), rng.choice(denominators))
        for _ in range(network.weight_space_dim)
    ]


def rational(number):
    return flint.fmpq(number.numerator, number.denominator)


def literal_minor(network, weights):
    """Build the whole tensor, order its modes by variable, matricize, and keep the low digits."""
    net = afp.insert_weights(network.shared, network.shape, weights)
    tensor = afp.tensors_from_net(net)[network.y]
    variables = network.variables or range(network.inputs)
    narrowest = [
        min(below.output_size for below in preorder(node))
        for node in preorder(net)
        if isinstance(node, Pool) and node.inputs == 2
    ]
    modes = sorted(range(network.inputs), key=variables.__getitem__)
    dims = tuple(narrowest[mode // 2] for mode in modes)
    indices = product(*map(range, dims))
    kept = afp.Tensor(dims, tuple(tensor.lookup([i[v] for v in variables]) for i in indices))
    return afp.matricize(range(0, network.inputs, 2), kept)


def literal_value(network, weights):
    return flint.fmpq_mat(literal_minor(network, [rational(w) for w in weights])).det()


def python_value(text, weights):
    return eval(text, {f"w{i}": rational(w) for i, w in enumerate(weights)})


@st.composite
def paired_trees(draw, most_pairs=3):
    """Unequal widths, convolutions in a row, bare inputs, wide pools and permuted variables."""
    width = st.sampled_from([2, 1, 2, 3])
    wide_inputs = draw(st.booleans())  # then p is a product

    def arm(rows):
        sizes = draw(st.lists(st.integers(rows, 3) if wide_inputs else width, max_size=2))
        sizes.append(rows)
        node = Input(sizes[0])
        for size in sizes[1:]:
            node = Conv((size, node.output_size), node)
        return node

    def tree(count, rows):
        if count == 1:
            k = draw(width)
            node = Conv((rows, k), Pool(arm(k), arm(k)))
        else:
            k, left = draw(st.sampled_from([rows, 2])), draw(st.integers(1, count - 1))
            node = Pool(tree(left, k), tree(count - left, k))
        if node.output_size != rows or draw(st.booleans()):
            node = Conv((rows, node.output_size), node)
        return node

    count, outputs = draw(st.integers(1, most_pairs)), draw(width)
    variables = None
    if draw(st.booleans()):
        order = draw(st.permutations(range(count)))
        variables = tuple(2 * j + side for j in order for side in draw(st.permutations([0, 1])))
    return Network(tree(count, outputs), False, draw(st.integers(0, outputs - 1)), variables)


MODELS = [
    ([1, 1, 1], None),
    ([2, 3, 2], None),
    ([2, 2, 3], None),
    ([2, 3, 2, 2], None),
    ([2, 2, 3, 2], None),
    ([2, 2, 2, 3], None),
    ([1, 1, 3, 3], None),
    ([2, 2, 3, 1], None),
    ([2, 2, 2, 2], 8),
    ([2, 2, 1, 2, 2], None),
    ([2, 2, 2, 3, 2], None),
]
LAYERED = [
    model(rs, shared, rs[0] - 1, inputs) for rs, inputs in MODELS for shared in (False, True)
]
_unit = Conv((2, 2), Pool(*2 * [Conv((2, 3), Conv((3, 2), Input(2)))]))
LAYERED += [
    Network(Conv((2, 2), afp.pool(_unit, _unit, _unit)), False, 1),
    Network(Pool(_unit, _unit), True, 1),
    Network(Conv((1, 2), Pool(Input(2), Input(2))), True),
    Network(afp.deep_model([1, 2, 3, 2]), True, 0, (3, 2, 0, 1)),
    Network(afp.deep_model([1, 2, 3, 2]), False, 0, (2, 3, 0, 1)),
]
