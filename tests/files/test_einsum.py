"""Einsum strings mean what they mean to NumPy, and each fault names its tensor and its index."""

import json
import string
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from opt_einsum import get_symbol

from cacsym import InputError, LimitError, evaluate, load_network
from cacsym.network import dense_tensor


def tensor_of(network):
    tensor = dense_tensor(network)
    return np.reshape(np.array(tensor.vec, float), tensor.dims)


def arrays_of(*shapes):
    generator = np.random.default_rng(0)
    return [generator.integers(-4, 5, shape) for shape in shapes]


@given(st.lists(st.text("abBZ ", max_size=4), min_size=2, max_size=4), st.data())
def test_any_string_is_read_as_numpy_reads_it(terms, data):
    text = ",".join(["Ca", *terms])
    if data.draw(st.booleans()):
        letters = st.sampled_from(sorted(set(text) - set(", ")))
        text += " -> " + "".join(data.draw(st.lists(letters, min_size=1, unique=True)))
    sizes = {"a": 2, "b": 3, "B": 1, "C": 2, "Z": 2}
    arrays = arrays_of(*([sizes[i] for i in term if i != " "] for term in ["Ca", *terms]))
    assert np.array_equal(tensor_of(load_network(text, weights=arrays)), np.einsum(text, *arrays))


@pytest.mark.parametrize(
    ("text", "shapes"),
    [
        ("...i,...i->...", [(2, 3, 2), (3, 2)]),
        ("i...,ja", [(2, 3, 2), (2, 2)]),
        ("a...,...->...a", [(2, 1, 3), (2, 1)]),
        ("ai,ib->ab", [(2, 1), (3, 2)]),
        ("aa->a", [(3, 3)]),
        (",a->a", [(), (3,)]),
    ],
)
def test_dots_and_axes_of_size_one_are_broadcast(text, shapes):
    arrays = arrays_of(*shapes)
    assert np.array_equal(tensor_of(load_network(text, weights=arrays)), np.einsum(text, *arrays))


def test_every_symbol_of_opt_einsum_is_an_index():
    symbols = list(map(get_symbol, range(13_000)))  # they take in digits, marks and spaces
    text = ",".join(map("".join, pairwise(symbols)))
    network = load_network(text, width=2)
    assert network.index_names == (symbols[0], symbols[-1], *symbols[1:-1])


def test_options_give_the_sizes():
    text = "ai,ibj,jc->abc"
    assert load_network(text, width=2).shapes == ((2, 2), (2, 2, 2), (2, 2))
    assert load_network(text, width=2, input_size=3).shapes == ((3, 2), (2, 3, 2), (2, 3))
    assert load_network(text, width=2, sizes="a=5, j=4").shapes == ((5, 2), (2, 2, 4), (4, 2))
    assert load_network("a,b", sizes={"a": 2, "b": 3}).input_sizes == (2, 3)
    assert [t.array for t in load_network(text, width=2, shared=True).tensors] == [0, 1, 0]


def test_weights_in_every_form_give_one_network(tmp_path):
    text = ",".join(f"{letter}z" for letter in string.ascii_lowercase[:11])
    arrays = arrays_of(*[(2, 2)] * 11)
    expected = load_network(text + "->ab", weights=arrays)
    np.savez(tmp_path / "w.npz", *arrays)
    np.save(tmp_path / "w.npy", arrays)
    np.savetxt(tmp_path / "w.txt", np.ravel(arrays))
    (tmp_path / "w.json").write_text(json.dumps([a.tolist() for a in arrays]))
    named = dict(sorted((f"core{n}", array) for n, array in enumerate(arrays)))
    for weights in (named, *(tmp_path / f"w.{suffix}" for suffix in ("npz", "npy", "json"))):
        assert load_network(text + "->ab", weights=weights) == expected
        assert load_network(text + "->ab", width=2, weights=weights) == expected
    assert load_network(text + "->ab", width=2, weights=tmp_path / "w.txt") == expected


def test_a_shared_array_may_be_given_once_or_for_each_tensor():
    [a] = arrays_of((2, 3, 2))
    ring = "iaj,jbk,kci->abc"
    expected = load_network(ring, shared=True, weights=[a, a, a])
    assert len(expected.weights) == 1
    assert load_network(ring, shared=True, weights=[a]) == expected
    assert load_network(ring, shared=True, weights=a) == expected
    assert load_network(ring, shared=True, width=2, input_size=3, weights=a.ravel()) == expected
    with pytest.raises(InputError, match=r"tensor 0 .* and tensor 2 .* leave out --shared"):
        load_network(ring, shared=True, weights=[a, a, a + 1])


SQUARE = np.ones((2, 2))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (
            "ai,ib->ab",
            {"weights": [SQUARE, np.ones((3, 2))]},
            r"index 'i' disagree: 2 in tensor 0 \(\[a, i\]\), and 3 in tensor 1",
        ),
        ("ai,ib", {"weights": [SQUARE] * 2, "sizes": "i=3"}, "'i' disagree: 3 as stated, and 2 in"),
        ("ai,ib", {"weights": [SQUARE] * 2, "width": 2, "input_size": 3}, "tensor 0 .* index 'a'"),
        ("aa->a", {"weights": [np.ones((1, 2))]}, "index 'a' disagree"),
        ("ai,ib->abc", {"width": 2}, "variable 'c' is in no tensor"),
        ("ai,ib->aa", {"width": 2}, "variable 'a' is listed twice"),
        ("ai,ia", {"width": 2}, "no variables"),
        ("ai,ib", {"weights": [SQUARE, SQUARE * 1j]}, r"\[1\]\[0\]\[0\]: expected real"),
        ("ai,ib", {"weights": [SQUARE, SQUARE * np.nan]}, r"\[1\]\[0\]\[0\]: expected a finite"),
        ("ai,ib", {"weights": [SQUARE, np.ones((2, 0))]}, "index 'b' of tensor 1 .* found 0"),
        ("ai,ibc", {"weights": [SQUARE] * 2}, "an axis for each index of tensor 1"),
        ("ai,ib", {"weights": [SQUARE] * 3}, "expected 2 arrays"),
        ("ai,ib", {"weights": [SQUARE] * 3, "width": 2, "input_size": 2}, "expected 2 arrays"),
        ("ai,ib", {"weights": range(8)}, "a flat list of weights has no shapes"),
        ("ai,ib", {"weights": range(7), "width": 2}, "expected 8 weights, found 7"),
        ("ai,ib", {"input_size": 2}, "index 'i' has no size; give --width"),
        ("ai,ib", {"width": 2, "sizes": "q=3"}, "'q' has a size, but is in no tensor"),
        ("ai,ib", {"width": 2, "sizes": "a=3,a=4"}, "'a' is listed twice"),
        ("ai,ib", {"width": 2, "sizes": "a:3"}, "such as a=3,i=2"),
        ("ai,ib", {"width": 2, "sizes": "a=0"}, "--sizes: a: expected an integer, at least 1"),
        ("a1,1b->ab", {"width": 2}, 'each index of tensor 0, found "1"'),
        ("a->a->a", {"width": 2}, 'each index of the output, found "-"'),
        ("...a,ab", {"width": 2}, "only --weights can say"),
        ("...a...->a", {"width": 2}, "has ... twice"),
        ("...a->a", {"weights": [SQUARE]}, "the output needs ... too"),
        ("ai,ib", {"width": 2, "y": 1}, "has one output"),
        ("ai,ib", {"width": 2, "inputs": 4}, "--inputs does not apply to an einsum"),
        ("2,3,2", {"sizes": "a=2"}, "--sizes does not apply to an rs list"),
    ],
)
def test_faults_are_named(text, options, message):
    with pytest.raises(InputError, match=message):
        load_network(text, **options)


def test_too_many_weights_are_refused_before_they_are_read():
    with pytest.raises(LimitError, match="given weights are limited"):
        load_network("ai,ib", width=2**20, weights="absent.npz")


CORES = "iaj,jbk,kcl,ldm,men,nfo,ogp,ph{}->abcdefgh"
EINSUMS = {
    "tensorly-tt": CORES.format("q"),
    "tensorly-tr": CORES.format("i"),
    "tensorly-tucker": "ijklmnop,ai,bj,ck,dl,em,fn,go,hp->abcdefgh",
}


@pytest.mark.parametrize("name", [*EINSUMS, "quimb-mps", "quimb-peps"])
def test_stored_models_give_their_librarys_values(data, name):
    answers = json.loads((data / "models" / f"{name}.answers.json").read_text())
    text = EINSUMS.get(name) or answers["einsum"]
    network = load_network(text, weights=data / "models" / f"{name}.npz")
    for state, value in zip(answers["indices"], answers["values"], strict=True):
        [found] = evaluate(network, np.eye(network.input_sizes[0])[state])
        assert abs(found / Fraction(value) - 1) < 1e-12
