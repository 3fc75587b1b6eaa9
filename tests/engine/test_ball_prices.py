"""The prices, against the work that the checker then counts."""

from fractions import Fraction

import pytest

from cacsym import distance, load_network, rank
from cacsym.bounds.spectrum.within import Within
from cacsym.claims.distance_arithmetic import require_measurable
from cacsym.network.partition import Partition
from cacsym.network.tensor_network import as_tensor_network
from tests.support.strategies import tensor_train, with_random_arrays, with_trained_arrays

CIRCUIT = as_tensor_network(load_network("1,5,5,5,5,7"))
TUCKER = load_network("ijkl,ai,bj,ck,dl->abcd", width=4, input_size=6)
RING = load_network("iaj,jbk,kcl,ldm,men,nfi->abcdef", width=3, input_size=3)


@pytest.mark.parametrize("weigh", [with_random_arrays, with_trained_arrays])
@pytest.mark.parametrize("shapes", [CIRCUIT, TUCKER, tensor_train(10, 8), tensor_train(160, 4)])
def test_the_price_of_a_distance(shapes, weigh):
    first, second = weigh(shapes, 0), weigh(shapes, 1)
    price = require_measurable(first, second).distance(first, second)
    assert price == pytest.approx(distance(first, second).proof.work, rel=0.1)


@pytest.mark.parametrize(
    ("shapes", "budget"), [(CIRCUIT, 40), (TUCKER, 64), (RING, 20), (RING, 64)]
)
def test_the_price_of_a_compression(shapes, budget):
    network, epsilon = with_trained_arrays(shapes, 0), Fraction(1, 10**9)
    price = Within(network, epsilon).bound(Partition("even"), budget).compression.price
    work = rank(network, "even", epsilon=epsilon, budget=budget).proof.work
    assert 0.9 * work < price < 1.5 * work
