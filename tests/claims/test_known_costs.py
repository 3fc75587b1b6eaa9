"""A job within an error that is past the checker's limits is refused before any work."""

import numpy as np
import pytest

from cacsym import LimitError, NoProofError, certify, distance, flatten, load_network, rank
from cacsym.bounds.cp.fit import Fitter
from cacsym.bounds.spectrum import compression, zero
from cacsym.certificate import sealed
from cacsym.check import limits
from cacsym.network.tensor_network import TensorNetwork
from tests.support.strategies import tensor_train, with_random_arrays


@pytest.fixture
def no_work(monkeypatch):
    """Neither the frames nor the checker may start."""
    monkeypatch.setattr(compression, "spanning_frame", None)
    monkeypatch.setattr(sealed, "encode", None)
    monkeypatch.setattr(Fitter, "run", None)


def complete_bipartite(visible, hidden):
    tensors = [(None, (v, ~h)) for v in range(visible) for h in range(hidden)]
    sizes = dict.fromkeys(range(-hidden, visible), 2)
    return with_random_arrays(TensorNetwork.named(tensors, sizes, range(visible)), 0)


@pytest.mark.parametrize("prove", [certify, lambda network, **more: rank(network, "even", **more)])
def test_a_norm_that_cannot_be_held(prove, no_work, monkeypatch):
    monkeypatch.setattr(zero, "Minor", None)
    with pytest.raises(LimitError, match="with itself is past the checker's memory"):
        prove(complete_bipartite(30, 14), epsilon="1/10")


def test_all_lines_need_no_norm(monkeypatch):
    monkeypatch.setattr(limits, "MAX_WRITTEN_OUT", 0)
    network = complete_bipartite(4, 4)
    expected = rank(network, "even", epsilon="1/10").claim
    monkeypatch.setattr(compression.BallPrices, "inner_product", lambda *_: np.inf)
    assert rank(network, "even", epsilon="1/10").claim == expected
    with pytest.raises(LimitError, match="with itself"):
        rank(network, "even", epsilon="1/10", budget=3)


@pytest.mark.parametrize(
    ("job", "limit"),
    [
        (lambda train: flatten(train, epsilon="1/10"), 1_000_000),
        (lambda train: rank(train, "first-half", epsilon="1/10"), 400_000),
    ],
    ids=["flatten", "rank"],
)
def test_a_chain_whose_balls_need_too_many_bits(job, limit, no_work, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BALL_WORK", limit)
    monkeypatch.setattr(limits, "MAX_SPECTRUM_WORK", 0)
    with pytest.raises(LimitError, match=r"units of work at the \d+ bits that it needs"):
        job(with_random_arrays(tensor_train(200, 4), 0))


def test_a_distance_that_neither_balls_nor_floats_can_afford(no_work, monkeypatch):
    for limit in "MAX_BALL_WORK", "MAX_SPECTRUM_WORK":
        monkeypatch.setattr(limits, limit, 1000)
    train = with_random_arrays(tensor_train(200, 4), 0)
    with pytest.raises(LimitError, match="units of work"):
        distance(train, train)


def test_a_fit_stops_at_a_width_that_can_be_checked(data, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BALL_WORK", 60_000)
    network = load_network(data / "weights" / "trained-quad-tree-2x4.json")
    with pytest.raises(NoProofError, match=r"stops at width (\d+), .* is 0\.\d+, at width \1$"):
        flatten(network, epsilon="1/100")


def test_no_fit_is_tried_where_the_purity_rules_it_out(monkeypatch):
    monkeypatch.setattr(Fitter, "run", None)
    with pytest.raises(NoProofError, match=r"stops at width \d+, and this network seems to need"):
        flatten(with_random_arrays(tensor_train(48, 3), 0), epsilon="1/10")
