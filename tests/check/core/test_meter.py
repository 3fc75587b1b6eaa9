"""No primitive is free, and more work never costs less. No test here fixes a price."""

import inspect
from dataclasses import replace

import pytest

from cacsym.check import limits, prices
from cacsym.check.arguments.evaluation.channels import Channels, Selection
from cacsym.check.arguments.evaluation.witnesses import read_witness
from cacsym.check.core.fields import Field
from cacsym.check.core.meter import Budget, hold, metering
from cacsym.check.core.refusals import Place
from cacsym.check.network.weights import read_weights
from tests.support.outcomes import past, refusal
from tests.support.readers import binary

N = 40
ONE = Channels(1, 1, [{(0, 0): 1}], None)
ONES = Channels(N, 1, [{(i, 0): 1 for i in range(N)}], None)
LONG = Channels(1, 1, [{(0, 0): 2 ** (256 * N)}], None)
FIRST = Selection((0,), Place())


def witness(**entry):
    return read_witness(Field([{"shape": [N, N], **entry}]))[0]


def given(entry):
    return read_weights(Field([entry])).matrices[0]


#: Each handles at least N squared entries.
WORK = {
    "seeded rows": lambda: witness(seed=0).distinct_rows(),
    "binary rows": lambda: given(binary([[1] * N] * N)).distinct_rows(),
    "decimal rows": lambda: given(
        {"denominator": "1", "rows": ["1 " * N * N + "1"] * 9}
    ).distinct_rows(),
    "columns": lambda: witness(name="all1_matrix").columns(),
    "dense": lambda: witness(name="all1_matrix").dense(),
    "picked": lambda: ONE.picked([0], N * N),
    "kronecker": lambda: ONES.kronecker(ONES),
    "gathering": lambda: Channels(1, 1, [{}] * N * N, None).combined([]),
    "packed combinations": lambda: replace(ONE, modulus=7).combined([[(0, 1)]] * N * N),
    "long combination": lambda: LONG.combined([[(0, 2 ** (256 * N))]]),
    "long kronecker": lambda: LONG.kronecker(LONG),
}
#: Each makes or reads N entries' worth at least.
ROOM = {
    "what is held": lambda: hold(N),
    "many combinations": lambda: ONE.combined([[(0, 1)]] * N),
    "a long combination": lambda: LONG.combined([[(0, 1)]]),
    "a long product": lambda: LONG.kronecker(ONE),
    "what a contraction reads": lambda: ONES.contracted(Channels(1, 1, [{}], None), FIRST, None),
    "what a contraction makes": lambda: ONE.contracted(ONES, None, None),
}


@pytest.mark.parametrize("name", WORK)
def test_work_is_paid_for(name):
    with metering(Budget(Place(), 2 * N)):
        assert refusal(WORK[name]) == past("the certificate", 2 * N, "units of work")


@pytest.mark.parametrize("name", ROOM)
def test_entries_need_room(monkeypatch, name):
    monkeypatch.setattr(limits, "MAX_ENTRIES", N - 1)
    with metering(Budget(Place(), 10**6)):
        assert refusal(ROOM[name]) == past("the certificate", N - 1, "matrix entries at a time")


PRICES = "parsing scanning probing gathering packed_combination sparse_combination kronecker "
PRICES += "factoring splitting elimination integer_pivot span box"


@pytest.mark.parametrize("name", PRICES.split())
@pytest.mark.parametrize("size", [1, 1000])
def test_a_price_is_a_whole_number_that_grows_with_each_size(name, size):
    price = getattr(prices, name)
    sizes = dict.fromkeys(inspect.signature(price).parameters, size)
    for key in sizes:
        more = price(**sizes | {key: 100 * size})
        assert isinstance(more, int)
        assert 0 <= price(**sizes) < more
