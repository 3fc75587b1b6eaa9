"""Small files that ask for much time or memory. The meter must see all of it."""

import json
from fractions import Fraction

import pytest

from cacsym.check import check_text, limits
from tests.support import tensor_builder as tensors
from tests.support.builder import conv, pool, rank, row
from tests.support.forgery import changed, verdict, with_lemmas
from tests.support.outcomes import past, verified


def work(certificate):
    return check_text(json.dumps(certificate)).work


def assert_out_of_room(certificate):
    room = past("evidence.lower", limits.MAX_ENTRIES, "matrix entries at a time")
    assert verdict(certificate) == room


def test_long_integers_count_more_while_they_wait(monkeypatch):
    """Eight copies of a scalar, of 52 words, are each multiplied by 1, and only then by 0."""
    network = {"sizes": [1], "variables": [0], "tensors": [[]] * 16 + [[0]]}
    network["arrays"] = [0, 1] * 8 + [2]
    order = [[2 * k, 2 * k + 1] for k in range(8)] + [
        [17 + k, 24 + k if k else 16] for k in range(8)
    ]

    def scaled(scalar):
        weights = [[[scalar]], [[1]], [[0]]]
        return tensors.rank(network, tensors.contraction(order), tensors.LOSSLESS, 0, 0, weights)

    short, long = scaled(2), scaled(10**3999)
    assert verified(long)
    monkeypatch.setattr(limits, "MAX_ENTRIES", 4 * 52)
    assert verified(short)
    assert_out_of_room(long)


def test_long_balls_count_more_while_they_wait(monkeypatch):
    """Twelve leaves wait, while the precision rises until it shows (x + 1) - x above 0."""
    network = {"sizes": [3] * 12 + [2], "variables": list(range(12))}
    network["tensors"] = [[index] for index in range(13)] + [[12]]
    lower = {"rule": "purity", "bound": "1", "roots": list(range(13)), "filters": []}
    cut = {"rule": "cut", "row_tensors": [0]}

    def cancelling(x):
        weights = [[[1, 1, 1]]] * 12 + [[[x + 1, x]], [[1, -1]]]
        return tensors.rank(network, lower, cut, 1, 1, weights)

    short, long = cancelling(1), cancelling(3**1000)
    assert verified(long)
    monkeypatch.setattr(limits, "MAX_ENTRIES", 300)
    assert verified(short)
    assert_out_of_room(long)


def test_each_use_of_row_y_pays_for_the_rows_before_it():
    top = conv([[1]] * 100, row(1))
    purity = {"rule": "purity", "bound": "1", "roots": [0, 1], "filters": []}
    first, last = (
        rank(pool(top, top), 1, 1, given=True, shared=True, y=y, **purity) for y in (0, 99)
    )
    assert work(last) - work(first) >= 2 * 99 * 8


def test_each_product_in_a_leaf_has_a_price_however_small():
    """Negative weights need the product down to the input at every link."""
    leaf = row(1)
    for _ in range(20):
        leaf = conv([[-1]], leaf)
    assert work(rank(leaf, 1, 1, given=True, rule="positivity")) >= 100 * (20 * 19 // 2)


@pytest.mark.parametrize("last", [99, 0])
def test_gaussians_with_one_hash_are_not_compared_in_all_pairs(monkeypatch, last):
    network = {"sizes": [100], "variables": [0], "tensors": [[0]]}
    means = [str(k * (2**61 - 1)) for k in [*range(99), last]]
    features = {"means": [means], "deviations": [["1"] * 100]}
    plain = tensors.rank(network, {"rule": "none"}, tensors.CUT, 0, 1)
    certificate = with_lemmas(changed(plain, "parameters.features", features))
    comparisons, equal = [], Fraction.__eq__
    monkeypatch.setattr(Fraction, "__eq__", lambda a, b: comparisons.append(a) or equal(a, b))
    assert ("two equal Gaussians" if last == 0 else "verified") in verdict(certificate)
    assert len(comparisons) < 1000
