"""Sparse weights are the same weights, with the same digest and claims, at the cost of nonzeros."""

import hashlib
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cacsym.check import check_text, limits
from cacsym.check.network import weights as reader
from tests.support import tensor_builder
from tests.support.builder import column, conv, pool, rank, row
from tests.support.forgery import changed, verdict, with_lemmas
from tests.support.outcomes import past, refusal
from tests.support.readers import binary, checking, dense, weights

FROZEN = Path(__file__).parents[2] / "frozen" / "v2" / "certificates"
EXAMPLE = {"denominator": "4", "shape": [3, 5], "nonzeros": ["0:1 4:-2", "", "2:3"]}


def sparse(rows, denominator="1"):
    lines = [" ".join(f"{j}:{x}" for j, x in enumerate(entries) if x) for entries in rows]
    return {"denominator": denominator, "shape": [len(rows), len(rows[0])], "nonzeros": lines}


def decimal(rows):
    return {"denominator": "1", "rows": [" ".join(map(str, entries)) for entries in rows]}


def made_sparse(certificate, chosen=lambda number: True):
    """A copy whose given matrices are in the sparse form."""
    copy = json.loads(json.dumps(certificate))
    evidence = copy["evidence"]
    other = evidence.get("other", {}).get("weights", [])
    for matrices in evidence.get("weights", []), evidence.get("shallow", []), other:
        for number, entry in enumerate(matrices):
            if chosen(number):
                matrices[number] = sparse(dense(weights(entry).matrices[0]), entry["denominator"])
    return copy


def matrices(rows, columns):
    entries = st.sampled_from([0, 0, 1, 1, 2, 10, -1])
    lists = st.lists(entries, min_size=columns, max_size=columns)
    return st.lists(lists, min_size=rows, max_size=rows)


@given(matrices(3, 4))
def test_the_forms_agree(rows):
    [matrix], digest, *_ = weights(sparse(rows))
    assert dense(matrix) == rows
    assert digest == weights(decimal(rows)).digest


def test_past_the_threshold_the_digest_takes_the_nonzeros_in_every_form(monkeypatch):
    rows = [[1, 0, -20], [0, 0, 0]]
    forms = sparse(rows), decimal(rows), binary(rows, denominator=1)
    for threshold, text in (12, "/1\n1 0 -20\n0 0 0\n"), (11, "/1\n0:1 2:-20\n\n"):
        monkeypatch.setattr(reader, "DIGEST_IN_FULL", threshold)
        expected = hashlib.sha256(2 * text.encode()).hexdigest()
        assert {weights(form, form).digest for form in forms} == {expected}


def test_version_2_keeps_its_digest_past_the_threshold(monkeypatch):
    certificate = rank(conv([[1, 0, 2]], pool(row(3), column(3))), 2, given=True)
    monkeypatch.setattr(reader, "DIGEST_IN_FULL", 2)
    assert verdict(certificate | {"version": 2}).startswith("verified")
    assert verdict(certificate).startswith("rejected: parameters.weights_sha256")


@pytest.mark.parametrize("file", sorted(FROZEN.iterdir()), ids=lambda file: file.stem)
def test_every_rule_proves_the_same_and_version_2_refuses(file):
    old = json.loads(file.read_text())
    new = made_sparse(old)
    assert verdict(with_lemmas(new | {"version": 3})).startswith(
        verdict(old).partition(" Lemmas")[0]
    )
    assert new == old or verdict(new).endswith("[0]: version 2 has no sparse weights")


@pytest.mark.parametrize("path", ["other", "shallow"])
def test_version_2_refuses_sparse_weights_of_a_second_network(path):
    files = (json.loads(file.read_text()) for file in sorted(FROZEN.iterdir()))
    old = next(file for file in files if path in file["evidence"])
    new = changed(old, f"evidence.{path}", made_sparse(old)["evidence"][path])
    assert verdict(new).endswith("version 2 has no sparse weights")


@given(
    st.tuples(matrices(1, 2), matrices(2, 2), matrices(2, 3), matrices(2, 2)),
    st.sampled_from([{"rule": "positivity"}, {}, {"centre": 2}, {"modulus": 3}]),
    st.booleans(),
    st.sets(st.integers(0, 3), min_size=1),
)
def test_a_claim_does_not_depend_on_the_form(given_matrices, lower, basis, chosen):
    top, second, first, other = given_matrices
    note = {"basis": True} if basis else {}
    tree = conv(
        top, pool(conv(second, conv(first, row(3)), **note), conv(other, column(2), **note))
    )
    certificate = rank(tree, 2, 2, given=True, **lower)
    assert verdict(made_sparse(certificate, chosen.__contains__)) == verdict(certificate)


@pytest.mark.parametrize("lower", [{"rule": "positivity"}, {}, {"centre": 0}])
def test_the_cost_follows_the_nonzeros(lower):
    def work(n):
        identity = [[int(i == j) for j in range(n)] for i in range(n)]
        leaf = conv(identity, conv(identity, row(n)), **{"basis": True} if "rule" in lower else {})
        tree = conv(
            [[1] * n],
            pool(
                leaf,
                column(n),
            ),
            cut="row",
        )
        certificate = made_sparse(rank(tree, n, n, given=True, **lower))
        return check_text(json.dumps(with_lemmas(certificate))).work

    assert work(80) < 2.2 * work(40)


@pytest.mark.parametrize("at", range(3))
@pytest.mark.parametrize(
    "line",
    ["1:0", "1:-0", "01:1", "1:01", "-1:1", "1", "1:1 ", " ", "0:1  1:1", "1:1:1", "1:1\n", 7],
)
def test_a_row_must_be_pairs(at, line):
    found = refusal(weights, changed(EXAMPLE, f"nonzeros.{at}", line))
    assert found.startswith(f"rejected: w[0].nonzeros[{at}]: expected pairs such as 0:-3")


@pytest.mark.parametrize("line", ["5:1", "1:1 1:2", "2:1 1:1", "0:1 3:1 2:1 4:1"])
def test_columns_must_increase_within_the_shape(line):
    found = refusal(weights, changed(EXAMPLE, "nonzeros.2", line))
    assert found.startswith("rejected: w[0].nonzeros[2]: expected increasing columns below 5")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"shape": [2, 5]}, ".nonzeros: expected a list of 2"),
        ({"shape": [3, 0]}, ".shape[1]: expected an integer from 1"),
        ({"denominator": "0"}, ".denominator: expected a whole number, at least 1"),
        ({"rows": []}, ': unexpected field "rows"'),
    ],
)
def test_a_bad_sparse_matrix(change, reason):
    assert refusal(weights, EXAMPLE | change).startswith(f"rejected: w[0]{reason}")


def test_the_limits(monkeypatch):
    found = refusal(weights, changed(EXAMPLE, "nonzeros.1", "0:" + "9" * 4001))
    assert found == past("w[0].nonzeros[1]", 4000, "digits")
    monkeypatch.setattr(limits, "MAX_WIDTH", 4)
    assert refusal(weights, EXAMPLE) == past("w[0].shape", 4, "channels")


@pytest.mark.parametrize(
    ("lower", "what"),
    [
        (tensor_builder.contraction([]), "matrix entries at a time"),
        ({"rule": "purity", "bound": "1", "roots": [0], "filters": []}, "balls in one tensor"),
    ],
)
def test_a_rule_that_needs_every_entry_is_refused_before_they_are_made(lower, what):
    n = limits.MAX_WIDTH
    network = {"sizes": [n, n], "variables": [0, 1], "tensors": [[0, 1]]}
    certificate = tensor_builder.rank(network, lower, tensor_builder.CUT, 1, n, [[[1]]])
    matrix = {"denominator": "1", "shape": [n, n], "nonzeros": ["0:1"] * n}
    certificate["evidence"]["weights"] = [matrix]
    certificate["parameters"]["weights_sha256"] = weights(matrix).digest
    found = verdict(certificate)
    assert found.startswith("over-limit: evidence.lower")
    assert found.endswith(what)


def test_a_sparse_matrix_pays_for_its_zeros_only_when_they_are_made(monkeypatch):
    [matrix] = weights({"denominator": "1", "shape": [2, 500], "nonzeros": ["7:1", ""]}).matrices
    assert matrix.stored == 3
    with checking() as meter:
        assert matrix.listing().nonzeros() == [[(7, 1)], []]
        assert meter.spent < 20
        assert matrix.dense()[0][6:9] == [0, 1, 0]
        assert meter.spent >= 1000
        monkeypatch.setattr(limits, "MAX_ENTRIES", 999)
        assert refusal(matrix.dense) == past("the certificate", 999, "matrix entries at a time")


@pytest.mark.parametrize(("y", "accepted"), [(0, False), (1, True), (2, False)])
def test_a_circuit_as_tensors_keeps_row_y_of_a_sparse_matrix(y, accepted):
    tree = conv([[0, 1], [1, 1], [1, 0]], pool(row(2), column(2)))
    certificate = made_sparse(rank(tree, 2, 2, given=True, y=y))
    certificate["evidence"]["lower"] |= {
        "rule": "purity",
        "bound": "2",
        "roots": [0],
        "filters": [],
    }
    assert verdict(with_lemmas(certificate)).startswith("verified" if accepted else "rejected")
