"""The definitions, taken literally: build the tensor entry by entry, and let FLINT find a rank."""

import random
from fractions import Fraction
from itertools import combinations, groupby, pairwise, product
from math import exp, inf, lcm, prod

import numpy as np
from flint import fmpz_mat, fmpz_poly

from tests.support import distributions, reference


def number(text):
    factors = (factor.partition("^") for factor in text.split("*"))
    return prod(Fraction(base) ** int(exponent or 1) for base, _, exponent in factors)


def _table(parameters):
    if "network" in parameters:
        return parameters["network"]
    *above, M = parameters["rs"]
    table, below, inputs = [{"input": M}], M, 1
    for layer, width in enumerate(reversed(above)):
        goal = int(parameters["inputs"]) if layer == len(above) - 1 else 2**layer
        while inputs < goal:
            table.append({"pool": [len(table) - 1] * 2})
            inputs *= 2
        table.append({"conv": [width, below], "of": len(table) - 1})
        below = width
    return table


def _in_t(array, common):
    """An exponential array's entries as polynomials in t = exp(1 / common), times one such."""
    [form] = array.keys() - {"denominator"}
    first, *weights = (int(x) * common // int(array["denominator"]) for x in array[form].split())
    states = product((0, 1), repeat=len(weights))
    exponents = [first + sum(w * h for w, h in zip(weights, hs, strict=True)) for hs in states]
    exponents = [0, first] if form == "coupling" else exponents
    t, shift = fmpz_poly([0, 1]), max(map(abs, exponents))
    rows = [[t**shift, t ** (shift + exponent)] for exponent in exponents]
    if form != "logistic":
        return [entry for row in rows for entry in row]
    totals = [sum(row) for row in rows]
    return [entry * (prod(totals) // sum(row)) for row in rows for entry in row]


def _entries(given, array):
    if "rows" in given[array]:
        return map(int, " ".join(given[array]["rows"]).split())
    return _in_t(given[array], lcm(*(int(each["denominator"]) for each in given)))


def rank_over_polynomials(rows):
    """Bareiss's elimination, whose divisions are exact."""
    rows, rank, last = [list(row) for row in rows], 0, 1
    while rows := [row for row in rows if any(x != 0 for x in row)]:
        top = rows.pop()
        j = next(j for j, x in enumerate(top) if x != 0)
        rows = [
            [(x * top[j] - y * r[j]) // last for x, y in zip(r, top, strict=True)] for r in rows
        ]
        rank, last = rank + 1, top[j]
    return rank


def _contracted(network, given):
    sizes, tensors, generator = network["sizes"], network["tensors"], random.Random(0)
    arrays = {}
    for array, indices in zip(network.get("arrays", range(len(tensors))), tensors, strict=True):
        places = list(product(*(range(sizes[index]) for index in indices)))
        values = _entries(given, array) if given else (generator.randrange(2**20) for _ in places)
        arrays.setdefault(array, dict(zip(places, values, strict=True)))
    factors = list(zip(network.get("arrays", range(len(tensors))), tensors, strict=True))
    entries = dict.fromkeys(product(*(range(sizes[i]) for i in network["variables"])), 0)
    for at in product(*map(range, sizes)):
        term = prod(arrays[array][tuple(at[i] for i in indices)] for array, indices in factors)
        entries[tuple(at[i] for i in network["variables"])] += term
    return entries


def tensor(certificate):
    """Output y by the indices of the inputs: at the given weights, or else at random ones."""
    parameters, given = certificate["parameters"], certificate["evidence"].get("weights")
    if "tensor_network" in parameters:
        return _contracted(parameters["tensor_network"], given)
    table, generator, layers = _table(parameters), random.Random(0), {}
    numbered = iter(given or ())

    def matrix(rows, columns):
        if given:
            return [[int(x) for x in row.split()] for row in next(numbered)["rows"]]
        return [[generator.randrange(2**20) for _ in range(columns)] for _ in range(rows)]

    def outputs(i):
        node = table[i]
        if "input" in node:
            size = range(node["input"])
            return {(s,): [int(c == s) for c in size] for s in size}
        if "pool" in node:
            both = product(*(outputs(child).items() for child in node["pool"]))
            return {s + t: [a * b for a, b in zip(u, v, strict=True)] for (s, u), (t, v) in both}
        if i not in layers or not parameters["shared_weights"]:
            layers[i] = matrix(*node["conv"])
        rows = layers[i]
        return {
            s: [sum(a * b for a, b in zip(row, vector, strict=True)) for row in rows]
            for s, vector in outputs(node["of"]).items()
        }

    return {s: vector[parameters["y"]] for s, vector in outputs(len(table) - 1).items()}


def is_row(partition, variable, inputs):
    if partition == "first-half":
        return variable < inputs // 2
    if partition == "even":
        return variable % 2 == 0
    if partition.startswith("blocks:"):
        return variable // int(partition[7:]) % 2 == 0
    return str(variable) in partition.split(",")


def _rank(entries, modes, epsilon=None):
    """With an epsilon, the least rank within it, by NumPy's singular values."""
    rows = {}
    for index, entry in entries.items():
        rows.setdefault(tuple(index[mode] for mode in modes), []).append(entry)
    if epsilon is not None:
        squares = np.linalg.svd(np.array(list(rows.values()), float), compute_uv=False) ** 2
        return int((np.cumsum(squares[::-1]) > float(Fraction(epsilon) ** 2) * squares.sum()).sum())
    if any(isinstance(entry, fmpz_poly) for entry in entries.values()):
        return rank_over_polynomials(rows.values())
    return fmpz_mat(list(rows.values())).rank()


def true_rank(certificate):
    parameters, entries = certificate["parameters"], tensor(certificate)
    partition = parameters.get("rows") or certificate["claim"]["rows"]
    variables = parameters.get("variables", range(len(next(iter(entries)))))
    modes = [i for i, v in enumerate(variables) if is_row(partition, v, len(variables))]
    return _rank(entries, modes, parameters.get("epsilon"))


def largest_rank(certificate):
    """No shallow network that is narrower computes the tensor."""
    entries = tensor(certificate)
    modes = range(len(next(iter(entries))))
    return max(_rank(entries, rows) for size in modes for rows in combinations(modes, size))


def rival_edges(against, inputs):
    """The rows of each edge: the variables whose way to the root passes it."""
    if against == "chain":
        return [list(range(edge + 1)) for edge in range(inputs - 1)]
    edges = [[] for _ in against["parents"]]
    for variable, node in enumerate(against["variables"]):
        while node < len(edges):
            edges[node].append(variable)
            node = against["parents"][node]
    return edges


def edge_ranks(certificate, epsilon=None):
    """The rank at each edge of the rival, or the least within an error."""
    parameters, entries = certificate["parameters"], tensor(certificate)
    variables = parameters.get("variables", range(len(next(iter(entries)))))
    return [
        _rank(entries, [i for i, v in enumerate(variables) if v in rows], epsilon)
        for rows in rival_edges(parameters["against"], len(variables))
    ]


def _tree_holds(certificate):
    claim, ranks = (
        certificate["claim"],
        edge_ranks(certificate, certificate["parameters"].get("epsilon")),
    )
    most = number(claim["width_at_most"]) if "width_at_most" in claim else max(ranks)
    return (
        number(claim["width_at_least"]) <= ranks[certificate["evidence"]["edge"]]
        and max(ranks) <= most
    )


def _true_values(network, weights):
    arrays = network.get("arrays", range(len(network["tensors"])))
    scale = prod(int(weights[array]["denominator"]) for array in arrays)
    return [Fraction(entry, scale) for entry in _contracted(network, weights).values()]


def _squared_distance(certificate, network, weights):
    """From the certificate's tensor network to this one, relative to the first."""
    own = certificate["parameters"]["tensor_network"], certificate["evidence"]["weights"]
    pairs = list(zip(_true_values(*own), _true_values(network, weights), strict=True))
    return sum((a - b) ** 2 for a, b in pairs) / sum(a * a for a, _ in pairs)


def _distance_holds(certificate):
    parameters, claim, evidence = (certificate[key] for key in ("parameters", "claim", "evidence"))
    other = parameters["other"]["tensor_network"], evidence["other"]["weights"]
    least, most = (number(claim[f"distance_at_{end}"]) for end in ("least", "most"))
    return least**2 <= _squared_distance(certificate, *other) <= most**2


def _distribution(parameters, evidence):
    """None if a weight is negative, or the sum is 0."""
    entries = _contracted(parameters["tensor_network"], evidence["weights"])
    is_signed = any("-" in row for matrix in evidence["weights"] for row in matrix["rows"])
    return None if is_signed or not any(entries.values()) else distributions.normalized(entries)


def _mixture_holds(parameters, claim, evidence):
    if (joint := _distribution(parameters, evidence)) is None:
        return False
    partition, inputs = parameters.get("rows") or claim["rows"], len(next(iter(joint)))
    rows = [v for v in range(inputs) if is_row(partition, v, inputs)]
    nats = distributions.information(joint, rows) + 1e-12
    least = number(claim.get("rank_at_least") or claim["width_at_least"])
    is_needed = least - 1 < exp(nats - Fraction(parameters["nats"]))
    return is_needed and Fraction(claim["information_at_least"]) <= nats


def _divergence_holds(parameters, claim, evidence):
    joints = [
        _distribution(parameters, evidence),
        _distribution(parameters["other"], evidence["other"]),
    ]
    if None in joints:
        return False
    value = distributions.divergence(*joints, parameters["norm"])
    least = inf if claim.get("infinite") else number(claim["distance_at_least"])
    most = number(claim["distance_at_most"]) if "distance_at_most" in claim else inf
    return least - 1e-12 <= value <= most + 1e-12


def _shallow_is_close(certificate):
    weights, epsilon = certificate["evidence"]["shallow"], certificate["parameters"]["epsilon"]
    sizes = [len(matrix["rows"][0].split()) for matrix in weights]
    variables = range(1, len(sizes))
    shallow = {
        "sizes": sizes,
        "variables": variables,
        "tensors": [[0], *([0, v] for v in variables)],
    }
    is_close = _squared_distance(certificate, shallow, weights) <= Fraction(epsilon) ** 2
    return is_close and sizes[0] <= number(certificate["claim"]["width_at_most"])


def _values(network, point):
    values = point
    for layer in network["layers"]:
        rows = zip(layer["weights"], layer["biases"], strict=True)
        values = [
            sum(Fraction(w) * x for w, x in zip(row, values, strict=True)) + Fraction(bias)
            for row, bias in rows
        ]
        values = [max(z, 0) for z in values] if layer["activation"] == "relu" else values
    return values


def _pieces_hold(parameters, claim):
    """On a grid that has every kink. No more can be forced, and none if a constant is close."""
    [start], [end] = (map(Fraction, parameters.get(k, [d])) for k, d in (("from", 0), ("to", 1)))
    grid = [start + (end - start) * i / 840 for i in range(841)]
    graph = [_values(parameters["network"], [x])[parameters["y"]] for x in grid]
    turns = [b - a for a, b in pairwise(v - u for u, v in pairwise(graph))]
    kinks = sum(1 for sign, _ in groupby(turn != 0 for turn in turns) if sign)
    width = number(claim["width_at_least"])
    if "epsilon" in parameters:
        flat = max(graph) - min(graph) <= 2 * Fraction(parameters["epsilon"])
        return width <= (0 if flat else kinks) and kinks == number(claim["pieces"]) - 1
    return width == kinks == number(claim["pieces"]) - 1


def _error_holds(parameters, claim, evidence):
    network, norm = parameters.get("network") or evidence["network"], parameters.get("norm")
    [(low, high)] = (map(Fraction, side) for side in parameters.get("box", [[0, 1]]))

    def error(x):
        value = _values(network, [x])[parameters.get("y", 0)]
        return reference.value(parameters["expression"], [x]) - reference.real(Fraction(value))

    grid, tiny = [low + (high - low) * i / 120 for i in range(121)], Fraction(1, 10**30)
    errors = [abs(error(x)) for x in grid]
    if norm == "C1":
        errors += [abs(error(x + tiny) - error(x - tiny)) / reference.real(2 * tiny) for x in grid]
    p = {"L1": 1, "L2": 2}.get(norm)
    size = (sum(e**p for e in errors) / len(errors)) ** (1 / p) if p else max(errors)
    least, most = (
        reference.real(number(claim.get(f"error_at_{k}", "0"))) for k in ("least", "most")
    )
    return least - 1e-20 <= size <= most + 1e-20


def _edges_hold(certificate):
    """Each edge's least rank lies between its bounds, and the top has the largest of each."""
    claim, ranks = certificate["claim"], []
    for edge in claim["edges"]:
        about = {**certificate["parameters"], "rows": edge["rows"]}
        ranks.append(true_rank({**certificate, "parameters": about}))
    return all(
        number(bounds["width_at_least"]) <= rank <= number(bounds["width_at_most"])
        for bounds, rank in zip([claim, *claim["edges"]], [max(ranks), *ranks], strict=True)
    )


def _generic_cube_holds(certificate):
    """Almost all arrays that hold a 3 x 3 x 3 one need 5 terms. Others go by their ranks."""
    network, claim = certificate["parameters"]["tensor_network"], certificate["claim"]
    shape = [network["sizes"][index] for index in network["variables"]]
    is_cube = min(shape) >= 3 and sorted(set(network["tensors"][0])) == sorted(network["variables"])
    if not is_cube or "weights" in certificate["evidence"]:
        return number(claim["width_at_least"]) <= largest_rank(certificate)
    return number(claim["width_at_least"]) <= 5 <= number(claim["width_at_most"])


def is_true(certificate):
    """Whether the claim holds. Networks with activations must be ReLU ones, and are sampled."""
    kind, parameters, claim = (certificate[key] for key in ("kind", "parameters", "claim"))
    if kind == "pieces":
        return _pieces_hold(parameters, claim)
    if kind == "approximation":
        return _error_holds(parameters, claim, certificate["evidence"])
    if kind.startswith("mixture-"):
        return _mixture_holds(parameters, claim, certificate["evidence"])
    if kind == "divergence":
        return _divergence_holds(parameters, claim, certificate["evidence"])
    if kind.endswith("tree-capacity"):
        return _tree_holds(certificate)
    if kind == "edges":
        return _edges_hold(certificate)
    if kind == "distance":
        return _distance_holds(certificate)
    if "stronger" in certificate["evidence"]:
        return _generic_cube_holds(certificate)
    rank = true_rank(certificate)
    if "shallow" in certificate["evidence"]:
        return number(claim["width_at_least"]) <= rank and _shallow_is_close(certificate)
    if kind in ("rank", "approximate-rank"):
        return number(claim["rank_at_least"]) <= rank <= number(claim["rank_at_most"])
    if kind == "precision":
        return number(claim["width_at_least"]) <= (1 - Fraction(parameters["loss"])) * rank
    return number(claim["width_at_least"]) <= rank and (
        "width_at_most" not in claim or largest_rank(certificate) <= number(claim["width_at_most"])
    )
