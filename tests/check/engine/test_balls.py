"""Tensors of balls, and the norms built on them, against exact sums."""

from dataclasses import replace
from fractions import Fraction
from operator import mul

import pytest
from flint import arb, fmpq
from hypothesis import given
from hypothesis import strategies as st

from cacsym.check import OverLimit, Rejected, limits
from cacsym.check.arguments.spectrum import lines
from cacsym.check.core.refusals import Place
from cacsym.check.engine.balls import BALLS, enclosed
from cacsym.check.engine.plans import Deferred, contract_all
from cacsym.check.engine.tensors import Tensor, contract
from cacsym.check.network.norms import inner_product, squared_norm
from cacsym.check.network.trees import as_tree
from cacsym.check.precision import precision, working_precision
from cacsym.network import Network, deep_model
from cacsym.network.tensor_network import TensorNetwork, as_tensor_network, dense_tensor
from tests.support.readers import checking, subject
from tests.support.strategies import (
    tensor_networks,
    tensor_train,
    tree_networks,
    with_random_arrays,
)


def contains(ball, exact):
    exact = Fraction(exact)
    with working_precision(4096):
        return ball.overlaps(arb(fmpq(exact.numerator, exact.denominator)))


@given(tensor_networks() | tree_networks(), st.integers(0, 9))
def test_inner_products_enclose_the_literal_sum(network, seed):
    other = with_random_arrays(network, seed)
    ours, theirs = dense_tensor(network).vec, dense_tensor(other).vec
    with checking() as meter:
        product = inner_product(subject(network), subject(other), BALLS)
        norm = squared_norm(subject(network))
    assert contains(product, sum(map(mul, ours, theirs)))
    assert contains(norm, sum(map(mul, ours, ours)))
    assert max(product.rad(), norm.rad()) < 1e-20
    assert meter.held == 0


def test_variables_may_share_an_index_in_only_one_of_the_networks():
    tied = with_random_arrays(TensorNetwork.named([("A", "a")], {"a": 3}, "aa"), 1)
    free = with_random_arrays(TensorNetwork.named([("A", "ab")], {"a": 3, "b": 3}, "ab"), 2)
    expected = sum(map(mul, dense_tensor(tied).vec, dense_tensor(free).vec))
    with checking():
        assert contains(inner_product(subject(tied), subject(free), BALLS), expected)
        assert contains(inner_product(subject(free), subject(tied), BALLS), expected)


def shallow(inputs, width):
    sizes = {"z": width} | dict.fromkeys(range(inputs), 2)
    return TensorNetwork.named([(None, ["z", v]) for v in range(inputs)], sizes, range(inputs))


def balanced_tree(inputs, width):
    depth = inputs.bit_length() - 1
    return as_tensor_network(Network(deep_model([1, *[width] * depth, 2])))


@pytest.mark.parametrize("first", [tensor_train, balanced_tree, shallow])
@pytest.mark.parametrize("rival", [None, shallow])
def test_work_is_linear_on_one_tree_and_against_a_shallow_network(first, rival):
    def work(inputs):
        shapes = first(inputs, 3), (rival or first)(inputs, 4)
        networks = [subject(with_random_arrays(shape, 0)) for shape in shapes]
        with checking() as meter:
            inner_product(*networks, BALLS)
        return meter.spent

    assert work(128) < 4.6 * work(32)


def test_precision_rises_until_a_chain_is_enclosed_tightly():
    chain = subject(with_random_arrays(tensor_train(300, 3), 0))
    with checking():
        assert squared_norm(chain).rel_accuracy_bits() < 30
        norm = enclosed(lambda: squared_norm(chain), lambda ball: ball.rel_accuracy_bits() > 30)
    assert norm.rel_accuracy_bits() > 30


def test_a_result_past_the_limit_is_refused_before_any_tensor_is_made():
    operands = [Deferred({label: 2000}, pytest.fail) for label in "ab"]
    with checking(), pytest.raises(OverLimit, match="balls in one tensor"):
        contract_all(operands, BALLS, "ab")


@given(tree_networks(), st.integers(0, 6))
def test_a_walk_meets_each_tensor_once_and_after_those_below_it(network, root):
    root %= len(network.sizes)
    tree = as_tree(subject(network), Place(), [root])
    walked = [branch.tensor for branch in tree.branches]
    assert sorted([*walked, *tree.scalars]) == sorted(network.tensors)
    children = [child for branch in tree.branches for child in branch.children]
    assert sorted([*children, *tree.roots]) == list(range(len(network.sizes)))
    assert tree.roots[0] == root
    for place, branch in enumerate(tree.branches):
        assert not {later.parent for later in tree.branches[place:]} & set(branch.children)


@pytest.mark.parametrize("tensors", [["ab", "bc", "ca"], ["ab", "ab"]])
def test_a_cycle_is_no_tree(tensors):
    ring = TensorNetwork.named([(None, axes) for axes in tensors], dict.fromkeys("abc", 2), "a")
    with pytest.raises(Rejected, match="lies on a cycle"):
        as_tree(subject(with_random_arrays(ring, 0)), Place())


def test_each_primitive_refuses_a_result_past_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BALLS", 7)
    left, right = (Tensor({"a": 2, other: 2}, [arb(1)] * 4, BALLS) for other in "bc")
    for make in (
        lambda: BALLS.identity("a", "b", 3),
        lambda: contract(left, right, "abc"),
        lambda: lines.entries_of(lines.for_lines(left, [[0, 0], [0]])),
    ):
        with checking(), pytest.raises(OverLimit, match="7 balls in one tensor"):
            make()


def test_the_precision_doubles_up_to_its_limit():
    tried = []
    enclosed(lambda: tried.append(precision()), bool)
    assert tried == [2**k for k in range(7, 15)]


def test_a_misuse_by_a_rule_is_a_fault_and_no_verdict():
    shapes = (TensorNetwork.named([("A", "a")], {"a": size}, "a") for size in (2, 3))
    short, long = (subject(with_random_arrays(shape, 0)) for shape in shapes)
    with checking():
        with pytest.raises(ValueError, match=r"^a variable has two sizes$"):
            inner_product(short, long, BALLS)
        with pytest.raises(ValueError, match=r"^the network has no given weights$"):
            squared_norm(replace(short, weights=None))
        with pytest.raises(ValueError, match=r"^an axis has two sizes$"):
            contract(BALLS.identity("a", "b", 2), BALLS.identity("a", "b", 3), "")
