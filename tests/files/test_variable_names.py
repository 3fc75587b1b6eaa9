"""`distance` matches variables by name where both networks have the same ones."""

import numpy as np
import pytest

from cacsym import InputError, distance, load_network

A = np.array([[1, 2], [3, 5]])


def matrix(values, variables, indices=None):
    tensors = [{"indices": list(indices or variables), "values": values}]
    return load_network({"tensors": tensors, "variables": list(variables)})


def is_equal(first, second):
    return distance(first, second).claim.distance_at_most < 1e-15


def test_a_tensor_and_its_split_are_equal(data):
    whole, split = (load_network(data / f"faults/arrays/{n}.json") for n in ("T", "T-split"))
    assert is_equal(whole, split)
    assert is_equal(split, whole)


def test_names_decide_whatever_the_order():
    cube = np.arange(24).reshape(2, 3, 4)
    assert is_equal(matrix(cube, "abc"), matrix(cube.transpose(1, 2, 0), "bca"))
    assert is_equal(matrix(A, "ab"), matrix(A, "ba", indices="ab"))
    assert not is_equal(matrix(A, "ab"), matrix(A, "ba"))


def test_other_names_and_einsum_letters_go_by_position():
    assert is_equal(matrix(A, "ab"), matrix(A, "yx"))
    assert is_equal(matrix(A, "ab"), matrix(A, "ax"))
    assert is_equal(*(load_network(text, weights=[A]) for text in ("ab->ab", "ba->ba")))
    assert not is_equal(*(load_network(text, weights=[A]) for text in ("ab->ab", "ab->ba")))


def test_names_are_not_half_used():
    with pytest.raises(InputError, match=r"'a' is variable 0 .* and 1 of .* 'b' is a variable of"):
        distance(matrix(A, "ab"), matrix(A, "xa"))
