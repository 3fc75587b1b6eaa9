"""Leaves: convolutions in a row above one input. They act as one, whose matrix is their product."""

from collections.abc import Callable, Sequence

from cacsym.check import limits, prices
from cacsym.engine import ledger as costs
from cacsym.engine.steps import Step, given
from cacsym.meter import Meter, TooCostly
from cacsym.network import Conv, Network
from cacsym.network.matrices import RationalMatrix


def convolutions(step: Step, stop: Callable[[Step], bool] = lambda _: False) -> list[Step]:
    """From a leaf down to its input, or to a lower step that stops them. Empty for other steps."""
    chain: list[Step] = []
    while isinstance(step.node, Conv) and step.node.inputs == 1 and not (chain and stop(step)):
        chain.append(step)
        step = step.of[0]
    return chain


def product(chain: Sequence[Step], network: Network, meter: Meter) -> RationalMatrix:
    """Of the numerators of these convolutions, at the price that the checker pays for it."""
    total, *lower = (given(step, network) for step in chain)
    for matrix in lower:
        (rows, inner), columns = total.shape, matrix.shape.columns
        first, second = (prices.words(each.largest.bit_length()) for each in (total, matrix))
        if rows * columns * (first + second) > limits.MAX_ENTRIES:
            raise TooCostly(meter.refusal)
        meter.pay(costs.of_listing(matrix))
        meter.pay(prices.matrix_product(rows, inner, columns, first * second))
        left, right = (each.to_flint() for each in (total, matrix))
        total = RationalMatrix(tuple(tuple(map(int, row)) for row in (left * right).tolist()))
    return total
