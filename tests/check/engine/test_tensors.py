"""The one tensor type and the one loop, over each type of scalar, against NumPy's einsum."""

import numpy as np
import pytest
from flint import arb
from hypothesis import given
from hypothesis import strategies as st

from cacsym.check import limits
from cacsym.check.core.fields import Field
from cacsym.check.engine.balls import BALLS
from cacsym.check.engine.integers import Integers
from cacsym.check.engine.matrices import StoredMatrix
from cacsym.check.engine.plans import contract_all, run
from cacsym.check.engine.tensors import Tensor, contract
from cacsym.check.network.spellings import read_matrix
from tests.support.outcomes import past, refusal
from tests.support.readers import checking
from tests.support.spectra import integers

P = 2**24 - 3
each_scalar = pytest.mark.parametrize(
    "scalars", [Integers(None), Integers(7), BALLS], ids=["integers", "residues", "balls"]
)


def as_entries(array, scalars):
    numbers = np.ravel(array).tolist()
    if scalars is BALLS:
        return list(map(arb, numbers))
    return [x % scalars.modulus for x in numbers] if scalars.modulus else numbers


@st.composite
def einsums(draw, least, most):
    """Each operand's axes, their arrays, the axes to keep, and the result."""
    axes = draw(st.lists(st.text("abcde", max_size=4), min_size=least, max_size=most))
    sizes = dict(zip("abcde", draw(st.permutations([1, 2, 3, 2, 9])), strict=True))
    keep = [
        x for x in draw(st.permutations("abcde"))[: draw(st.integers(0, 5))] if x in "".join(axes)
    ]
    generator = np.random.default_rng(0)
    arrays = [generator.integers(-9, 9, [sizes[x] for x in each]) for each in axes]
    return axes, arrays, keep, np.einsum(f"{','.join(axes)}->{''.join(keep)}", *arrays)


def tensors(axes, arrays, scalars):
    pairs = zip(axes, arrays, strict=True)
    return [Tensor.of(each, x.shape, as_entries(x, scalars), scalars) for each, x in pairs]


@each_scalar
@given(einsums(1, 5))
def test_a_planned_contraction(scalars, einsum):
    axes, arrays, keep, expected = einsum
    with checking() as meter:
        found = contract_all(tensors(axes, arrays, scalars), scalars, keep)
    assert (list(found.sizes), found.entries) == (keep, as_entries(expected, scalars))
    assert meter.held == 0


@each_scalar
@given(einsums(2, 5), st.randoms(use_true_random=False))
def test_every_order_gives_the_same_tensor(scalars, einsum, generator):
    axes, arrays, keep, expected = einsum
    unused, order = list(range(len(axes))), []
    while len(unused) > 1:
        generator.shuffle(unused)
        order.append((unused.pop(), unused.pop()))
        unused.append(len(axes) + len(order) - 1)
    with checking():
        found = run(order, axes, tensors(axes, arrays, scalars).__getitem__, contract, keep)
        assert found.sizes.keys() == set(keep)
        assert found.arranged(*keep).entries == as_entries(expected, scalars)


@pytest.mark.parametrize("modulus", [None, P])
def test_an_array_is_loaded_with_its_fixed_indices_and_its_diagonal(modulus):
    array = np.arange(9 * 2 * 12 * 3 * 9).reshape(9, 2, 12, 3, 9)
    other = np.arange(2 * 12 * 30).reshape(2, 12, 1, 30)
    scalars, fixed = Integers(modulus), {1: 1, 3: 2}

    def load(x, axes):
        stored = read_matrix(Field(integers(x.reshape(-1, x.shape[-1]))))[0]
        return scalars.load(stored, axes, x.shape, fixed=fixed)

    with checking():
        product = contract(load(array, [0, 1, 2, 3, 0]), load(other, [1, 2, 5, 4]), {0, 4, 5})
    expected = np.einsum("aja,jb->ab", array[:, 1, :, 2], other[1, :, 0])
    assert (product.sizes, product.entries) == ({0: 9, 4: 30}, as_entries(expected, scalars))


def test_a_huge_array_is_refused_before_it_is_made():
    array = StoredMatrix((2**12, 2**12), pytest.fail, ())
    with checking():
        found = refusal(Integers(None).load, array, [0, 1], array.shape, {})
    assert found.endswith("matrix entries at a time")


def test_operands_and_their_product_need_room(monkeypatch):
    """Two products of 4 entries are the operands of one of 16."""
    vectors = [Tensor({axis: 2}, [1, 2], Integers(None)) for axis in "abcd"]
    job = [(0, 1), (2, 3), (4, 5)], "abcd", vectors.__getitem__, contract, "abcd"
    monkeypatch.setattr(limits, "MAX_ENTRIES", 24)
    with checking():
        assert run(*job).total == 81
    monkeypatch.setattr(limits, "MAX_ENTRIES", 23)
    with checking():
        assert refusal(run, *job) == past("the certificate", 23, "matrix entries at a time")
