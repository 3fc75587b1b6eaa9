"""`certify --against self`, `edge_spectra` and `compress`, against the literal tensor."""

import json
from dataclasses import replace
from fractions import Fraction
from math import log
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import cacsym
from cacsym import (
    InputError,
    LimitError,
    NoProofError,
    certify,
    compress,
    distance,
    edge_spectra,
    flatten,
    load_network,
)
from cacsym.claims import edge_spectra as prover
from cacsym.compute import gauge
from cacsym.engine.edges import with_edges
from cacsym.engine.trees import as_tree
from cacsym.network import Network
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import (
    TensorNetwork,
    as_tensor_network,
    dense_tensor,
    matrix_shape,
    weight_count,
)
from tests.support.strategies import (
    literal_tensor_rank,
    tensor_train,
    tree_networks,
    with_random_arrays,
)

MODELS = Path(__file__).parents[1] / "data" / "models"
in_both_arithmetics = pytest.mark.parametrize("cheap", [0, 10**9], ids=["float64", "arb"])


def with_arrays(network, arrays):
    matrices = (RationalMatrix.from_floats(x.reshape(matrix_shape(x.shape))) for x in arrays)
    return replace(network, weights=tuple(matrices))


def train_arrays(length, width, seed=0, decay=0.5):
    """Signed cores, whose singular values fall."""
    random, shapes = np.random.default_rng(seed), tensor_train(length, width).shapes
    arrays = [random.standard_normal(shape) for shape in shapes]
    return [x * decay ** np.arange(x.shape[-1]) for x in arrays[:-1]] + arrays[-1:]


def train(length, width, seed=0):
    return with_arrays(tensor_train(length, width), train_arrays(length, width, seed))


def in_bad_gauge(network, digits, seed=0):
    """Exactly the same tensor, with a matrix of condition 10^(2 digits) and its inverse put in."""
    random = np.random.default_rng(seed)
    arrays = [
        np.array(m, object).reshape(s) for m, s in zip(network.weights, network.shapes, strict=True)
    ]
    for k in range(len(arrays) - 1):
        width = arrays[k].shape[-1]
        for _ in range(2):
            i, j = random.permutation(width)[:2]
            arrays[k][..., j] += 10**digits * arrays[k][..., i]
            arrays[k + 1][i] -= 10**digits * arrays[k + 1][j]
    matrices = (RationalMatrix.of(x.reshape(matrix_shape(x.shape)).tolist()) for x in arrays)
    return replace(network, weights=tuple(matrices))


def direct_sum(first, second):
    """The train of the sum of two trains, from their cores."""
    arrays = [np.concatenate([first[0], second[0]], 1)]
    for x, y in zip(first[1:-1], second[1:-1], strict=True):
        arrays.append(np.zeros((len(x) + len(y), 2, len(x) + len(y))))
        arrays[-1][: len(x), :, : len(x)], arrays[-1][len(x) :, :, len(x) :] = x, y
    arrays.append(np.concatenate([first[-1], second[-1]]))
    return with_arrays(tensor_train(len(arrays), len(arrays[-1])), arrays)


def written_out(network):
    network = as_tensor_network(network)
    if np.prod(network.sizes, dtype=float) < 5000:
        return np.array(dense_tensor(network).vec, float).reshape(network.input_sizes)
    from opt_einsum import contract

    operands = []
    for array, indices in network.tensors:
        operands += [
            np.array(network.weights[array], float).reshape(network.shapes[array]),
            indices,
        ]
    return contract(*operands, network.variables)


def singular_values(tensor, rows):
    moved = np.moveaxis(tensor, rows, range(len(rows)))
    return np.linalg.svd(moved.reshape(np.prod(moved.shape[: len(rows)]), -1), compute_uv=False)


def tails(tensor, rows):
    """The least squared relative error at each rank from 0 on."""
    squares = singular_values(tensor, rows) ** 2
    return np.append(np.cumsum(squares[::-1])[::-1], 0) / squares.sum()


def listed(certificate):
    return [
        (
            list(map(int, str(edge.rows).split(","))),
            int(edge.width_at_least),
            int(edge.width_at_most),
        )
        for edge in certificate.claim.edges
    ]


def assert_as_the_svd(certificate, tensor, epsilon):
    edges, spent = listed(certificate), 0
    for rows, least, most in edges:
        errors = tails(tensor, rows)
        assert least == np.argmax(errors <= epsilon**2)
        assert least <= most <= np.argmax(errors <= epsilon**2 / len(edges))
        spent += errors[most]
    assert spent <= epsilon**2
    assert certificate.claim.width_at_least == max(least for _, least, _ in edges)
    assert certificate.claim.width_at_most == max(most for _, _, most in edges)


def has_edges(network):
    return bool(with_edges(network).edges)


@settings(max_examples=30)
@given(tree_networks(6))
def test_exact_widths_are_the_literal_ranks(network):
    assume(has_edges(network))
    for rows, least, most in listed(certify(network, against="self")):
        assert least == literal_tensor_rank(network, rows) == most


@settings(max_examples=15)
@given(tree_networks(6))
def test_for_almost_all_weights_the_bounds_hold_random_weights(network):
    assume(has_edges(network))
    certificate = certify(replace(network, weights=None), against="self")
    random = np.random.default_rng(0)
    network = with_arrays(network, [random.standard_normal(shape) for shape in network.shapes])
    assert certificate.claim["for"] == "almost-all-weights"
    for rows, least, most in listed(certificate):
        assert least == literal_tensor_rank(network, rows) <= most


@in_both_arithmetics
@settings(max_examples=20)
@given(network=tree_networks(6), epsilon=st.sampled_from([0.4321, 0.1234, 0.00123]))
def test_widths_within_an_error_are_those_of_the_svd(cheap, network, epsilon):
    assume(has_edges(network) and (tensor := written_out(network)).any())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(prover, "_CHEAP", cheap)
        certificate = certify(network, against="self", epsilon=epsilon)
    assert_as_the_svd(certificate, tensor, epsilon)
    for (rows, _, _), spectrum in zip(listed(certificate), certificate.spectra, strict=True):
        values, slack = singular_values(tensor, rows), 1e-14 * np.linalg.norm(tensor)
        assert (values[len(spectrum.relative) :] <= slack).all()
        for value, (low, high) in zip(values, spectrum.singular_values, strict=False):
            assert low - slack <= value <= high + slack


@pytest.mark.parametrize("digits", [0, 2, 8, 40])
def test_a_bad_gauge_changes_nothing(digits):
    network = train(8, 4)
    certificate = certify(in_bad_gauge(network, digits), against="self", epsilon=0.01)
    assert_as_the_svd(certificate, written_out(network), 0.01)


@in_both_arithmetics
@pytest.mark.parametrize("scale", [1, 0.01, 0])
def test_a_direct_sum_of_a_train_with_itself_needs_no_more(monkeypatch, cheap, scale):
    monkeypatch.setattr(prover, "_CHEAP", cheap)
    cores = train_arrays(8, 3)
    network = direct_sum(cores, [x * scale for x in cores])
    certificate = certify(network, against="self", epsilon=1e-3)
    assert_as_the_svd(certificate, written_out(network), 1e-3)


def test_the_exact_ranks_of_a_direct_sum_take_the_integers():
    cores = train_arrays(12, 3)
    certificate = certify(direct_sum(cores, cores), against="self")
    assert [bounds for _, *bounds in listed(certificate)] == [[2, 2], *[[3, 3]] * 9, [2, 2]]
    assert certificate.data["evidence"]["arithmetic"] == {"numbers": "integers"}


@in_both_arithmetics
@pytest.mark.parametrize("scale", [2.0**900, 2.0**-900])
def test_the_norm_may_pass_the_range_of_floats(monkeypatch, cheap, scale):
    monkeypatch.setattr(prover, "_CHEAP", cheap)
    network = with_arrays(tensor_train(7, 3), [x * scale for x in train_arrays(7, 3)])
    certificate, tensor = certify(network, against="self", epsilon=0.05), written_out(train(7, 3))
    assert_as_the_svd(certificate, tensor, 0.05)
    low, high = (end / Fraction(scale) ** 7 for end in certificate.spectra[0].norm)
    assert float(low) == pytest.approx(np.linalg.norm(tensor)) == float(high)
    smaller = compress(network, epsilon=0.05)
    assert smaller.weight_space_dim < network.weight_space_dim
    assert distance(network, smaller).claim.distance_at_most <= 0.05


def test_a_tiny_error_takes_more_bits(monkeypatch):
    monkeypatch.setattr(prover, "_CHEAP", 0)
    network = with_arrays(tensor_train(7, 4), train_arrays(7, 4, decay=1e-4))
    certificate = certify(network, against="self", epsilon=1e-10)
    assert_as_the_svd(certificate, written_out(network), 1e-10)
    assert certificate.data["evidence"]["arithmetic"] == {"numbers": "balls", "bits": 128}


def test_a_long_signed_train_stays_in_float64(monkeypatch):
    monkeypatch.setattr(prover, "_CHEAP", 0)
    certificate = certify(train(60, 6), against="self", epsilon=0.01)
    assert certificate.data["evidence"]["arithmetic"] == {"numbers": "float64"}
    assert all(s.errors[1].high - s.errors[1].low < 1e-8 for s in certificate.spectra)


def test_a_tucker_tree_has_an_edge_for_each_factor():
    shapes = load_network("ijk,ai,bj,ck->abc", width=3, input_size=4)
    network = with_random_arrays(shapes, 1)
    certificate = certify(network, against="self", epsilon=0.3)
    assert [rows for rows, _, _ in listed(certificate)] == [[0], [1], [0, 1]]
    assert_as_the_svd(certificate, written_out(network), 0.3)


@pytest.mark.parametrize("epsilon", [0.1, 0.001])
def test_a_trained_circuit(epsilon):
    network = load_network(MODELS / "trained-4x4.json")
    certificate = certify(network, against="self", epsilon=epsilon)
    assert len(certificate.claim.edges) == 29
    assert_as_the_svd(certificate, written_out(network), epsilon)


def test_the_entropy_is_enclosed():
    network = train(7, 4)
    tensor = written_out(network)
    for edge in edge_spectra(network):
        shares = (singular_values(tensor, edge.rows) / np.linalg.norm(tensor)) ** 2
        low, high = edge.entropy
        assert low - 1e-13 <= -sum(p * log(p) for p in shares if p) <= high + 1e-13 < low + 1e-9
        assert edge.width == 4


def test_a_rank_within_an_error_at_an_edge_of_a_wide_train_takes_one_sweep():
    network = train(12, 32)
    certificate = cacsym.rank(network, range(6, 12), epsilon=1e-3)
    assert certificate.data["evidence"]["lower"] == {"rule": "edge"}
    expected = np.argmax(tails(written_out(network), range(6)) <= 1e-6)
    assert certificate.claim.rank_at_least == expected == certificate.claim.rank_at_most
    assert len(certificate.spectrum.relative) == 32
    assert "Singular value" in cacsym.explain(certificate)


@pytest.mark.parametrize("job", [lambda x: certify(x, against="self"), edge_spectra])
def test_what_has_no_edges_is_refused(job):
    ring = with_random_arrays(load_network("iaj,jbk,kci->abc", width=2), 0)
    with pytest.raises(InputError, match=r"has a cycle, .* no edges in this sense"):
        job(ring)
    with pytest.raises(InputError, match="has no edges: no index joins"):
        job(with_random_arrays(load_network("a,b->ab", width=2), 0))


def test_other_refusals():
    zero = with_arrays(tensor_train(3, 2), [0 * x for x in train_arrays(3, 2)])
    for job in edge_spectra, lambda x: compress(x, epsilon=0.1):
        with pytest.raises(InputError, match="the tensor is zero"):
            job(zero)
    assert certify(zero, against="self").claim.width_at_most == 0
    with pytest.raises(InputError, match="about given weights"):
        certify([1, 2, 2], against="self", epsilon=0.1)
    with pytest.raises(InputError, match="each name a rival"):
        certify([1, 2, 2, 2, 2], against="self", against_depth=2)
    with pytest.raises(LimitError, match="ask about single edges with rank"):
        certify(tensor_train(100, 2000), against="self")


def usual_weights(network, epsilon):
    """Those that a train keeps, if each bond in turn is cut at epsilon / sqrt(bonds)."""
    rest, ranks = written_out(network), [1]
    threshold = (epsilon * np.linalg.norm(rest)) ** 2 / (network.inputs - 1)
    for _ in range(network.inputs - 1):
        _, s, v = np.linalg.svd(rest.reshape(2 * ranks[-1], -1), full_matrices=False)
        ranks.append(int((np.cumsum(s[::-1] ** 2) > threshold).sum()))
        rest = s[: ranks[-1], None] * v[: ranks[-1]]
    return sum(2 * left * right for left, right in zip(ranks, [*ranks[1:], 1], strict=True))


def assert_within(network, smaller, epsilon):
    ours, theirs = written_out(network), written_out(smaller)
    assert np.linalg.norm(ours - theirs) <= epsilon * np.linalg.norm(ours)


@settings(max_examples=15)
@given(
    st.integers(3, 9),
    st.integers(2, 8),
    st.sampled_from([1, 0.7, 0.2]),
    st.sampled_from([0.5, 0.1, 0.01, 1e-7]),
)
def test_a_compressed_train_is_close_and_no_larger_than_the_usual(length, width, decay, epsilon):
    network = with_arrays(tensor_train(length, width), train_arrays(length, width, decay=decay))
    smaller = compress(network, epsilon=epsilon)
    assert [t.indices for t in smaller.tensors] == [t.indices for t in network.tensors]
    assert smaller.weight_space_dim <= usual_weights(network, epsilon)
    assert_within(network, smaller, epsilon)


@settings(max_examples=30)
@given(tree_networks(6))
def test_any_tree_is_compressed_within_the_error(network):
    assume(has_edges(network) and written_out(network).any())
    smaller = compress(network, epsilon=0.5)
    assert isinstance(smaller, TensorNetwork)
    assert smaller is network or weight_count(smaller) < weight_count(network)
    assert_within(network, smaller, 0.5)


@pytest.mark.parametrize("digits", [2, 3, 4, 40])
def test_a_train_in_a_bad_gauge_is_compressed(digits):
    network = train(8, 4)
    smaller = compress(in_bad_gauge(network, digits), epsilon=0.05)
    assert smaller.weight_space_dim <= usual_weights(network, 0.05)
    assert_within(network, smaller, 0.05)


@pytest.mark.parametrize(("digits", "best"), [(4, r"0\.\d+"), (40, "more than 1")])
def test_a_gauge_that_is_too_costly_to_mend_is_named(monkeypatch, digits, best):
    monkeypatch.setattr(gauge, "_MOST_WORK", 0)
    with pytest.raises(NoProofError, match=f"proved is {best}; .* a better gauge"):
        compress(in_bad_gauge(train(8, 4), digits), epsilon=0.05)


@pytest.mark.parametrize("digits", [3, 4, 40])
def test_a_train_in_a_bad_gauge_is_fitted(digits):
    network = train(8, 4)
    assert_within(network, flatten(in_bad_gauge(network, digits), epsilon=0.3), 0.3)


def test_a_fit_is_refused_where_floats_find_only_zero(monkeypatch):
    monkeypatch.setattr(gauge, "_MOST_WORK", 0)
    with pytest.raises(LimitError, match="canonical form"):
        flatten(in_bad_gauge(train(8, 4), 40), epsilon=0.3)


@given(tree_networks(6))
def test_the_canonical_form_has_the_same_tensor(network):
    if better := gauge.canonical(network, as_tree(network)):
        tensor = written_out(network)
        assert written_out(better) == pytest.approx(tensor, abs=1e-12 * (1 + abs(tensor).max()))
    assert (better is None) == network.shared


def test_a_circuit_stays_a_circuit_with_thin_matrices():
    network = load_network(MODELS / "trained-4x4.json")
    smaller = compress(network, epsilon=0.1)
    assert isinstance(smaller, Network)
    assert len(smaller.weights) > len(network.weights)
    assert weight_count(smaller) < weight_count(network)
    assert_within(network, smaller, 0.1)


def test_a_tensor_at_a_shared_index_is_split_only_where_that_saves_weights():
    random = np.random.default_rng(0)
    thin = random.standard_normal((6, 1)) @ random.standard_normal((1, 6))
    arrays = [thin, *random.standard_normal((2, 6, 6))]
    network = with_arrays(load_network("ia,ib,ic->abc", width=6), arrays)
    smaller = compress(network, epsilon=1e-4)
    assert sorted(map(sorted, smaller.shapes)) == [[1, 6], [1, 6], [6, 6], [6, 6]]
    assert_within(network, smaller, 1e-4)


def test_the_commands(cli, tmp_path):
    model, small = MODELS / "trained-4x4.json", tmp_path / "small.safetensors"
    run = cli("certify", model, "--against", "self", "--epsilon", "1/10", "-o", "-")
    assert len(json.loads(run.out)["claim"]["edges"]) == 29
    assert "Frobenius error 9." in cli("compress", model, "--epsilon=0.1", "-o", small).out
    assert_within(load_network(model), load_network(small), 0.1)
    assert "unchanged" in cli("compress", small, "--epsilon=1e-9", "-o", tmp_path / "x.json").out
    assert cli("compress", small, "--epsilon=0.1", "-o", small).code == 2
