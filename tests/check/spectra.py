"""Certificates within an error, written by hand."""

import json

from cacsym import check
from cacsym.check.read.fields import Field
from cacsym.check.read.weights import read_weights


def integers(rows, denominator=1):
    return {"denominator": str(denominator), "rows": [" ".join(map(str, row)) for row in rows]}


def draft(kind, network, weights, parameters, claim, evidence):
    """All but the lemmas."""
    digest = read_weights(Field(weights)).digest
    return {
        "format": "cacsym-certificate",
        "version": 2,
        "kind": kind,
        "parameters": {"tensor_network": network, "weights_sha256": digest, **parameters},
        "claim": {"for": "given-weights", **claim},
        "evidence": {**evidence, "weights": weights},
    }


def completed(certificate):
    lemmas = check.complete(json.dumps(certificate)).lemmas
    return certificate | {"lemmas": [lemma.to_json() for lemma in lemmas]}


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


def width_within(epsilon, least):
    claim, evidence = {"width_at_least": str(least), "rows": "0"}, {"lower": BY_PURITY}
    return draft("approximate-capacity", NETWORK, WEIGHTS, {"epsilon": epsilon}, claim, evidence)


SPECTRUM_SAMPLES = {
    "approximate-rank": completed(rank_within("1/2", 2, 2)),
    "approximate-rank-purity-cut": completed(rank_within("1/3", 2, 2, BY_PURITY, BY_CUT)),
    "approximate-capacity": completed(width_within("1/3", 2)),
}
