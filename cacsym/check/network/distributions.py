"""Distributions: networks with no negative weight, each divided by its sum.

Call what makes balls under `working_precision(BITS)`. Sums of terms that are not negative lose no
digits, so one precision serves all networks.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from cacsym.check import prices
from cacsym.check.core import meter
from cacsym.check.core.facts import Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.refusals import Place
from cacsym.check.engine.balls import BALLS, Balls
from cacsym.check.engine.plans import Deferred, Order, read_order
from cacsym.check.engine.sparse import Operand, SparseBalls, contract_in_order
from cacsym.check.engine.tensors import Axis, Tensor
from cacsym.check.network.norms import load, tie
from cacsym.check.network.tensors import PlacedArray, TensorNetwork

if TYPE_CHECKING:
    from flint import arb

BITS = prices.DISTRIBUTION_BITS
#: For every t > 0, log(E[f^t]) / t bounds E[log f] from above, by about t Var[log f] / 2.
SMALL_POWER = Fraction(1, 2**50)


def nonnegative_tensor(*networks: TensorNetwork) -> Fact:
    """That fact about the networks, or a refusal at the first matrix with a negative weight."""
    for weights in (network.given for network in networks):
        for number, matrix in enumerate(weights.matrices):
            if matrix.listing().smallest() < 0:
                (weights.place / number).reject("a weight is negative, so this is no distribution")
    return Fact("nonnegative_tensor")


def require_mass(network: TensorNetwork, total: arb) -> arb:
    """The network's sum, which must be above 0."""
    if not total > 0:
        network.given.place.reject("the network's sum is 0, so this is no distribution")
    return total


def weight_balls(
    network: TensorNetwork, tensor: PlacedArray, axis: Callable[[int], Axis] = int
) -> Operand:
    """The tensor's true values: by its nonzeros, if the file has it so and it is a matrix."""
    from flint import arb

    weights = network.given
    matrix = weights.matrices[tensor.array]
    if matrix.nonzeros is None or not len(tensor.indices) == len(set(tensor.indices)) == 2:
        return load(network, tensor, BALLS, axis)
    meter.spend(prices.ball_conversion(matrix.stored, BITS))
    over, rows = arb(weights.denominators[tensor.array]), matrix.listing().nonzeros()
    nonzeros = [(i, j, x / over) for i, row in enumerate(rows) for j, x in row]
    return SparseBalls(network.axes(tensor, axis), nonzeros)


def weight_operands(
    network: TensorNetwork, axis: Callable[[int], Axis] = int
) -> list[Deferred[Operand]]:
    """All the network's tensors. `axis` names the axis of each index."""
    return [
        Deferred(network.axes(tensor, axis), partial(weight_balls, network, tensor, axis))
        for tensor in network.tensors
    ]


def read_sum_order(field: Field, network: TensorNetwork) -> Order:
    """An order for the network's tensors, and then a vector for each variable."""
    return read_order(field, len(network.tensors) + network.inputs)


def weighted_sum(
    network: TensorNetwork,
    order: Order,
    factor: Callable[[int, int], arb | int] = lambda variable, state: 1,
    tensors: Sequence[Deferred[Operand]] | None = None,
) -> arb:
    """The sum of the network's entries, each times `factor` of each variable and its state.

    `tensors` replaces the network's own.
    """
    from flint import arb

    def vector(variable: int, index: int) -> Balls:
        size = network.sizes[index]
        meter.spend(prices.elementary(size))
        return Tensor({index: size}, [arb(factor(variable, x)) for x in range(size)], BALLS)

    vectors = [
        Deferred({i: network.sizes[i]}, partial(vector, v, i))
        for v, i in enumerate(network.variables)
    ]
    return contract_in_order([*(tensors or weight_operands(network)), *vectors], order).total


def read_marginal_order(field: Field, network: TensorNetwork, variables: Sequence[int]) -> Order:
    """An order for the tensors, and then a unit matrix for each variable that repeats an index."""
    repeats = len(variables) - len({network.variables[variable] for variable in variables})
    return read_order(field, len(network.tensors) + repeats)


def marginal(network: TensorNetwork, variables: Sequence[int], order: Order) -> Balls:
    """The network summed over all other variables. Its axes are the numbers of these."""
    operands, axes = weight_operands(network), dict[Axis, None]()
    for variable in variables:
        axis: Axis
        if (axis := (index := network.variables[variable])) in axes:
            axis = "variable", variable
            operands.append(tie(index, axis, network.sizes[index], BALLS))
        axes[axis] = None
    return contract_in_order(operands, order, list(axes)).renamed(*variables)


def require_bound(place: Place, holds: bool, what: str, value: arb) -> None:
    """Refuse the claim unless it `holds`, and quote the `value` that the evidence gives."""
    if not holds:
        place.reject(f"the evidence gives only {value.str(10)} for {what}")
