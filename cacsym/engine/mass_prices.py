"""What the checker will spend on a distribution, in its own units of work.

A price that is wrong costs time or a weaker bound, never a false one.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import inf

from cacsym.check import limits, prices
from cacsym.engine.masses import Mass
from cacsym.engine.plan import ContractionPlan
from cacsym.network.tensor_network import TensorNetwork

#: Decoding a weight, and making its ball.
_LOADING = 8


def distribution_allowance(*networks: TensorNetwork) -> int:
    return prices.distribution_allowance(sum(network.stored_weights for network in networks))


def elementary_price(count: int) -> int:
    """The price of this many logarithms, roots or powers."""
    return prices.elementary(count)


def contraction_price(plan: ContractionPlan, weights: Sequence[Mass]) -> float:
    """The price of a plan whose first operands are these weights; inf if it would not fit."""
    nonzeros = {number: each.array.nnz for number, each in enumerate(weights) if each.is_sparse}
    price = _LOADING * sum(each.array.size for each in weights)
    largest = max(plan.largest, 0 if plan.steps else plan.entries(plan.inputs[0]))
    for step in plan.steps:
        count, rows, inner, columns = map(plan.entries, step[3:])
        left, right = (plan.entries(plan.indices(number)) for number in step[:2])
        is_plain = not step.batch and len(step.summed) == 1
        if is_plain and step.left in nonzeros:
            price += prices.sparse_product(nonzeros[step.left], rows + inner, columns) + right
            largest = max(largest, right)
        elif is_plain and step.right in nonzeros:
            price += prices.sparse_product(nonzeros[step.right], columns + inner, rows) + left
            largest = max(largest, left)
        else:
            price += prices.ball_contraction(count, rows, inner, columns, prices.DISTRIBUTION_BITS)
            price += prices.copying(left + right)
            largest = max(largest, left, right)
    return price if largest <= limits.MAX_BALLS else inf
