"""The sweep, against contractions of all that each message stands for."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cacsym.engine.floats import einsum
from cacsym.engine.scaling import balanced
from cacsym.engine.sweep import GramSweep
from tests.support.strategies import tree_networks


def random_gram(size, generator):
    factor = generator.normal(size=(size, size))
    return factor @ factor.T


def direction(array):
    return array / (abs(array).max() or 1)


@given(tree_networks(7), st.integers(0, 6), st.booleans())
def test_the_roots_get_the_squared_norm(network, root, forget):
    floats = balanced(network, [root % len(network.sizes)])
    read = set(network.variables)
    sweep = GramSweep(floats.tree.branches, {}, floats.branch_array, diagonal=read)
    sweep.up({}, forget)
    square = np.prod([sweep.at(index).sum() for index in floats.tree.roots]) * 2**sweep.log2_scale
    tensors = [(array, indices) for array, indices in floats.operands() if indices]
    assert square == pytest.approx((einsum(*tensors, keep=sorted(read)) ** 2).sum())
    assert not forget or all(branch.parent in floats.tree.roots for branch in sweep.sent)


@given(tree_networks(7), st.integers(0, 99))
def test_each_environment_is_all_the_rest_as_it_has_been_updated(network, seed):
    floats, generator = balanced(network), np.random.default_rng(seed)
    if len(floats.tree.roots) > 1 or floats.log2_norm == -np.inf:
        return
    sources = dict(enumerate(network.variables))
    grams = {source: random_gram(network.sizes[at], generator) for source, at in sources.items()}
    tensors = floats.operands()
    twins = [(array, [~index for index in indices]) for array, indices in tensors]
    visited = []

    def update(source, environment):
        others = [(grams[other], (at, ~at)) for other, at in sources.items() if other != source]
        expected = einsum(*tensors, *twins, *others, keep=(sources[source], ~sources[source]))
        assert direction(environment) == pytest.approx(direction(expected), abs=1e-6)
        visited.append(source)
        grams[source] = random_gram(len(expected), generator)
        return grams[source]

    sweep = GramSweep(floats.tree.branches, sources, floats.branch_array)
    sweep.up(grams)
    for _ in range(2):
        sweep.down(floats.tree.roots[0], update)
    assert sorted(visited) == sorted([*sources] * 2)
