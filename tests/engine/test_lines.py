"""A contraction for some lines has the entries of the whole one."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cacsym.engine.elimination import plan_narrow
from cacsym.engine.floats import einsum
from cacsym.engine.lines import LineContraction
from tests.support.strategies import tensor_networks


@given(tensor_networks(given=False), st.integers(0, 4), st.integers(1, 9), st.integers(0, 99))
def test_the_entries_are_those_of_the_whole_matrix(network, row_leaves, count, seed):
    generator, leaves = np.random.default_rng(seed), range(network.inputs)
    core = [(generator.normal(size=network.shapes[a]), indices) for a, indices in network.tensors]
    vectors = [generator.normal(size=(3, size)) for size in network.input_sizes]
    whole = einsum(
        *core,
        *((vectors[leaf], (~leaf, network.variables[leaf])) for leaf in leaves),
        keep=[~leaf for leaf in leaves],
    )
    sides = leaves[:row_leaves], leaves[row_leaves:]
    rows, columns = (generator.integers(3, size=(count, len(side))) for side in sides)
    inputs = [indices for _, indices in core] + [(index,) for index in network.variables]
    contraction = LineContraction(plan_narrow(inputs, (), network.sizes), (rows, columns))
    matrix, log2_scale = contraction.run([array for array, _ in core] + vectors)
    expected = np.array([[whole[(*row, *column)] for column in columns] for row in rows])
    assert matrix * 2**log2_scale == pytest.approx(expected)
