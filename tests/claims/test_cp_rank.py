"""The CP-rank past matricizations: planted decompositions, published ranks, and users' factors."""

import json
from fractions import Fraction
from itertools import product
from math import prod
from pathlib import Path

import numpy as np
import pytest
from flint import fmpz_mpoly_ctx
from hypothesis import given, settings
from hypothesis import strategies as st

from cacsym import (
    InputError,
    LimitError,
    boltzmann_machine,
    certify,
    explain,
    export_isabelle,
    flatten,
    load_network,
)
from cacsym.bounds.cp import probes
from cacsym.bounds.cp.dimension import jacobian
from cacsym.bounds.cp.probes import Probed
from cacsym.bounds.cp.terms import ProductSum, as_factors
from cacsym.certificate.evidence import Relations
from cacsym.check.arguments.dimension import rule
from cacsym.check.core.fields import Field
from cacsym.check.core.meter import Budget, metering
from cacsym.check.network.matricizations import read_matricization
from cacsym.check.network.tensors import read_subject
from cacsym.engine.linear import PRIMES
from cacsym.network.matrices import RationalMatrix, SeededMatrix
from cacsym.network.tensor_network import (
    TensorNetwork,
    as_tensor_network,
    dense_tensor,
    matrix_shape,
)
from tests.support.strategies import tensor_networks, with_random_arrays

MODELS = Path(__file__).parents[1] / "data" / "models"
PRODUCT = ("abc->abc", "--weights", MODELS / "matrix-product-2x2.npz")
SEEDS = st.integers(0, 2**32)


def dense(array):
    letters = "abcdef"[: array.ndim]
    return load_network(f"{letters}->{letters}", weights=[array])


def model(name):
    return load_network("abc->abc", weights=MODELS / f"{name}.npz")


def planted(shape, terms, seed, largest=3):
    random = np.random.default_rng(seed)
    factors = [random.integers(-largest, largest + 1, (size, terms)) for size in shape]
    operands = [x for axis, factor in enumerate(factors) for x in (factor, [axis, 9])]
    return np.einsum(*operands, range(len(shape))), factors


def bounds(certificate):
    return int(certificate.claim.width_at_least), int(certificate.claim.width_at_most)


def entries(network):
    return dense_tensor(as_tensor_network(network)).vec


@pytest.mark.parametrize("rank", [0, 1, 2, 5])
def test_a_matrix_needs_exactly_its_rank(rank):
    matrix, _ = planted((6, 7), rank, 1, largest=9)
    assert bounds(certify(dense(matrix))) == (rank, rank)
    shallow = flatten(dense(matrix))
    assert shallow.shape.children[0].output_size == max(rank, 1)
    assert entries(shallow) == tuple(matrix.flat)


@pytest.mark.parametrize(("corner", "most"), [(0, 40), (PRIMES[0] * PRIMES[1], 44)])
def test_relations_bound_a_matrix_whose_exact_rank_is_too_dear(corner, most, monkeypatch):
    """With the corner the rank is 41, and the relations hold only modulo the prover's primes."""
    monkeypatch.setattr("cacsym.bounds.tensors.minor.exact_rank_price", lambda *_: 10**12)
    monkeypatch.setattr("cacsym.bounds.live._low_ranks", lambda _: {})
    monkeypatch.setattr("cacsym.bounds.cp.gap.is_small", lambda _: False)
    matrix, _ = planted((44, 45), 40, 1, largest=9)
    matrix[-1, -1] += corner
    certificate = certify(dense(matrix))
    assert bounds(certificate) == (40, most)
    assert corner or isinstance(certificate.document.evidence.upper.rank, Relations)
    assert corner or "a matrix is a sum" in " ".join(explain(certificate).split())


@pytest.mark.parametrize(
    ("name", "expected"), [("rank-2", (2, 2)), ("w-state", (2, 3)), ("matrix-product-2x2", (6, 7))]
)
def test_known_tensors(name, expected):
    assert bounds(certify(model(name))) == expected


@pytest.mark.parametrize("shape", [(2, 2, 2), (3, 3, 3), (4, 5, 4), (3, 3, 4, 3), (2,) * 5])
def test_sums_of_few_products_are_exact(shape):
    for seed in range(8):
        least, most = bounds(certify(dense(planted(shape, min(shape), seed, largest=2)[0])))
        assert least == most <= min(shape)


def test_a_fit_is_rounded_where_there_are_more_terms_than_values():
    assert bounds(certify(dense(planted((4, 4, 4), 5, 0)[0]))) == (5, 5)


def test_a_long_chain_is_decomposed_without_its_tensor():
    copy = RationalMatrix([[1, 0], [0, 0], [0, 0], [0, 1]])
    ends = RationalMatrix([[3, 6], [9, 1]], 3), RationalMatrix([[1, 0], [1, 5]])
    axes = [[k, *range(max(60, 59 + k), min(119, 61 + k))] for k in range(60)]
    tensors, sizes = [(None, each) for each in axes], dict.fromkeys(range(119), 2)
    network = TensorNetwork.named(tensors, sizes, range(60), [ends[0], *[copy] * 58, ends[1]])
    assert bounds(certify(network, budget=16)) == (2, 2)


def test_a_circuit_and_its_flattening_have_one_width():
    top = np.outer([1, 2, 3], [1, -1, 2]).tolist()
    lowest = [[[1, 0, 1], [0, 1, 1], [2, 1, 1]], [[1, 1, 0], [2, 2, 0], [0, 1, 1]]] * 2
    weights = [[[1, 1, 1]], top, *lowest[:2], [[1, 0, 0], [0, 1, 0], [0, 0, 1]], *lowest[2:]]
    network = load_network("1,3,3,3", weights=[x for m in weights for row in m for x in row])
    certificate, shallow = certify(network), flatten(network)
    assert certificate.data["evidence"]["upper"]["rule"] == "decomposition"
    assert bounds(certificate)[1] == shallow.shape.children[0].output_size < 9
    assert entries(shallow) == entries(network)


#: Strassen's and Lickteig's generic ranks of cubes, and Catalisano, Geramita and Gimigliano's for
#: binary variables. Four of those need 4, since three products fill only 14 dimensions of 16.
GENERIC = {(3,) * 3: 5, (4,) * 3: 7, (5,) * 3: 10, (2,) * 4: 4, (2,) * 5: 6, (2,) * 6: 10}


@pytest.mark.parametrize(("shape", "rank"), GENERIC.items())
def test_published_generic_ranks_are_met(shape, rank):
    letters = "abcdef"[: len(shape)]
    assert bounds(certify(load_network(f"{letters}->{letters}", input_size=shape[0])))[0] == rank


@settings(max_examples=25)
@given(st.lists(st.integers(2, 4), min_size=3, max_size=4), st.integers(2, 7), SEEDS)
def test_no_lower_bound_passes_a_planted_decomposition(shape, terms, seed):
    array, factors = planted(shape, terms, seed, largest=1000)
    least, most = bounds(certify(dense(array), decomposition=factors))
    assert least <= most == terms


@pytest.mark.parametrize(("size", "terms"), [(3, 4), (4, 6), (5, 8), (5, 9)])
def test_a_generic_sum_of_products_needs_them_all_and_no_more(size, terms):
    network = load_network("az,bz,cz->abc", sizes=f"z={terms}", input_size=size)
    assert bounds(certify(network)) == (terms, terms)


def test_koszul_with_five_slices_passes_three():
    certificate = certify(dense(planted((5, 6, 6), 30, 0, largest=1000)[0]))
    assert certificate.data["evidence"]["stronger"]["shape"] == [5, 6, 6]
    assert bounds(certificate)[0] == 10


@pytest.mark.parametrize(("rs", "width"), [([1, 16, 16, 4, 2], 29), ([1, 16, 16, 4], 20)])
def test_the_afps_chain_stays_whole_under_a_stronger_bound(rs, width, tmp_path):
    certificate, plain = certify(rs), certify(rs, budget=1)
    assert (bounds(certificate)[0], bounds(plain)[0]) == (width, 16)
    assert "rows" not in certificate.claim
    assert "The AFP's bound is 16." in certificate.statement
    assert all(lemma in certificate.data["lemmas"] for lemma in plain.data["lemmas"])
    theories = [
        export_isabelle(c, tmp_path / name)[0] for c, name in ((certificate, "a"), (plain, "b"))
    ]
    assert theories[0].read_text() == theories[1].read_text()
    assert "Jacobian" in explain(certificate)


def test_shared_weights_have_their_own_dimension():
    network = load_network("az,bz,cz->abc", sizes="z=9", input_size=3, shared=True)
    assert bounds(certify(network))[0] == 4  # a generic ternary cubic is a sum of 4 cubes


def test_nothing_is_contracted_where_sizes_leave_no_room(monkeypatch):
    monkeypatch.setattr(probes.Probed, "__init__", None)
    for network in [1, 2, 3, 2], [1, 2, 2, 2, 2], load_network(inputs=65536, width=100):
        assert "rows" in certify(network).claim


def _literal_jacobian(probed, prime):
    """Each entry of the tensor is a polynomial in the weights, so FLINT differentiates it."""

    network = probed.network
    shapes = enumerate(map(matrix_shape, network.shapes))
    point = [int(x) for k, shape in shapes for x in SeededMatrix(shape, k).array().flat]
    symbols = iter(fmpz_mpoly_ctx.get(("w", len(point))).gens())
    arrays = [[next(symbols) for _ in range(prod(shape))] for shape in network.shapes]
    tensor, rows = dense_tensor(network, arrays).vec, []
    for k in range(probed.shape[0]):
        weights = product(*(probe[k].tolist() for probe in probed.probes))
        value = sum(prod(xs) * entry for xs, entry in zip(weights, tensor, strict=True))
        rows.append([int(value.derivative(w)(*point)) % prime for w in range(len(point))])
    return rows


@settings(max_examples=40)
@given(tensor_networks(given=False))
def test_both_jacobians_are_the_literal_one(network):

    prime, probed = PRIMES[0], Probed(network, [0] * network.inputs, [3])
    literal = _literal_jacobian(probed, prime)
    assert jacobian(probed, prime).tolist() == literal

    file = Field(certify(network, budget=1).data)
    about = read_matricization(read_subject(file, "against_depth"), Field("even"))
    order = list(map(list, probed.plan.order))
    evidence = {"rule": "dimension", "modulus": prime, "seed": 0, "samples": 3, "order": order}
    with metering(Budget(file, 10**8)):
        found = rule._jacobian(rule.read_dimension(Field(evidence), about), network.inputs)
    assert (np.array(found).T % prime).tolist() == literal


@settings(max_examples=40)
@given(tensor_networks(), SEEDS)
def test_flatten_equals_any_tensor_network_and_a_changed_term_is_found(network, seed):
    network = with_random_arrays(network, seed)
    shallow, expected = flatten(network), entries(network)
    assert entries(shallow) == expected
    assert shallow.shape.children[0].output_size <= max(1, bounds(certify(network))[1])
    assert ProductSum(network, shallow.weights).is_equal()

    at = tuple(seed % size for size in network.input_sizes)
    units = [
        np.identity(size, int)[x].tolist() for size, x in zip(network.input_sizes, at, strict=True)
    ]
    top, *matrices = shallow.weights
    terms = [(c, [matrix[z] for matrix in matrices]) for z, c in enumerate(top[0])]
    wrong = ProductSum(network, as_factors([*terms, (Fraction(1, 7), units)]))
    value = expected[np.ravel_multi_index(at, network.input_sizes)]
    assert wrong.difference() == (at, value, value + Fraction(1, 7))
    assert not wrong.is_equal()


def test_strassens_factors_are_accepted(cli, tmp_path):
    path = tmp_path / "c.json"
    assert (
        cli("certify", *PRODUCT, "--decomposition", MODELS / "strassen.npz", "-o", path).code == 0
    )
    claim = json.loads(path.read_text())["claim"]
    assert claim == {
        "for": "given-weights",
        "width_at_least": "6",
        "width_at_most": "7",
        "exact": False,
    }
    report = cli("explain", path).out
    assert "Koszul" in report
    assert "7 terms" in report


def test_factors_that_differ_or_have_the_wrong_shape(cli, tmp_path):
    a, b, c = np.load(MODELS / "strassen.npz").values()
    cases = [
        ((a, b, -c), 1, "at the entry ["),
        ((a, b, c + 1e-9), 1, "floats are read exactly"),
        ((a, b), 2, "expected 3 matrices"),
        ((a, b, c[:, :6]), 2, "expected the shape (4, 7) for variable 2"),
        ((a, b[:3], c), 2, "expected the shape (4, 7) for variable 1"),
        ((np.ones(6), a, b, c), 2, "one vector of 7 coefficients"),
        ((a, b, c * np.nan), 2, "NaN"),
    ]
    for arrays, code, words in cases:
        np.savez(tmp_path / "f.npz", *arrays)
        result = cli("certify", *PRODUCT, "--decomposition", tmp_path / "f.npz")
        assert (result.code, words in result.err) == (code, True), result.err


def test_factors_as_people_hold_them(tmp_path):
    array, (a, b, c) = planted((3, 4, 5), 2, 0)
    network = dense(array)
    np.savez(tmp_path / "named.npz", c=c, a=a, b=b)
    np.savez(tmp_path / "letters.npz", V=b, U=a, W=c)
    np.savez(tmp_path / "numbered.npz", f2=c, weights=np.ones(2), f0=a, f1=b)
    (tmp_path / "lists.json").write_text(json.dumps([x.tolist() for x in (a, b, c)]))
    sources = [*tmp_path.iterdir(), (a.T, b.T, c.T), (np.ones(2), [a, b, c]), (None, [a, b, c])]
    expected = certify(network, decomposition=[a, b, c]).text
    assert {certify(network, decomposition=source).text for source in sources} == {expected}
    assert bounds(certify(network, decomposition=([2, 2], [a / 2, b, c]))) == (2, 2)


@pytest.mark.parametrize(
    ("network", "options", "words"),
    [
        (lambda: load_network("abc->abc", input_size=4), {}, "needs weights"),
        (lambda: model("matrix-product-2x2"), {"epsilon": "1/10"}, "leave out"),
        (lambda: load_network("2,3,2,2", weights=range(34)), {"against": "self"}, "leave out"),
        (lambda: boltzmann_machine(weights=[[[1], [2], [3]]]), {}, "exponentials"),
    ],
)
def test_a_decomposition_is_refused_where_it_means_nothing(network, options, words):
    with pytest.raises(InputError, match=words):
        certify(network(), decomposition=MODELS / "strassen.npz", **options)


def test_too_many_terms_are_refused_at_once():
    with pytest.raises(LimitError, match="limit on work"):
        certify(
            dense(np.ones((200, 200, 2))),
            decomposition=[np.ones((n, 16000)) for n in (200, 200, 2)],
        )


def test_a_manifest_rebuilds_when_the_factors_change(cli, tmp_path):
    array, factors = planted((3, 3, 3), 2, 0)
    np.savez(tmp_path / "array.npz", array)
    manifest = tmp_path / "sweep.toml"
    keys = 'network = "abc->abc"\nweights = "array.npz"\ndecomposition = "factors.npz"'
    manifest.write_text(f'version = 1\n[[set]]\nname = "own"\n{keys}\n')
    for spare in 0, 1:
        np.savez(tmp_path / "factors.npz", *(np.pad(f, [(0, 0), (0, spare)]) for f in factors))
        assert cli("build", manifest).code == 0
        claim = json.loads((tmp_path / "own.json").read_text())["claim"]
        assert claim["width_at_most"] == str(2 + spare)
