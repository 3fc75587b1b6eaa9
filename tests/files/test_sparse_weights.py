"""Networks whose matrices are mostly zero: in memory, in files, in claims and against limits."""

import json
from dataclasses import replace
from fractions import Fraction
from hashlib import sha256
from itertools import count

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file, save_file

from cacsym import InputError, certify, distance, evaluate, load_network, rank, save_network
from cacsym.certificate.weights import store
from cacsym.errors import LimitError
from cacsym.kinds import summarize
from cacsym.network import Network, as_tensor_network, circuit, deep_model, input_sizes, matrices
from cacsym.network.matrices import RationalMatrix, Shape
from cacsym.network.storage.sparse import SparseStorage
from cacsym.network.tensors import evaluate_net
from tests.support.strategies import (
    bounds,
    literal_rank,
    networks,
    random_weights,
    row_sets,
    with_weights,
)

WIDTH = 6000


def scattered(shape, values):
    """One weight in each row, and in each column."""
    places = np.arange(max(shape))
    row = RationalMatrix.of([[values[k % len(values)] for k in places]])
    return RationalMatrix.from_nonzeros(shape, places % shape.rows, places % shape.columns, row)


def scattered_network(rs, values=(1, Fraction(3, 4), -2)):
    network = Network(deep_model(rs))
    return replace(network, weights=tuple(scattered(s, values) for s in network.matrix_shapes(0)))


@pytest.fixture(scope="module")
def huge():
    """It has more than 2^26 entries."""
    return scattered_network([1, WIDTH, WIDTH, 2])


@pytest.fixture
def no_zeros(monkeypatch):
    for method in ("_spread", "_in_full"):
        monkeypatch.setattr(SparseStorage, method, lambda *_: pytest.fail("zeros were made"))


def test_the_data_chooses_the_storage():
    array = np.identity(16)
    for matrix in (RationalMatrix.from_floats(array), RationalMatrix(array.astype(int).tolist())):
        assert (matrix.is_mostly_zero, matrix.stored) == (True, 32)
    array[0, 1] = 1
    assert RationalMatrix.from_floats(array).stored == 256
    assert RationalMatrix([[0] * 63]).stored == 63


@pytest.mark.parametrize("name", ["network.json", "network.safetensors"])
def test_a_huge_network_is_saved_without_its_zeros(huge, no_zeros, tmp_path, name):
    save_network(huge, path := tmp_path / name)
    assert path.stat().st_size < 20 * huge.stored_weights
    assert load_network(path) == huge


def test_a_huge_network_is_evaluated_and_proved_without_its_zeros(huge, no_zeros):
    [x, y, z] = weights = [1, Fraction(3, 4), -2]
    expected = sum(weights[k % 3] ** 7 * (y if k % 2 else z) ** 4 for k in range(WIDTH))
    assert evaluate(huge, [[z, y]] * 4) == [expected * x]
    certificate = rank(huge, "even", budget=4)
    assert bounds(certificate)[0] == 2
    assert certificate.document.network == huge
    assert summarize(certificate.document).weight_count == 7 * WIDTH


@pytest.mark.parametrize(
    "job",
    [
        lambda network, _: rank(network, "even", epsilon="1/10"),
        lambda network, _: certify(network, epsilon="1/10"),
        lambda network, _: distance(network, network),
        lambda network, _: rank(as_tensor_network(network), "even"),
        lambda network, _: evaluate(as_tensor_network(network), [[1, 1]] * 4),
        lambda network, folder: save_network(as_tensor_network(network), folder / "a.json"),
    ],
)
def test_a_job_that_needs_the_zeros_is_refused_at_once(huge, no_zeros, tmp_path, job):
    with pytest.raises(LimitError, match="42,000 weights and their zeros pass the limit"):
        job(huge, tmp_path)


def test_the_limit_counts_what_is_stored(monkeypatch, tmp_path):
    network = scattered_network([1, 32, 32, 2])
    save_network(as_tensor_network(network), path := tmp_path / "a.safetensors")
    assert network.stored_weights == 32 + 2 * 64 + 4 * 64
    monkeypatch.setattr(circuit, "MAX_WEIGHTS", 416)
    assert replace(network) == network
    assert load_network(path).weights == network.weights
    monkeypatch.setattr(circuit, "MAX_WEIGHTS", 300)
    with pytest.raises(LimitError, match="this network has 416"):
        replace(network)
    with pytest.raises(LimitError, match="limited to 300"):
        load_network(path)


@pytest.mark.parametrize("values", [(0,), (0.5, 2.0**-1074), (Fraction(1, 3), 10**400)])
@pytest.mark.parametrize("name", ["network.json", "network.safetensors"])
def test_any_numbers_come_back(values, name, tmp_path, monkeypatch):
    monkeypatch.setattr("cacsym.files.networkfile._MOST_IN_FULL", 0)
    network = scattered_network([1, 64, 64, 2], list(map(Fraction, values)))
    save_network(network, tmp_path / name)
    assert load_network(tmp_path / name) == network
    assert rank(network, "even").document.network == network


@given(networks(), st.integers(0, 99), st.data())
def test_sparse_storage_gives_the_literal_values_and_ranks(shape, seed, data):
    weights = random_weights(shape, seed, [0, 0, 0, 1, 2, -3])
    rows, dense = data.draw(row_sets(shape)), with_weights(shape, weights)
    digest, truth = store(dense.weights).digest, literal_rank(shape, rows, weights)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matrices, "_ENTRIES_FOR_A_NONZERO", 0)
        patch.setattr(matrices, "_FEWEST_SPARSE_ENTRIES", 1)
        network = with_weights(shape, weights)
        ordered = [list(range(k, k + size)) for k, size in enumerate(input_sizes(shape.shape))]
        inputs = [x for _, x in sorted(zip(shape.variables or count(), ordered, strict=False))]
        assert evaluate(network, inputs) == list(evaluate_net(network.convnet(), ordered))
        certificate = rank(network, rows, budget=data.draw(st.sampled_from([2, 64])))
        least, most = bounds(certificate)
        assert least <= truth <= most
        assert certificate.document.parameters.weights_sha256 == digest
        assert all("nonzeros" in m for m in certificate.data["evidence"].get("weights", ()))


SPARSE = {"shape": [2, 3], "rows": [1, 0, 0], "columns": [2, 1, 0], "values": ["1/2", 0.1, 0]}


def load_json(tmp_path, matrix):
    (path := tmp_path / "a.json").write_text(json.dumps({"conv": matrix, "of": {"input": 3}}))
    return load_network(path)


def test_nonzeros_come_in_any_order(tmp_path):
    assert load_json(tmp_path, SPARSE) == load_json(tmp_path, [[0, 0.1, 0], [0, 0, "1/2"]])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rows": [1, 0]}, "conv.rows: expected a list of 3 numbers"),
        ({"values": [[1], [2], [3]]}, "conv.values: expected a list of 3 numbers"),
        ({"rows": [2, 0, 0]}, r"rows\[0\]: expected an integer from 0 to 1"),
        ({"columns": [2, -1, 0]}, r"columns\[1\]: expected an integer from 0 to 2"),
        ({"columns": [2, 1, 0.5]}, r"columns\[2\]: expected an integer"),
        ({"columns": [2, 1, 1]}, "row 0 has several values in column 1"),
        ({"values": [1, "x", 1]}, r"values\[1\]"),
        ({"shape": [6]}, r"expected \[rows, columns\]"),
        ({"data": []}, "expected an object with"),
    ],
)
def test_a_fault_in_the_nonzeros_is_named(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        load_json(tmp_path, SPARSE | change)


def test_a_shape_cannot_be_enormous(tmp_path):
    with pytest.raises(LimitError, match="rows or columns"):
        load_json(tmp_path, SPARSE | {"shape": [2, 10**30]})


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("1.rows", None, '"1.rows" is missing'),
        ("1", np.ones((32, 32)), '"1" is none of them'),
        ("1.columns", np.arange(32.0), "expected an integer from 0 to 31"),
    ],
)
def test_a_fault_in_the_compact_file_is_named(key, value, message, tmp_path):
    save_network(scattered_network([1, 32, 32, 2]), path := tmp_path / "a.safetensors")
    changed = load_file(path) | {key: value}
    save_file({key: array for key, array in changed.items() if array is not None}, path)
    with pytest.raises(InputError, match=message):
        load_network(path)


def test_the_digest_lists_nonzeros_only_past_its_threshold(monkeypatch):
    weights = [scattered(Shape(1, 2), [3, 0]), RationalMatrix([[0] * 62 + [-1, 0]], 2)]
    monkeypatch.setattr("cacsym.certificate.weights.DIGEST_IN_FULL", 66)
    assert store(weights).digest == sha256(b"/1\n3 0\n/2\n" + b"0 " * 62 + b"-1 0\n").hexdigest()
    monkeypatch.setattr("cacsym.certificate.weights.DIGEST_IN_FULL", 65)
    assert store(weights).digest == sha256(b"/1\n0:3\n/2\n62:-1\n").hexdigest()
