"""A modulus holds from the inputs to the rank. Residues taken for integers could raise a rank."""

import pytest

from cacsym.check.arguments.evaluation.channels import Channels, Selection
from cacsym.check.core.meter import Budget, metering
from cacsym.check.core.refusals import Place
from tests.support.builder import column, conv, pair, pool, row
from tests.support.outcomes import bound, evaluated

P = 7
VECTORS = Channels(2, 1, [{(0, 0): 3, (1, 0): 5}, {(0, 0): 6, (1, 0): 3}], P)
OPERATIONS = {
    "selecting": lambda: Channels.selecting(0, 2, P),
    "units": lambda: Channels.units("column", 2, P),
    "seeded": lambda: Channels.seeded("row", 2, 2, 0, P),
    "seeded columns": lambda: Channels.seeded("column", 2, 2, 0, P),
    "combined": lambda: VECTORS.combined([[(0, 4), (1, -9)]]),
    "picked": lambda: VECTORS.picked([1], 2),
    "kronecker": lambda: VECTORS.kronecker(VECTORS),
    "selected": lambda: VECTORS.selected(Selection((1,), Place()), None),
    "factored": lambda: VECTORS.factored(1, 1)[0],  # the second is twice the first, modulo 7
}


@pytest.fixture
def _metered():
    with metering(Budget(Place(), 10**6)):
        yield


@pytest.mark.usefixtures("_metered")
@pytest.mark.parametrize("name", OPERATIONS)
def test_each_operation_gives_residues(name):
    channels = OPERATIONS[name]()
    assert channels.modulus == P
    assert all(0 < x < P for matrix in channels.matrices for x in matrix.values())


@pytest.mark.usefixtures("_metered")
def test_a_contraction_gives_residues_at_the_kept_places():
    assert VECTORS.contracted(VECTORS, Selection((3, 0), Place()), None) == {(0, 0): 6, (1, 0): 3}


@pytest.mark.parametrize("notes", [{}, {"close": [1, 1]}], ids=["left", "closed"])
def test_a_rank_is_modular(notes):
    singular = conv([[1, 1]], pool(row(2), conv([[3, 5], [6, 3]], column(2))), **notes)
    assert (bound(singular), bound(singular, modulus=P)) == (2, 1)


@pytest.mark.parametrize(
    "below", [conv([[1, 1, 0], [0, 1, 1]], row(3), basis=True), row(2, probes=2, seed=0)]
)
def test_the_modulus_outlives_a_note(below):
    tree = conv([[3, 5], [6, 3]], below, basis=True)
    assert bound(tree) == 1
    assert bound(tree, modulus=P).endswith("the channels are not linearly independent")


def test_a_step_that_closes_nothing_adds_no_rank():
    assert bound(pair([[1, 1]], rows=[0]), modulus=P) == 1


def test_what_comes_down_from_the_output_is_modular():
    tree = conv([[P, 1]], pool(row(2), column(2)))
    assert evaluated(tree, centre=2, modulus=P).left == {(1, 1): 1}
