import json
import random
from dataclasses import replace
from importlib import import_module
from itertools import product
from math import prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cacsym import LimitError, evaluate, flatten, load_network
from cacsym.compute.equality import same_function
from cacsym.compute.symbols import Symbols, fewest_terms
from cacsym.compute.term_count import terms_at_pools
from cacsym.network import circuit, evaluate_net, tensors_from_net, witness
from cacsym.network.matrices import RationalMatrix
from tests.files.trees import chain_text, documents, outputs, sizes

MODULE = import_module("cacsym.compute.expansion")


def generic(source, **options):
    network, draw = load_network(source, **options), random.Random(0)
    weights = [f"{draw.randrange(-999, 999)}/7" for _ in range(network.weight_space_dim)]
    return load_network(network, weights=weights)


def width(shallow):
    return shallow.shape.of.output_size


@settings(max_examples=150)
@given(documents(most_inputs=4) | documents(4, st.integers(1, 99)))
def test_any_tree_keeps_its_function(document):
    shallow, dims = flatten(load_network(document)), list(sizes(document).values())
    net = shallow.convnet()
    for indices in product(*map(range, dims)):
        units = [[int(j == i) for j in range(dim)] for i, dim in zip(indices, dims, strict=True)]
        assert evaluate_net(net, units) == outputs(document, units)
    assert width(shallow) <= min(net.output_size, max(dims)) * prod(dims) // max(dims)


@pytest.mark.parametrize(
    ("rs", "options", "expected"),
    [
        ("2,3,2,2", {}, 2**2),
        ("2,3,2,2", {"shared": True}, 2**2),
        ("3,2,2,2,2", {}, 2**4),
        ("1,3,2,2", {"inputs": 8}, 2**4),
        ("1,5,2", {}, 2),  # M^(N-1)
        ("1,2,5,2", {}, 2**3),
        ("2,2,9,3", {}, 2 * 3**3),  # min(Y, M) M^(N-1)
        ("3,2,5,2", {}, 2 * 2**3),
        ("1,3,3,2", {}, 3 * 2),  # narrower than either 3^2 or 2^3
    ],
)
def test_the_width_for_generic_weights(rs, options, expected):
    network = generic(rs, **options)
    shallow = flatten(network)
    assert (width(shallow), shallow.shared, len(shallow.rs)) == (expected, False, 3)
    assert tensors_from_net(shallow.convnet()) == tensors_from_net(network.convnet())


def test_terms_that_vanish_are_left_out():
    identity = [[1, 0], [0, 1]]
    weights = {**{f"W{l}": identity for l in range(8)}, "W8": [[1, 1]]}
    assert width(flatten(load_network(inputs=256, width=2, shared=True, weights=weights))) == 2
    assert width(flatten(load_network(witness([1, 2, 5, 2])))) == 4
    diagonal = {"W0": [[i + 1, i * i] for i in range(4)], "W1": [[1, 0, 0, 0]], "W2": [[1]]}
    assert width(flatten(load_network("1,1,4,2", shared=True, weights=diagonal))) == 1
    zero = flatten(load_network("2,3,2,2", weights=[0] * 34))
    assert (width(zero), evaluate(zero, [[1, 2]] * 4)) == (1, [0, 0])


def test_a_long_chain(tmp_path):
    (path := tmp_path / "chain.json").write_text(
        chain_text(1200, leaf="[[1, 2], [3, 4]]", inner="[[0, 1], [1, 0]]")
    )
    network, vectors = load_network(path), [[1, i] for i in range(1200)]
    assert evaluate(flatten(network), vectors) == evaluate(network, vectors)


@pytest.mark.parametrize("rs", ["2,3,2,2", "1,3,3,2"])
def test_the_check_notices_a_change_to_any_weight(rs):
    network = generic(rs)
    shallow, symbols = flatten(network), fewest_terms(network.convnet())
    assert same_function(network, shallow, symbols)
    for m, matrix in enumerate(shallow.weights):
        for i, j in product(range(len(matrix)), range(len(matrix[0]))):
            rows = list(map(list, matrix))
            rows[i][j] += 1
            changed = (*shallow.weights[:m], RationalMatrix.of(rows), *shallow.weights[m + 1 :])
            assert not same_function(network, replace(shallow, weights=changed), symbols)


def test_the_check_needs_a_shallow_network_on_the_same_variables():
    network, symbols = generic("2,3,2,2"), Symbols(frozenset(), None)
    shallow = flatten(network)
    assert not same_function(network, network, symbols)
    assert not same_function(network, replace(shallow, variables=(1, 0, 2, 3)), symbols)
    assert not same_function(replace(network, variables=(1, 0, 2, 3)), shallow, symbols)
    assert not same_function(generic("2,3,2,3"), shallow, symbols)


def test_a_wrong_construction_writes_nothing(cli, data, tmp_path, monkeypatch):
    symbols_of = MODULE._symbols_of
    monkeypatch.setattr(MODULE, "_symbols_of", lambda terms, at: symbols_of(terms[::-1], at))
    result = cli("flatten", data / "weights/trained-quad-tree-2x4.json", "-o", tmp_path / "s.json")
    assert (result.code, list(tmp_path.iterdir())) == (4, [])


def test_the_command(cli, data, tmp_path):
    trained, path = data / "weights/trained-quad-tree-2x4.json", tmp_path / "shallow.json"
    assert "width 81" in cli("flatten", trained, "-o", path).out
    assert json.loads(cli("flatten", trained, "-o", "-").out) == json.loads(path.read_text())
    vectors = [[v, -1, "1/3"] for v in range(8)]
    assert evaluate(load_network(path), vectors) == evaluate(load_network(trained), vectors)
    result = cli("flatten", "2,3,2,2", "-o", tmp_path / "none.json")
    assert (result.code, list(tmp_path.iterdir())) == (2, [path])
    assert "34 weights" in result.err


@pytest.mark.parametrize(
    ("module", "limit", "rs", "enough", "message"),
    [
        (MODULE, "MAX_RESULT_WEIGHTS", "1,2,2,2,2", 16 * 17, "width 16"),
        (circuit, "MAX_MATRICES", "1,2,2", 3, "inputs"),
        (MODULE, "MAX_STEPS", "1,2,2,2,2", 136, "135 steps"),
    ],
)
def test_the_limits(monkeypatch, module, limit, rs, enough, message):
    network = generic(rs)
    expected = flatten(network)
    monkeypatch.setattr(module, limit, enough)
    assert flatten(network) == expected
    monkeypatch.setattr(module, limit, enough - 1)
    with pytest.raises(LimitError, match=message):
        flatten(network)


@settings(max_examples=100)
@given(documents(5, st.sampled_from([0, 0, 1, 2])))
def test_terms_are_never_overcounted(document):
    net, made, counted = load_network(document).convnet(), [], []

    class Recording(MODULE.Expansion):
        def pool(self, one, other):
            made.append(max(map(len, (product := super().pool(one, other)).channels)))
            return product

    def recording(*arguments):
        counted.extend(terms_at_pools(*arguments))
        return []

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(MODULE, "_is_worth_counting", lambda _: True)
        patch.setattr(MODULE, "terms_at_pools", recording)
        for symbols in fewest_terms(net), Symbols(frozenset(), None):
            Recording(net, symbols).multiply_out()
    for least, found in zip(counted, made, strict=True):
        assert min(found, 1) <= least <= found


def test_a_sparse_distribution_is_refused_before_any_term_is_made(monkeypatch):
    """Its channels pair the two inputs' coordinates, and then take both of the pairs."""
    wide = {"W0": [[1, 0], [0, 1]] + [[0, 0]] * 14, "W1": [[1, 1] + [0] * 14] * 16}
    above = {f"W{l}": [[int(i == j) for j in range(16)] for i in range(16)] for l in range(2, 6)}
    weights = wide | above | {"W6": [[1] * 16]}
    network = load_network([1, *[16] * 6, 2], shared=True, weights=weights)
    monkeypatch.setattr(MODULE.Expansion, "pool", None)
    with pytest.raises(LimitError, match=f"reaches width {2**32:,}"):
        flatten(network)


def test_the_limit_on_digits():
    def network(exponent):
        return load_network("1,1,1,1", weights=["1e2000", f"1e{exponent}", 1, 1, 1, 1, 1])

    assert flatten(network(1999)).weights[0].integer_rows() == ((10**3999,),)
    with pytest.raises(LimitError, match="4,000 digits"):
        flatten(network(2000))


def test_an_impossible_size_is_refused():
    with pytest.raises(LimitError, match="inputs"):
        flatten(generic(None, inputs=2**64, width=2, shared=True))
