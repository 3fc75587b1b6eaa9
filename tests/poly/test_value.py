import json

import pytest
from hypothesis import given

from cacsym import InputError, LimitError, load_network, polynomial
from cacsym.network import extract_weights, witness
from cacsym.poly import value
from tests.poly.reference import LAYERED, literal_value, model, paired_trees, seeded_weights


def check(network):
    weights = seeded_weights(network, denominators=(1, 2, 3))
    assert polynomial(network).value(weights) == literal_value(network, weights)


def test_golden_values(data):
    for case in json.loads((data / "golden.json").read_text()):
        p = polynomial(model(case["rs"], case["shared_weights"], case["y"]))
        assert p.value(case["weights"]) == int(case["polynomial_f"])
        assert p.value(case["witness_weights"]) == 1


@pytest.mark.parametrize(
    "network", [*LAYERED, model([1, 2, 2, 3, 3]), model([1, 3, 5, 4])], ids=repr
)
def test_layered_networks(network):
    check(network)


@given(paired_trees(most_pairs=4))
def test_any_tree_of_pairs(network):
    check(network)


@pytest.mark.parametrize(("depth", "width"), [(16, 100), (64, 2), (64, 3)])
def test_the_witness_at_any_size(depth, width):
    rs = [1] + [width] * (depth + 1)
    p, weights = polynomial(model(rs, shared=True)), extract_weights(True, witness(rs))
    assert p.value(weights) == 1
    assert p.value([-weights[0], *weights[1:]]) == (-1) ** width  # R has the parity of the width


def test_a_singular_arm_gives_zero_at_any_size():
    p = polynomial(model([1] + [2] * 65, shared=True))
    assert p.value([3] * p.variables) == 0
    with pytest.raises(LimitError, match="digits"):
        p.value(range(p.variables))


def test_the_network_s_own_weights():
    p = polynomial(load_network("1,2,2", weights=range(1, 11)))
    assert p.value() == 1 * 2 * (3 * 6 - 4 * 5) * (7 * 10 - 8 * 9)
    assert p.value([1, 1, 1, 0, 0, 1, 1, 0, 0, 1]) == 1
    with pytest.raises(InputError, match="no weights"):
        polynomial([1, 2, 2]).value()


@pytest.mark.parametrize(
    ("limit", "needed", "rs"),
    [
        ("MAX_DIGITS", 9, [1, 2, 2]),
        ("MAX_DIGITS", 10, [1, 3, 2]),
        ("MAX_CELLS", 12, [1, 2, 2, 2]),
        ("MAX_CELLS", 38, [1, 3, 2]),
        ("MAX_ELIMINATION", 191, [1, 2, 2]),
        ("MAX_ELIMINATION", 258, [1, 3, 2]),
    ],
)
def test_limits(limit, needed, rs, monkeypatch):
    p, weights = polynomial(rs), seeded_weights(model(rs))
    monkeypatch.setattr(value, limit, needed)
    assert p.value(weights) != 0
    monkeypatch.setattr(value, limit, needed - 1)
    with pytest.raises(LimitError, match=f"{needed - 1:,}"):
        p.value(weights)
