"""Small certificates about a tree's edges, and distances in the other arithmetics."""

from tests.support.forgery import with_lemmas
from tests.support.spectra import DIAGONAL, NETWORK, WEIGHTS, draft, integers

FLOAT64, INTEGERS = {"numbers": "float64"}, {"numbers": "integers"}
BALLS, RESIDUES = {"numbers": "balls", "bits": 128}, {"numbers": "residues", "modulus": 10007}

#: A train of three sites. Its second bond has width 2, and rank 1.
TRAIN = {
    "sizes": [2, 2, 2, 2, 2],
    "variables": [0, 1, 2],
    "tensors": [[0, 3], [3, 1, 4], [4, 2]],
}
#: The squared singular values at the first bond are as 16 to 1.
TRAIN_WEIGHTS = [
    integers([[4, 0], [0, 1]], 3),
    integers([[4, 0], [0, 1], [-1, 0], [4, 0]]),
    integers([[1, 2], [1, 2]]),
]


def edges(arithmetic, bounds, epsilon=None, network=TRAIN, weights=TRAIN_WEIGHTS):
    """`bounds` has the rows and the two bounds of each edge. The lemmas are left out."""
    listed = [
        {"rows": rows, "width_at_least": str(least), "width_at_most": str(most)}
        for rows, least, most in bounds
    ]
    _, least, most = map(max, zip(*bounds, strict=True))
    claim = {"width_at_least": str(least), "width_at_most": str(most), "edges": listed}
    parameters = {"epsilon": epsilon} if epsilon else {}
    return draft("edges", network, weights, parameters, claim, {"arithmetic": arithmetic})


def generic(certificate):
    del certificate["parameters"]["weights_sha256"], certificate["evidence"]["weights"]
    certificate["claim"]["for"] = "almost-all-weights"
    return certificate


def distance_in(arithmetic, first, second, least, most, **evidence):
    """Each of the two is a network and its weights. The lemmas are left out."""
    other = draft("distance", *second, {}, {}, {})
    claim = {"distance_at_least": str(least), "distance_at_most": str(most)}
    evidence |= {"other": other["evidence"], "arithmetic": arithmetic}
    return draft("distance", *first, {"other": other["parameters"]}, claim, evidence)


def rank_at_edge(epsilon, least, most):
    claim = {"rank_at_least": str(least), "rank_at_most": str(most), "exact": least == most}
    evidence = {"lower": {"rule": "edge"}, "upper": {"rule": "edge"}, "arithmetic": FLOAT64}
    parameters = {"rows": "0", "epsilon": epsilon}
    return draft("approximate-rank", NETWORK, WEIGHTS, parameters, claim, evidence)


_NEAR = DIAGONAL[0], [integers([[6, 5]], 2)]
_SAME = {"sizes": [2, 2], "variables": [0, 1], "tensors": [[0, 1]]}, [integers([[6, 0], [0, 8]], 2)]
_DRAFTS = {
    "edges-residues": edges(RESIDUES, [("0", 2, 2), ("0,1", 1, 2)]),
    "edges-generic": generic(edges(RESIDUES, [("0", 2, 2), ("0,1", 2, 2)])),
    "edges-flint-integers": edges(INTEGERS, [("0", 2, 2), ("0,1", 1, 1)]),
    "edges-flint-floats": edges(FLOAT64, [("0", 2, 2), ("0,1", 1, 1)], "1/10"),
    "edges-flint-balls": edges(BALLS, [("0", 1, 1), ("0,1", 1, 1)], "1/4"),
    "approximate-rank-edge": rank_at_edge("1/2", 2, 2),
    "distance-floats": distance_in(FLOAT64, DIAGONAL, _NEAR, "1/4", "1/3", orders=[[[0, 1]]] * 3),
    "distance-equal": distance_in(INTEGERS, DIAGONAL, _SAME, 0, 0),
}
EDGE_SAMPLES = {name: with_lemmas(each) for name, each in _DRAFTS.items()}
