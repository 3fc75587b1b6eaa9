"""Network files in safetensors, float matrices, and checkpoints that are no network files."""

import json
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from safetensors.numpy import load_file, save_file

from cacsym import InputError, evaluate, load_network, save_network
from cacsym.network.matrices import RationalMatrix

FLOATS = np.random.default_rng(0).normal(size=136)


@given(
    st.sampled_from(["f2", "f4", "f8"]).flatmap(
        lambda kind: arrays(
            kind,
            array_shapes(min_dims=2, max_dims=2, max_side=3),
            elements={"allow_nan": False, "allow_infinity": False},
        )
    )
)
def test_a_matrix_of_floats_is_the_matrix_of_their_fractions(array):
    held = RationalMatrix.from_floats(array)
    plain = RationalMatrix.of([list(map(Fraction, row)) for row in array.tolist()])
    assert (held, hash(held), list(held)) == (plain, hash(plain), list(plain))
    assert (held.shape, held.largest) == (plain.shape, plain.largest)
    assert held.residues(101).tolist() == plain.residues(101).tolist()
    for matrix in (held, plain):
        floats = matrix.narrowest_floats()
        assert floats is not None
        assert floats.itemsize <= array.itemsize
        assert (floats == array).all()


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("1,8,8", {}),
        ("1,8,8", {"weights": FLOATS.astype(np.float32)}),
        ("1,8,8", {"weights": ["1/3", 10**400, *FLOATS[2:].tolist()]}),
        ("2,3,2,2", {"weights": range(16), "shared": True}),
        ("ai,ibj,jc,->abc", {"weights": range(17), "width": 2}),
        ("ai,bi->ab", {"weights": ["1/3", 2, 3, 4], "width": 2, "shared": True}),
    ],
)
def test_a_network_comes_back(source, options, tmp_path):
    network = load_network(source, **options)
    save_network(network, path := tmp_path / "network.safetensors")
    assert load_network(path, shared=network.shared) == network
    assert "network" in load_file(path)


def test_the_trained_digits_give_cirkits_outputs(data):
    network = load_network(data / "models" / "cirkit-digits-8x8.network.safetensors")
    answers = json.loads((data / "models" / "cirkit-digits-8x8.answers.json").read_text())
    [value] = evaluate(network, [[int(x == i) for i in range(256)] for x in answers["inputs"][0]])
    logarithm = math.log(value.numerator) - math.log(value.denominator)
    assert logarithm == pytest.approx(answers["log_prob_float32"][0], abs=1e-4)


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("network", None, "give a file of weights with --weights"),
        ("network", np.frombuffer(b"{", np.uint8), "network: not valid JSON"),
        ("1", None, 'expected the matrices 0 to 2; "1" is missing'),
        ("3", np.ones(1), '"3" is none of them'),
        ("1", np.ones((4, 16)), r"expected the shape \(8, 8\), found \(4, 16\)"),
        ("1", np.full((8, 8), np.nan), r'\["1"\]\[0\]\[0\]: expected a finite number'),
        ("_address_book._in_fold_idx_2_0", np.ones(1), "(?s)cirkit checkpoint.*load_state_dict"),
    ],
)
def test_a_fault_is_named(key, value, message, tmp_path):
    save_network(load_network("1,8,8", weights=FLOATS), path := tmp_path / "network.safetensors")
    changed = load_file(path) | {key: value}
    save_file({key: array for key, array in changed.items() if array is not None}, path)
    with pytest.raises(InputError, match=message):
        load_network(path)


def test_a_checkpoint_is_no_file_of_weights(tmp_path):
    save_file({"_address_book._in_fold_idx_2_0": FLOATS}, path := tmp_path / "state.safetensors")
    with pytest.raises(InputError, match="this is a cirkit checkpoint"):
        load_network("1,8,8", weights=path)
