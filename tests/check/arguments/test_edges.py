"""The kind `edges`, the rule `edge`, and distances in float64 and over the integers."""

import sys

import pytest

from cacsym.check import prices
from tests.support.edges import (
    BALLS,
    EDGE_SAMPLES,
    FLOAT64,
    INTEGERS,
    RESIDUES,
    TRAIN,
    TRAIN_WEIGHTS,
    distance_in,
    edges,
    generic,
    rank_at_edge,
)
from tests.support.forgery import changed, verdict, with_lemmas
from tests.support.spectra import DIAGONAL, integers

#: At both bonds the squared singular values are as 16 to 1, so each loses 1/17 at width 1.
GHZ = [
    integers([[4, 0], [0, 1]]),
    integers([[1, 0], [0, 0], [0, 0], [0, 1]]),
    integers([[1, 0], [0, 1]]),
]


def judged(draft):
    return verdict(with_lemmas(draft))


@pytest.mark.parametrize("arithmetic", [FLOAT64, BALLS])
def test_the_errors_of_all_edges_must_fit_together(arithmetic):
    def ghz(epsilon, least, *most):
        bounds = [(rows, least, each) for rows, each in zip(["0", "0,1"], most, strict=True)]
        return judged(edges(arithmetic, bounds, epsilon, weights=GHZ))

    assert ghz("1/4", 1, 1, 2).startswith("verified")
    assert ghz("1/4", 1, 1, 1).endswith("the errors of the edges up to this one pass epsilon")
    assert ghz("1/4", 2, 2, 2).endswith("the singular values do not prove this bound")
    assert ghz("1/4", 1, 1, 3).endswith("expected at most 2, the cost of a cut")
    assert ghz("6/25", 2, 2, 2).startswith("verified")
    assert ghz("7/20", 1, 1, 1).startswith("verified")


def test_a_zero_factor_in_another_part_makes_every_rank_zero():
    network, weights = {**TRAIN, "tensors": [*TRAIN["tensors"], []]}, [*GHZ, integers([[0]])]
    for arithmetic, most in (RESIDUES, 2), (INTEGERS, 0):
        bounds = [("0", 0, most), ("0,1", 0, most)]
        assert judged(edges(arithmetic, bounds, None, network, weights)).startswith("verified")
    found = judged(edges(FLOAT64, [("0", 1, 2), ("0,1", 1, 2)], "1/2", network, weights))
    assert found.endswith("the tensor is not shown to be other than zero")


def test_what_has_no_edges_or_no_weights_is_rejected():
    ring = {**TRAIN, "tensors": [[0, 3], [3, 1, 4], [4, 3]], "variables": [0, 1], "sizes": [2] * 5}
    ring["tensors"] = [[0, 3], [3, 1, 4], [4, 2, 0]]
    weights = [*TRAIN_WEIGHTS[:2], TRAIN_WEIGHTS[1]]
    assert "lies on a cycle" in judged(edges(RESIDUES, [("0", 2, 2)], None, ring, weights))
    assert judged(edges(RESIDUES, [("0", 2, 2)], None, *DIAGONAL)).endswith("has no edge")
    bounds = [("0", 2, 2), ("0,1", 2, 2)]
    assert 'expected "residues"' in judged(generic(edges(INTEGERS, bounds)))
    assert judged(generic(edges(FLOAT64, bounds, "1/2"))).endswith("needs given weights")


def test_the_rows_of_the_rule_edge_must_be_an_edge():
    assert judged(changed(rank_at_edge("1/2", 2, 2), "parameters.rows", "1,2")).startswith("verif")
    found = judged(changed(rank_at_edge("1/2", 2, 2), "parameters.rows", "1"))
    assert found.endswith("no edge of the tree splits the variables as the rows do")


def test_the_integers_prove_only_equality_of_tensors_that_are_not_zero():
    near, zero = (
        (DIAGONAL[0], [integers([row], 10**30)]) for row in ([3 * 10**30, 4 * 10**30 + 1], [0, 0])
    )
    for pair in (DIAGONAL, near), (zero, zero):
        assert judged(distance_in(INTEGERS, *pair, 0, 0)).endswith("differ, or the first is zero")
    assert judged(distance_in(INTEGERS, DIAGONAL, DIAGONAL, 0, 1)).endswith("only the distance 0")
    assert "only enclosed by" in judged(distance_in(FLOAT64, DIAGONAL, near, 0, 0))


@pytest.mark.parametrize("name", EDGE_SAMPLES)
@pytest.mark.parametrize("version", [1, 2])
def test_earlier_versions_have_none_of_this(name, version):
    assert verdict(changed(EDGE_SAMPLES[name], "version", version)).startswith("rejected")


def test_only_files_that_name_floats_or_singular_values_need_numpy(monkeypatch):
    monkeypatch.setitem(sys.modules, "numpy", None)
    for module in "engine.floats", "arguments.edges.spectra":
        monkeypatch.delitem(sys.modules, f"cacsym.check.{module}", raising=False)
    needing = {name for name, each in EDGE_SAMPLES.items() if "install NumPy" in verdict(each)}
    assert needing == {
        "edges-flint-floats",
        "edges-flint-balls",
        "approximate-rank-edge",
        "distance-floats",
    }


def test_each_edge_of_a_tensor_pays_for_its_axes(monkeypatch):
    """An index of size 1 may stand on any number of axes, which no count of entries shows."""

    def star(repeats):
        tensors = [[0, 1, *[2] * repeats], [1, 3]]
        network = {"sizes": [1] * 4, "variables": [3, 0], "tensors": tensors}
        return generic(edges(RESIDUES, [("0", 1, 1)], network=network))

    monkeypatch.setattr(prices, "spectrum_allowance", lambda weights: 100_000)
    assert judged(star(1)).startswith("verified")
    assert judged(star(5000)).startswith("over-limit")
