"""A plan gives the literal tensor, and costs what it says."""

from math import prod

import pytest
from hypothesis import given

from cacsym.engine.elimination import plan_elimination, plan_narrow
from cacsym.engine.plan import plan_contraction
from cacsym.network import dense_tensor
from tests.support.strategies import tensor_networks, tensor_train


@pytest.mark.parametrize("planning", [plan_contraction, plan_elimination, plan_narrow])
@given(tensor_networks())
def test_a_plan_gives_the_literal_tensor_at_the_stated_cost(planning, network):
    arrays = [matrix.integer_array().ravel() for matrix in network.weights]
    inputs = [tensor.indices for tensor in network.tensors]
    plan = planning(inputs, network.variables, network.sizes)
    products, results = [], []

    def multiply(left, right):
        products.append(left.size * right.shape[2])
        results.append((left @ right).size)
        return left @ right

    found = plan.run([arrays[tensor.array] for tensor in network.tensors], multiply)
    assert tuple(found) == dense_tensor(network, arrays).vec
    assert plan.multiplications == sum(products)
    assert plan.largest == max(prod(network.input_sizes), *results)


def test_elimination_keeps_one_bond_of_a_train_open():
    train = tensor_train(300, 5)
    assert plan_elimination([t.indices for t in train.tensors], (), train.sizes).largest == 5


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
