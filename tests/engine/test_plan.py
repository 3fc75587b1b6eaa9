"""A plan gives the literal tensor, and costs what it says."""

from math import prod

from hypothesis import given

from cacsym.engine.plan import plan_contraction
from cacsym.network import dense_tensor
from tests.support.strategies import tensor_networks


@given(tensor_networks())
def test_a_plan_gives_the_literal_tensor_at_the_stated_cost(network):
    arrays = [matrix.integer_array().ravel() for matrix in network.weights]
    inputs = [tensor.indices for tensor in network.tensors]
    plan = plan_contraction(inputs, network.variables, network.sizes)
    products, results = [], []

    def multiply(left, right):
        products.append(left.size * right.shape[2])
        results.append((left @ right).size)
        return left @ right

    found = plan.run([arrays[tensor.array] for tensor in network.tensors], multiply)
    assert tuple(found) == dense_tensor(network, arrays).vec
    assert plan.multiplications == sum(products)
    assert plan.largest == max(prod(network.input_sizes), *results)


def test_a_grid_costs_no_more_than_a_sweep_over_its_rows():
    side = 12

    def bonds(row, column):
        at = 2 * (row * side + column)
        ends = (column < side - 1, row < side - 1, column > 0, row > 0)
        return [
            i for i, kept in zip((at, at + 1, at - 2, at - 2 * side + 1), ends, strict=True) if kept
        ]

    inputs = [bonds(row, column) for row in range(side) for column in range(side)]
    plan = plan_contraction(inputs, (), [2] * (2 * side**2))
    assert plan.multiplications <= side**2 * 2 ** (side + 3)
