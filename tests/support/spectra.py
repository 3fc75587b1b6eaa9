"""Certificates within an error, and of distances, written without the prover."""

from cacsym.check.core.fields import Field
from cacsym.check.network.weights import read_weights
from tests.support.forgery import with_lemmas


def integers(rows, denominator=1):
    return {"denominator": str(denominator), "rows": [" ".join(map(str, row)) for row in rows]}


def draft(kind, network, weights, parameters, claim, evidence):
    """All but the lemmas."""
    digest = read_weights(Field(weights)).digest
    return {
        "format": "cacsym-certificate",
        "version": 3,
        "kind": kind,
        "parameters": {"tensor_network": network, "weights_sha256": digest, **parameters},
        "claim": {"for": "given-weights", **claim},
        "evidence": {**evidence, "weights": weights},
    }


#: Its matricization has the rows (4 0 0 0) and (0 0 3 1), whose squared norms are 16 and 10.
NETWORK = {"sizes": [2, 2, 2, 2], "variables": [0, 1, 2], "tensors": [[0, 3], [3, 1, 2]]}
WEIGHTS = [integers([[1, 0], [0, 1]]), integers([[4, 0], [0, 0], [0, 0], [3, 1]])]
#: It keeps the columns 0 and 2, and so loses 1/26 of the squared norm.
SPECTRUM = {
    "rows": {"leaves": [{"indices": [0], "tensors": [0], "frame": integers([[2, 0], [1, 1]])}]},
    "columns": {
        "leaves": [{"indices": [1], "tensors": []}, {"indices": [2], "tensors": []}],
        "kept": [[], [[0, 1]]],
    },
    "order": [[0, 1], [4, 2], [5, 3]],
    "basis": integers([[1, 0], [0, 1]]),
}
BY_SPECTRUM, BY_PURITY = {"rule": "spectrum"}, {"rule": "purity"}
BY_CUT = {"rule": "cut", "row_tensors": [0]}


def rank_within(epsilon, least, most, lower=BY_SPECTRUM, upper=BY_SPECTRUM):
    claim = {"rank_at_least": str(least), "rank_at_most": str(most), "exact": least == most}
    evidence = {"lower": lower, "upper": upper}
    evidence |= {"spectrum": SPECTRUM} if BY_SPECTRUM in (lower, upper) else {}
    parameters = {"rows": "0", "epsilon": epsilon}
    return draft("approximate-rank", NETWORK, WEIGHTS, parameters, claim, evidence)


def width_within(epsilon, least, shallow=None):
    """`shallow` has a top row, then a matrix for each variable."""
    claim, evidence = {"width_at_least": str(least), "rows": "0"}, {"lower": BY_PURITY}
    if shallow:
        claim["width_at_most"] = str(len(shallow[0][0]))
        evidence["shallow"] = [*map(integers, shallow)]
    return draft("approximate-capacity", NETWORK, WEIGHTS, {"epsilon": epsilon}, claim, evidence)


def distance(first, second, least, most):
    """Each of the two is a network and its weights."""
    other = draft("distance", *second, {}, {}, {})
    claim = {"distance_at_least": str(least), "distance_at_most": str(most)}
    parameters, evidence = ({"other": other[key]} for key in ("parameters", "evidence"))
    return with_lemmas(draft("distance", *first, parameters, claim, evidence))


#: Both variables read one index, so this is the matrix (3 0; 0 4), of norm 5.
DIAGONAL = {"sizes": [2], "variables": [0, 0], "tensors": [[0]]}, [integers([[3, 4]])]
#: It is the network but for the entry 1, and so is off by 1/26 of the squared norm.
SHALLOW = [[[1, 3, 3]], *[[[1, 0], [0, 1], [1, 0]]] * 2, [[1, 0]] * 3]

SPECTRUM_SAMPLES = {
    "approximate-rank": with_lemmas(rank_within("1/2", 2, 2)),
    "approximate-rank-purity-cut": with_lemmas(rank_within("1/3", 2, 2, BY_PURITY, BY_CUT)),
    "approximate-capacity": with_lemmas(width_within("1/3", 2, SHALLOW)),
    "distance": distance(DIAGONAL, (DIAGONAL[0], [integers([[6, 5]], 2)]), "1/4", "1/3"),
}
