"""Certificates about tensor networks, written from docs/rules.md without the prover."""

from tests.support.builder import digest
from tests.support.forgery import envelope

#: Two matrices in a row: variable 0, a summed index of size 2, variable 1.
CHAIN = {"sizes": [3, 3, 2], "variables": [0, 1], "tensors": [[0, 2], [2, 1]]}
SHARED = {"sizes": [3, 3, 3], "variables": [0, 1], "tensors": [[0, 2], [2, 1]], "arrays": [0, 0]}
STAR = {"sizes": [2, 3, 2, 2], "variables": [0, 1, 2], "tensors": [[0, 3], [1, 3], [2, 3], [0]]}
FLOW = {
    "rule": "flow",
    "paths": [{"dimension": 2, "first": 0, "steps": [[0, 2], [1, 1]], "last": 1}],
}
CUT = {"rule": "cut", "row_tensors": [0]}
LOSSLESS = {"rule": "contraction"}
NET_INPUTS = {"rule": "net-inputs"}


def contraction(order=((0, 1),), **fields):
    return {"rule": "contraction", "order": order, **fields}


def _in_decimal(array):
    return {"denominator": "1", "rows": [" ".join(map(str, row)) for row in array]}


def parts(network, lower, upper, weights=None):
    """The parameters and the evidence. `weights` has each array as rows, or as a file has it."""
    parameters, evidence = {"tensor_network": network}, {"lower": lower, "upper": upper}
    if weights:
        evidence["weights"] = [a if isinstance(a, dict) else _in_decimal(a) for a in weights]
        parameters["weights_sha256"] = digest(evidence["weights"])
    return parameters, evidence


def _claim(name, least, most, weights):
    scope = "given-weights" if weights else "almost-all-weights"
    bounds = {f"{name}_at_least": str(least), f"{name}_at_most": str(most)}
    return {"for": scope, **bounds, "exact": least == most}


def rank(network, lower, upper, least, most, weights=None, rows="0"):
    parameters, evidence = parts(network, lower, upper, weights)
    claim = _claim("rank", least, most, weights)
    return envelope("rank", parameters | {"rows": rows}, claim, evidence)


def capacity(network, lower, indices, least, most, weights=None, rows="0"):
    upper = NET_INPUTS if indices is None else {"rule": "terms", "indices": indices}
    parameters, evidence = parts(network, lower, upper, weights)
    claim = _claim("width", least, most, weights) | {"rows": rows}
    return envelope("capacity", parameters | {"against_depth": 1}, claim, evidence)


_PART = contraction([[0, 1], [2, 4], [3, 5], [6, 7]], seed=7, fixed=[[2, 1]], probes=[[1, 2]])
_DEFICIENT = [[[1, 2], [2, 4], [3, 6]], [[1, 0, 2], [0, 1, 5]]]
_BINARY = CHAIN | {"sizes": [2, 2, 2]}
_NOT_NEGATIVE = [[[1, 0], [1, 2]], [[3, 1], [0, 1]]]


def blocks(*parts, **fields):
    return {"rule": "blocks", "modulus": 101, **fields, "parts": list(parts)}


#: A 5 x 2 x 2 array whose last index leads on to variable 2, and a vector on variable 3.
FORK = {"sizes": [5, 2, 2, 2, 2], "variables": [0, 1, 2, 3], "tensors": [[0, 1, 4], [4, 2], [3]]}
FORK_WEIGHTS = [
    [[1, 0], [0, 0], [0, 1], [0, 0], [0, 0], [1, 0], [0, 0], [0, 1], [5, 1], [4, 7]],
    [[1, 2], [3, 4]],
    [[1, 5]],
]
FORK_BLOCKS = blocks(
    {"of": [0, 3, 4], "order": [[0, 1], [2, 3]], "rows": 4, "seed": 4, "close": "row", "factor": 2},
    {"of": [1, 5], "order": [[0, 1]], "columns": 1, "seed": 5},
    {"of": [7, 8, 2, 6], "order": [[0, 1], [2, 3], [4, 5]]},
    fixed=[[3, 1]],
)
_BY_CASES = blocks({"of": [0, 1, 2, 3], "split": 2, "orders": [[[0, 1], [2, 3], [4, 5]]] * 2})

#: Two visible units over the hidden ones 2 and 3. One has couplings, and the other a table.
MACHINE = {"sizes": [2] * 4, "variables": [0, 1], "tensors": [[0, 2], [3, 0], [2, 3, 1], [3]]}
EXPONENTIALS = [
    {"denominator": "2", "coupling": "1"},
    {"denominator": "2", "coupling": "-1"},
    {"denominator": "1", "logistic": "-1 1 -1"},
    {"denominator": "3", "bias": "2"},
]
AT_A_RESIDUE = contraction([[0, 1], [2, 3], [4, 5]], modulus=1019)

CUBE = {"sizes": [3, 3, 3], "variables": [0, 1, 2], "tensors": [[0, 1, 2]]}
KOSZUL = {"rule": "koszul", "modulus": 101, "seed": 0, "groups": [0, 1, 2], "shape": [3, 3, 3]}
DIMENSION = {"rule": "dimension", "modulus": 101, "seed": 0, "sizes": [2, 2, 2], "samples": 8}
#: The sum of (1, 2) x (1, 0) / 2 and (0, 1) x (1, 3), as a product of two matrices and as factors.
_PAIR = [[[1, 0], [2, 2]], {"denominator": "2", "rows": ["1 0", "1 3"]}]
FACTORS = [{"denominator": "2", "rows": ["1 2"]}, [[1, 2], [0, 1]], [[1, 0], [1, 3]]]


def in_turn(tensors):
    """The order that multiplies the tensors in one after the other."""
    return [[tensors + k - 1 if k else 0, k + 1] for k in range(tensors - 1)]


def stronger(network, rule, least, most, weights=None):
    """For three variables, with no evidence for the matricization."""
    terms = {"rule": "terms", "indices": [0, 1]}
    parameters, evidence = parts(network, {"rule": "none"}, terms, weights)
    evidence |= {"rows": "0", "stronger": rule | {"order": in_turn(len(network["tensors"]) + 3)}}
    claim = _claim("width", least, most, weights)
    return envelope("capacity", parameters | {"against_depth": 1}, claim, evidence)


def from_above(network, lower, upper, least, most, weights, **more):
    parameters, evidence = parts(network, lower, upper, weights)
    claim = _claim("width", least, most, weights) | {"rows": "0"}
    return envelope("capacity", parameters | {"against_depth": 1, **more}, claim, evidence)


def decomposition(factors, tensors):
    factors = [each if isinstance(each, dict) else _in_decimal(each) for each in factors]
    counts = [2 * tensors, tensors + len(factors), 2 * len(factors)] if factors else [2 * tensors]
    return {"rule": "decomposition", "factors": factors, "orders": list(map(in_turn, counts))}


_OWN = decomposition(FACTORS, 2)

TENSOR_SAMPLES = {
    "tensors-koszul": stronger(CUBE, KOSZUL, 5, 9),
    "tensors-dimension": stronger(CUBE, DIMENSION, 2, 9),
    "tensors-decomposition": from_above(
        _BINARY, contraction(), _OWN, 2, 2, _PAIR, decomposition_sha256=digest(_OWN["factors"])
    ),
    "tensors-matrix": from_above(
        CHAIN, contraction(), {"rule": "matrix", "rank": LOSSLESS}, 1, 1, _DEFICIENT
    ),
    "tensors-exponentials": capacity(MACHINE, AT_A_RESIDUE, None, 2, 3, EXPONENTIALS),
    "tensors-net-inputs": rank(
        MACHINE, AT_A_RESIDUE, NET_INPUTS | {"side": "column"}, 2, 3, EXPONENTIALS
    ),
    "tensors-blocks": rank(FORK, FORK_BLOCKS, CUT | {"row_tensors": []}, 2, 5, FORK_WEIGHTS),
    "tensors-blocks-split": rank(_BINARY, _BY_CASES, CUT, 2, 2, _NOT_NEGATIVE),
    "tensors-flow": rank(CHAIN, FLOW, CUT, 2, 2),
    "tensors-shared": rank(SHARED, contraction(seed=1, modulus=101, sizes=[2, 2, 2]), CUT, 2, 3),
    "tensors-part": capacity(STAR, _PART, [3], 2, 2),
    "tensors-lossless": rank(CHAIN, contraction(), LOSSLESS, 1, 1, _DEFICIENT),
    "tensors-none": rank(CHAIN, {"rule": "none"}, CUT, 0, 2),
    "tensors-boltzmann": capacity(_BINARY, FLOW, [2], 2, 2),
    "tensors-mixture": capacity(_BINARY, contraction(), [2], 2, 2, _NOT_NEGATIVE),
}
