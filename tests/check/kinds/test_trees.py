"""The kind `tree-capacity`: its sentences, and each guard of its rules."""

import pytest

from cacsym.check import limits
from tests.support.forgery import changed, verdict
from tests.support.rivals import (
    ALL_ROWS,
    EXACT_RANK,
    NARROWED,
    RIVAL_SAMPLES,
    TREE,
    against,
    every_edge,
)
from tests.support.spectra import BY_CUT

GIVEN, WITHIN, PREFIXES = (
    RIVAL_SAMPLES[x] for x in ("tree-given", "approximate-tree", "tree-prefixes")
)


def test_the_sentence_says_what_the_nodes_may_compute():
    assert verdict(RIVAL_SAMPLES["tree-chain"]) == (
        "verified: For almost all weights, a chain on the variables in their order, whose nodes "
        "may compute any multilinear function, needs width at least 2 to compute output 0 of the "
        "network (2 inputs, unshared weights). The edge that forces it has rows 0. With a full "
        "tensor of its own, of any signs, at each node, it needs exactly 2."
    )
    assert "a network on the tree in parameters.against (2 edges), whose" in verdict(GIVEN)
    assert "within relative error 1/2 of the tensor network" in verdict(WITHIN)
    assert verdict(against(TREE, 0, "1", 2, None, None)).endswith("not known to be the best.")


@pytest.mark.parametrize(
    ("sample", "path", "value", "reason"),
    [
        (GIVEN, "parameters.against", "self", 'parameters.against: expected "chain"'),
        (GIVEN, "parameters.against.parents", [], "expected from 1 to 5 nodes"),
        (GIVEN, "parameters.against.parents", [6] * 6, "expected from 1 to 5 nodes"),
        (GIVEN, "parameters.against.parents", [1, 1], "parents[1]: expected an integer from 2"),
        (
            GIVEN,
            "parameters.against.variables",
            [1, 1, 2],
            "edge 0 does not have variables on both",
        ),
        (
            GIVEN,
            "parameters.against.variables",
            [1, 0, 1],
            "edge 1 does not have variables on both",
        ),
        (GIVEN, "claim.rows", "0", 'claim.rows: expected "1"'),
        (GIVEN, "evidence.edge", 2, "evidence.edge: expected an integer from 0 to 1"),
        (GIVEN, "evidence.upper.edges", [EXACT_RANK], "expected a list of 2"),
        (GIVEN, "evidence.upper.edges.0.lower", ..., 'the field "lower" is missing'),
        (GIVEN, "evidence.upper.edges.1.lower", EXACT_RANK["lower"], 'unexpected field "lower"'),
        (GIVEN, "evidence.upper.edges.0", NARROWED, 'the field "upper" is missing'),
        (GIVEN, "evidence.upper.edges.1.upper", BY_CUT, "claim.width_at_most: expected 4"),
        (GIVEN, "evidence.upper", {"rule": "prefixes"}, 'expected "edges"'),
        (PREFIXES, "parameters.variables", [0, 2, 1], "read the variables in order"),
        (PREFIXES, "parameters.against", {"parents": [1], "variables": [0, 1, 1]}, "needs a chain"),
        (WITHIN, "evidence.upper.edges.0.width", 1, "edges: the singular values do not prove"),
        (WITHIN, "evidence.upper.edges.0.width", 3, "encloses fewer singular values"),
    ],
)
def test_rejected(sample, path, value, reason):
    found = verdict(changed(sample, path, value))
    assert found.startswith("rejected")
    assert reason in found


def test_the_tails_of_all_edges_add_up():
    """Each has 1/26 of the squared norm. Both edges have the rows 0."""
    twice, upper = {"parents": [1, 2], "variables": [0, 2, 2]}, every_edge(NARROWED, NARROWED)
    assert verdict(against(twice, 0, "0", 2, 2, upper, epsilon="3/10")).startswith("verified")
    assert "edges: the singular values do not" in verdict(
        against(twice, 0, "0", 2, 2, upper, epsilon="1/4")
    )
    once = every_edge(NARROWED, ALL_ROWS)
    assert verdict(against("chain", 0, "0", 2, 2, once, epsilon="1/4")).startswith("verified")


@pytest.mark.parametrize(
    ("sample", "limit", "value"),
    [
        (GIVEN, "MAX_RIVAL_VARIABLES", 2),
        (GIVEN, "MAX_EDGE_PLACES", 15),
        (PREFIXES, "MAX_PREFIX_BITS", 1),
    ],
)
def test_limits(monkeypatch, sample, limit, value):
    monkeypatch.setattr(limits, limit, value)
    assert verdict(sample).startswith("over-limit")


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("name", RIVAL_SAMPLES)
def test_earlier_versions_refuse_it(name, version):
    assert verdict(RIVAL_SAMPLES[name] | {"version": version}).startswith("rejected")


def test_an_edge_s_witness_is_refused_unread():
    """It could bound nothing from above, and each edge's may take megabytes."""
    entry = {"lower": {"rule": "evaluation", "matrices": "unread"}, "upper": {"rule": "evaluation"}}
    forged = changed(RIVAL_SAMPLES["tree-chain"], "evidence.upper", every_edge(entry))
    assert verdict(forged).endswith("a rule that rests on a lower bound needs given weights")


def test_the_lines_of_all_edges_share_a_limit(monkeypatch):
    """A few leaves without `kept` stand for many lines."""
    monkeypatch.setattr(limits, "MAX_EDGE_LINES", 4)
    assert verdict(WITHIN).startswith("verified")
    twice = {"parents": [1, 2], "variables": [0, 2, 2]}
    forged = against(twice, 0, "0", 2, 2, every_edge(NARROWED, NARROWED), epsilon="1/2")
    assert verdict(forged).endswith("limit of 4 kept lines for all edges")
