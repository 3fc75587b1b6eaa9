"""Small files that ask for much time or memory. The meter must see all of it."""

import json
from fractions import Fraction

import pytest

from cacsym.check import check_text, limits
from cacsym.check.arguments.net_inputs import rule as net_inputs
from cacsym.check.engine.tensors import ProductAxes, Tensor
from tests.support import edges, spectra
from tests.support import tensor_builder as tensors
from tests.support.builder import conv, pool, rank, row
from tests.support.distributions import in_turn
from tests.support.forgery import changed, envelope, verdict, with_lemmas
from tests.support.outcomes import assert_limit, past, verified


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


def star_machine(couplings, count):
    """One visible unit, with a hidden one for each coupling, and `count` net inputs."""
    hidden = range(1, len(couplings) + 1)
    network = {"sizes": [2, *(2 for _ in hidden)], "variables": [0]}
    network["tensors"] = [[0, unit] for unit in hidden]
    weights = [{"denominator": "1", "coupling": str(w)} for w in couplings]
    return tensors.capacity(network, {"rule": "none"}, None, 0, count, weights)


def test_net_inputs_with_one_hash_are_not_compared_in_all_pairs(monkeypatch):
    certificate, comparisons = star_machine([(2**61 - 1) << k for k in range(8)], 256), []

    class Watched(int):
        __hash__ = int.__hash__

        def __eq__(self, other):
            comparisons.append(self)
            return int(self) == int(other)

    monkeypatch.setattr(net_inputs, "add", lambda a, b: Watched(a + b))
    assert verified(certificate)
    assert 0 < len(comparisons) < 20 * 256


def test_long_couplings_count_more_before_they_are_added_up(monkeypatch):
    """Twenty couplings join the same two units, so there are only two net inputs."""
    network = {"sizes": [2, 2], "variables": [0], "tensors": [[0, 1]] * 20, "arrays": [0] * 20}
    short, long = (
        tensors.capacity(
            network, {"rule": "none"}, None, 0, 2, [{"denominator": "1", "coupling": str(w)}]
        )
        for w in (1, 10**3999)
    )
    assert work(long) >= 20 * 52**2
    monkeypatch.setattr(limits, "MAX_ENTRIES", 10 * 52)
    assert verified(short)
    assert_out_of_room(long)


@pytest.mark.parametrize("form", [{"logistic": f"{2**300} 1 1"}, {"denominator": str(2**300)}])
def test_the_rows_of_a_table_with_long_numbers_count_more(monkeypatch, form):
    network = {"sizes": [2] * 3, "variables": [2], "tensors": [[0, 1, 2]]}
    table = {"denominator": "1", "logistic": "1 1 1"} | form
    certificate = tensors.rank(network, {"rule": "none"}, tensors.CUT, 0, 1, [table])
    place = "evidence.weights[0]"
    assert_limit(monkeypatch, "MAX_LOGISTIC_ROWS", 8, certificate, place, "rows of tables")


@pytest.mark.parametrize(("kept", "room"), [(1, 899), (10, 9000)])
def test_indices_that_are_summed_on_one_tensor_alone_need_room_in_pairs(monkeypatch, kept, room):
    """The first product has 900 terms. It is taken term by term, or if larger by packed rows."""
    network = {"sizes": [30, 30, kept, kept], "variables": [2, 3], "tensors": [[0, 2], [1, 3]]}
    lower = tensors.blocks({"of": [0, 1, 2, 3], "order": in_turn(4)})
    certificate = tensors.rank(network, lower, tensors.CUT, 1, 1, [[[1] * kept] * 30] * 2)
    assert verified(certificate)
    monkeypatch.setattr(limits, "MAX_ENTRIES", room)
    assert_out_of_room(certificate)


def test_a_distribution_pays_for_many_axes_of_size_1():
    """One tensor has 300 indices, and a vector takes away one of them in each product."""
    network = {"sizes": [1] * 300, "variables": [0], "arrays": [0] + [1] * 300}
    network["tensors"] = [list(range(300))] + [[index] for index in range(300)]
    lower = {"rule": "marginal", "variables": [0], "order": in_turn(301)}
    parameters, evidence = tensors.parts(network, lower, None, [[[1]], [[1]]])
    del evidence["upper"]
    claim = {"for": "given-weights", "rank_at_least": "1", "information_at_least": "0"}
    certificate = envelope("mixture-rank", parameters | {"nats": "0", "rows": "0"}, claim, evidence)
    assert work(certificate) >= 300 * 300 * 3


def spiky(kind, count):
    """One tensor has many indices of size 1, and the order takes away one in each product."""
    network = {"sizes": [1] * count, "variables": [0, 1], "arrays": [0] + [1] * count}
    network["tensors"] = [list(range(count))] + [[index] for index in range(count)]
    subject = network, [spectra.integers([[1]])] * 2
    if kind != "spectrum":
        orders = [in_turn(2 * count + 2)] * 3
        most = int(kind == "float64")
        return edges.distance_in({"numbers": kind}, subject, subject, 0, most, orders=orders)
    rows, columns = ({"leaves": [{"indices": [index], "tensors": []}]} for index in (0, 1))
    spectrum = {"rows": rows, "columns": columns, "order": in_turn(count + 3)}
    spectrum["basis"] = spectra.integers([[1]])
    evidence = {"lower": spectra.BY_SPECTRUM, "upper": spectra.BY_SPECTRUM, "spectrum": spectrum}
    claim = {"rank_at_least": "1", "rank_at_most": "1", "exact": True}
    parameters = {"rows": "0", "epsilon": "1/2"}
    return spectra.draft("approximate-rank", *subject, parameters, claim, evidence)


@pytest.mark.parametrize("kind", ["float64", "integers", "spectrum"])
def test_axes_of_size_1_are_not_carried_through_a_given_order(monkeypatch, kind):
    """No price counts them, so the time would grow as the square of the work."""
    certificate, axes, as_matrices = with_lemmas(spiky(kind, 200)), [], ProductAxes.as_matrices

    def watched(groups, left, right):
        axes.append(sum(map(len, groups)))
        return as_matrices(groups, left, right)

    monkeypatch.setattr(ProductAxes, "as_matrices", watched)
    assert verified(certificate)
    assert len(axes) >= 200
    assert sum(axes) <= 4 * len(axes)


def test_a_jacobian_makes_no_pass_over_its_entries_for_an_axis_of_size_1(monkeypatch):
    network = tensors.CUBE | {"sizes": [3] * 3 + [1] * 300, "tensors": [list(range(303))]}
    rule = {"rule": "dimension", "modulus": 101, "seed": 0, "samples": 8}
    certificate, passes, offsets = tensors.stronger(network, rule, 2, 9), [], Tensor.offsets

    def watched(tensor, *groups):
        passes.extend(map(len, groups))
        return offsets(tensor, *groups)

    monkeypatch.setattr(Tensor, "offsets", watched)
    assert verified(certificate)
    assert 0 < sum(passes) < 300


def test_no_probe_is_seeded_before_the_file_has_shown_an_order_for_it(monkeypatch):
    """A circuit of a few bytes can have a million tensors. An order for them is a long file."""
    certificate = tensors.stronger(tensors.CUBE, tensors.DIMENSION, 2, 9)
    monkeypatch.setattr(limits, "MAX_WITNESS_ENTRIES", 1)
    assert "entries in a seeded array" in verdict(certificate)
    assert "stronger.order: expected" in verdict(
        changed(certificate, "evidence.stronger.order", [])
    )
