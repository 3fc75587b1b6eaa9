"""The objects of TensorLy, quimb and scikit-learn give those libraries' own values."""

import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import quimb.tensor as qtn
import tensorly
from sklearn.neural_network import BernoulliRBM, MLPRegressor
from tensorly import random

import cacsym
from cacsym import InputError, certify, evaluate, load_network, save_network


def tensor_of(network):
    units = product(*map(np.eye, network.input_sizes))
    return np.reshape([float(evaluate(network, each)[0]) for each in units], network.input_sizes)


@pytest.mark.parametrize(
    "make",
    [
        lambda shape: random.random_cp(shape, 3, random_state=0),
        lambda shape: tensorly.cp_normalize(random.random_cp(shape, 3, random_state=0)),
        lambda shape: random.random_tucker(shape, [2, 2, 1], random_state=0),
        lambda shape: random.random_tt(shape, [1, 2, 3, 1], random_state=0),
        lambda shape: random.random_tr(shape, [2, 3, 2, 2], random_state=0),
    ],
)
@pytest.mark.parametrize("backend", ["numpy", "pytorch"])
def test_tensorly(make, backend, tmp_path):
    with tensorly.backend_context(backend):
        tensor = make((2, 3, 4))
        expected = tensorly.to_numpy(tensor.to_tensor())
    assert np.allclose(tensor_of(load_network(tensor)), expected)
    save_network(tensor, tmp_path / "n.json")
    assert load_network(tmp_path / "n.json") == load_network(tensor)


def scaled(state):
    state.equalize_norms_(1.0)
    assert state.exponent
    return state


@pytest.mark.parametrize(
    "make",
    [
        lambda: qtn.MPS_rand_state(4, 3, seed=0),
        lambda: qtn.MPS_rand_state(4, 2, cyclic=True, seed=0),
        lambda: qtn.PEPS.rand(2, 3, 2, seed=0),
        lambda: scaled(qtn.PEPS.rand(2, 2, 2, seed=0)),
        lambda: qtn.MPS_rand_state(3, 2, seed=0).gate(np.arange(4.0).reshape(2, 2), 0),
    ],
)
def test_quimbs_states_have_their_sites_as_variables(make):
    state = make()
    expected = state.contract(all, output_inds=state.site_inds).data
    assert np.allclose(tensor_of(load_network(state)), expected)


def test_a_site_that_a_vector_closes_is_no_variable():
    state = qtn.MPS_rand_state(4, 3, seed=0)
    state |= qtn.Tensor(np.array([1.0, 2.0]), inds=["k1"])
    expected = state.contract(all).transpose("k0", "k2", "k3").data
    assert np.allclose(tensor_of(load_network(state)), expected)


def test_an_operator_has_its_variables_site_by_site():
    operator = qtn.MPO_rand(3, 2, seed=0)
    order = [f"{side}{site}" for site in range(3) for side in "kb"]
    expected = operator.contract(all, output_inds=order).data
    for each in operator, operator.apply(qtn.MPO_identity(3)), qtn.MPO_identity(3).apply(operator):
        assert np.allclose(tensor_of(load_network(each)), expected)


@pytest.mark.parametrize(("inds", "axes"), [(["k10", "k2"], (1, 0)), (["up", "down"], (0, 1))])
def test_other_outer_indices_go_by_their_numbers_or_else_as_listed(inds, axes):
    values = np.arange(6.0).reshape(2, 3)
    network = qtn.TensorNetwork([qtn.Tensor(values, inds)])
    assert np.array_equal(tensor_of(load_network(network)), values.transpose(axes))


def test_complex_weights_are_read_only_if_they_are_real():
    state = qtn.MPS_rand_state(3, 2, seed=0)
    assert load_network(state.astype(complex)) == load_network(state)
    with pytest.raises(InputError, match=r"tensor 0 .*k0.*expected real numbers"):
        load_network(qtn.MPS_rand_state(3, 2, dtype=complex))


def test_a_bernoulli_rbm_has_its_free_energy():
    states = np.array(list(product((0, 1), repeat=4)))
    machine = BernoulliRBM(3, learning_rate=0.5, random_state=0).fit(states[::3])
    assert "exact exponentials" in certify(load_network(machine)).statement
    assert np.allclose(
        tensor_of(load_network(machine)).ravel(), np.exp(-machine._free_energy(states))
    )


def test_other_objects_are_named():
    with pytest.raises(InputError, match="call its fit first"):
        load_network(BernoulliRBM())
    with pytest.raises(InputError, match="BernoulliRBM, found MLPRegressor"):
        load_network(MLPRegressor())
    with pytest.raises(InputError, match="TRTensor, found TTMatrix"):
        load_network(random.random_tt_matrix((2, 2, 2, 2), 2))


def way_back(number, **names):
    """Run that example of the manual, and give its result."""
    page = (Path(__file__).parents[2] / "docs" / "architectures.md").read_text()
    blocks = [x for x in re.findall(r"```python\n(.*?)```", page, re.DOTALL) if "compress(" in x]
    exec(blocks[number], names := {"cacsym": cacsym, **names})
    return names


def test_a_compressed_state_goes_back_into_quimb():
    first, second = (qtn.MPS_rand_state(10, 4, seed=seed) for seed in (0, 1))
    mps = first + 1e-3 * second
    result = way_back(0, mps=mps)["result"]
    assert isinstance(result, qtn.MatrixProductState)
    assert (mps.max_bond(), result.max_bond()) == (8, 4)
    assert np.linalg.norm(result.to_dense() - mps.to_dense()) <= 0.01 * mps.norm()


def test_a_compressed_train_or_tucker_tensor_goes_back_into_tensorly():
    train = random.random_tt((4, 5, 5, 4), [1, 4, 9, 4, 1], random_state=0)
    tucker = random.random_tucker((9, 9, 9), [5, 5, 5], random_state=0)
    back = way_back(1, train=train)["result"]
    small = cacsym.compress(load_network(tucker), epsilon=0.01)
    arrays = [
        np.array(m, float).reshape(x) for m, x in zip(small.weights, small.shapes, strict=True)
    ]
    pairs = (train, back), (tucker, tensorly.tucker_tensor.TuckerTensor((arrays[0], arrays[1:])))
    for given, result in pairs:
        assert sum(result.rank) < sum(given.rank)
        error = tensorly.norm(result.to_tensor() - given.to_tensor())
        assert error <= 0.01 * tensorly.norm(given.to_tensor())
