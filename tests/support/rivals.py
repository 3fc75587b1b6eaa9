"""Certificates against another tree, written from docs/rules.md without the prover."""

from tests.support.builder import column, conv, pair, pool, rank, row
from tests.support.edges import FLOAT64
from tests.support.forgery import envelope, with_lemmas
from tests.support.spectra import BY_CUT, BY_SPECTRUM, NETWORK, SPECTRUM, WEIGHTS, draft
from tests.support.tensor_builder import LOSSLESS, contraction

#: Edge 0 has the rows 1, and edge 1 has the rows 0,1.
TREE = {"parents": [1, 2], "variables": [1, 0, 2]}
#: For `NETWORK`, it cuts the index of variable 2 alone.
ALL_ROWS = {"upper": {"rule": "cut", "row_tensors": [0, 1]}}


def every_edge(*edges):
    return {"rule": "edges", "edges": list(edges)}


def bounds(least, most, rows):
    upper = {} if most is None else {"width_at_most": str(most), "exact": least == most}
    return {"width_at_least": str(least), **upper, "rows": rows}


def against_chain(ranked, most, upper):
    """From a certificate of the rank for the rows 0."""
    parameters = {k: v for k, v in ranked["parameters"].items() if k != "rows"}
    claim = {
        "for": ranked["claim"]["for"],
        **bounds(int(ranked["claim"]["rank_at_least"]), most, "0"),
    }
    evidence = ranked["evidence"] | {"edge": 0, "upper": upper}
    return envelope("tree-capacity", parameters | {"against": "chain"}, claim, evidence)


def against(rival, edge, rows, least, most, upper, lower=None, **more):
    """About `NETWORK`. With an epsilon, the edge must be that of the rows 0."""
    usual = {"lower": BY_SPECTRUM, "spectrum": SPECTRUM} if more else {"lower": contraction()}
    evidence = {"edge": edge, **(lower or usual), **({"upper": upper} if upper else {})}
    parameters, claim = {"against": rival, **more}, bounds(least, most, rows)
    kind = "approximate-tree-capacity" if more else "tree-capacity"
    return with_lemmas(draft(kind, NETWORK, WEIGHTS, parameters, claim, evidence))


EXACT_RANK = {"lower": contraction(), "upper": LOSSLESS}
NARROWED = {"width": 2, "spectrum": SPECTRUM}
_AT_AN_EDGE = {"lower": {"rule": "edge"}, "arithmetic": FLOAT64}
_IDENTITY = rank(pair([[1, 1]]), 2, 2)
_THREE = rank(
    conv([[1, 1]], pool(row(2), conv([[1, 0], [0, 1]], pool(column(2), column(2)), cut="column"))),
    2,
    2,
    partition="0",
)

RIVAL_SAMPLES = {
    "tree-chain": against_chain(
        _IDENTITY, 2, every_edge({"upper": _IDENTITY["evidence"]["upper"]})
    ),
    "tree-prefixes": against_chain(_THREE, 2, {"rule": "prefixes"}),
    "tree-given": against(TREE, 0, "1", 2, 2, every_edge(EXACT_RANK, ALL_ROWS)),
    "approximate-tree": against(
        "chain", 0, "0", 2, 2, every_edge(NARROWED, ALL_ROWS), epsilon="1/2"
    ),
    "approximate-tree-edge": against("chain", 0, "0", 2, None, None, _AT_AN_EDGE, epsilon="1/2"),
    "approximate-tree-cuts": against(
        "chain", 0, "0", 2, 2, every_edge({"upper": BY_CUT}, ALL_ROWS), epsilon="1/2"
    ),
}
