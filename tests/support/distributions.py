"""Certificates about distributions, written without the prover, and the literal definitions."""

import base64
import math
from collections import Counter
from fractions import Fraction

from tests.support.forgery import with_lemmas
from tests.support.spectra import draft, integers


def log(number):
    return math.log(number.numerator) - math.log(number.denominator)


def normalized(entries):
    """From each state to its exact probability."""
    total = sum(entries.values())
    return {state: Fraction(entry) / total for state, entry in entries.items()}


def information(joint, rows):
    def entropy(variables):
        marginal = Counter()
        for state, p in joint.items():
            marginal[tuple(state[v] for v in variables)] += p
        return -math.fsum(float(p) * log(p) for p in marginal.values() if p)

    variables = range(len(next(iter(joint))))
    return entropy(rows) + entropy([v for v in variables if v not in rows]) - entropy(variables)


def divergence(first, second, norm):
    pairs = [(p, second[state]) for state, p in first.items()]
    if norm == "tv":
        return float(sum(abs(p - q) for p, q in pairs) / 2)
    return math.fsum(float(p) * log(p / q) if q else math.inf for p, q in pairs if p)


def in_turn(count):
    """The order that multiplies the tensors as they come."""
    return [[count + step - 1 if step else 0, step + 1] for step in range(count - 1)]


def table(variables, bins, logarithms, unit="1/8"):
    data = base64.b64encode(bytes(x % 256 for x in logarithms)).decode()
    return {"variables": variables, "bins": bins, "unit": unit, "logarithms": data}


def by_tables(network, tables):
    tensors, more = len(network["tensors"]), sum(len(t["variables"]) + 1 for t in tables)
    return {
        "rule": "tables",
        "tables": tables,
        "sum_order": in_turn(tensors + len(network["variables"])),
        "joint_order": in_turn(tensors + more),
        "product_order": in_turn(2 * tensors + more),
    }


def mixture(network, weights, lower, nats, least, loss="0", rows="0", kind="rank"):
    parameters, claim = {"nats": loss}, {"information_at_least": nats}
    (parameters if kind == "rank" else claim)["rows"] = rows
    claim["rank_at_least" if kind == "rank" else "width_at_least"] = least
    parts = network, weights, parameters, claim, {"lower": lower}
    return with_lemmas(draft(f"mixture-{kind}", *parts))


def compared(first, second, norm, lower, least, upper=None, most=None):
    """Each of the two is a network and its weights. `least` is None for infinity."""
    other = draft("divergence", *second, {}, {}, {})
    claim = {"infinite": True} if least is None else {"distance_at_least": least}
    evidence = {"lower": lower, "other": other["evidence"]}
    if upper:
        claim["distance_at_most"], evidence["upper"] = most, upper
    parameters = {"other": other["parameters"], "norm": norm}
    return with_lemmas(draft("divergence", *first, parameters, claim, evidence))


#: The joint distribution is (4 1; 1 4; 0 2) / 12, with 0.262 nats of information.
CHAIN = {"sizes": [3, 2, 2], "variables": [0, 1], "tensors": [[0, 2], [2, 1]]}
_UNIT = integers([[1, 0], [0, 1]])
FIRST = CHAIN, [integers([[4, 1], [1, 4], [0, 2]]), _UNIT]
#: It is 1/4 from the first in total variation, and 0.231 nats in KL.
SECOND = CHAIN, [integers([[2, 1], [1, 3], [3, 2]]), _UNIT]
MARGINAL = {"rule": "marginal", "variables": [0, 1], "order": in_turn(2)}
TABLES = by_tables(CHAIN, [table([0, 1], [[0, 1, 1], [0, 1]], [5, -9, -9, 3])])
_SUMS = {"order": in_turn(4), "other_order": in_turn(4)}
EVENT = {"rule": "event", "states": [[2], [0]], **_SUMS}
TILT = {"rule": "tilt", "logarithms": [[2**31, 0, -(2**32)], [0, 2**30]], **_SUMS}
ENUMERATION = {"rule": "enumeration", "order": in_turn(2), "other_order": in_turn(2)}
WEIGHTS = {"rule": "weights", "order": in_turn(4)}

DISTRIBUTION_SAMPLES = {
    "mixture-capacity": mixture(*FIRST, MARGINAL, "13/50", "2", "1/10", kind="capacity"),
    "mixture-rank": mixture(*FIRST, TABLES, "1/5", "2"),
    "divergence-enumeration": compared(
        FIRST, SECOND, "tv", ENUMERATION, "6/25", {"rule": "enumeration"}, "13/50"
    ),
    "divergence-event": compared(FIRST, SECOND, "tv", EVENT, "6/25", WEIGHTS, "1/3"),
    "divergence-tilt": compared(FIRST, SECOND, "kl", TILT, "1/10", WEIGHTS, "1/3"),
    "divergence-infinite": compared(SECOND, FIRST, "kl", EVENT, None),
}
