"""Leaves: convolutions in a row above one input. They act as one, whose matrix is their product."""

from collections.abc import Callable, Sequence

from cacsym.engine import step_prices
from cacsym.engine.steps import Step, given
from cacsym.meter import Meter
from cacsym.network import Conv, Network
from cacsym.network.matrices import RationalMatrix


def convolutions(step: Step, stop: Callable[[Step], bool] = lambda _: False) -> list[Step]:
    """A leaf's convolutions, from its top down to its input or to a lower step where `stop` holds.

    The list is empty if the step is no convolution of a single input.
    """
    chain: list[Step] = []
    while isinstance(step.node, Conv) and step.node.inputs == 1 and not (chain and stop(step)):
        chain.append(step)
        step = step.of[0]
    return chain


def product(chain: Sequence[Step], network: Network, meter: Meter) -> RationalMatrix:
    """The product of these convolutions' numerators. The meter pays the checker's price for it."""
    total, *lower = (given(step, network) for step in chain)
    for matrix in lower:
        meter.pay(step_prices.of_product(total, matrix))
        left, right = (each.to_flint() for each in (total, matrix))
        total = RationalMatrix(tuple(tuple(map(int, row)) for row in (left * right).tolist()))
    return total
