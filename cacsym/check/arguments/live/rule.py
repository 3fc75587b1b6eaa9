"""At given weights, an index counts only for its live values, and a matrix only for its rank."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from cacsym.check import prices
from cacsym.check.arguments.cut.rule import read_cut_indices
from cacsym.check.arguments.terms.rule import Terms, require_separated
from cacsym.check.core import meter
from cacsym.check.core.facts import AtLeast, AtMost, Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.products import Product
from cacsym.check.core.table import Rule
from cacsym.check.engine import linear
from cacsym.check.engine.matrices import Row
from cacsym.check.network.live import Support
from cacsym.check.network.matricizations import Matricization
from cacsym.check.network.tensors import Subject, TensorNetwork, as_tensors
from cacsym.check.network.weights import count_given

_LIVE_VALUES = Fact("live_values")


class LiveCut(NamedTuple):
    network: TensorNetwork  #: with given weights
    indices: Sequence[int]  #: those that touch both sides
    matrices: Sequence[int]  #: the tensors that the cut goes through, which have two axes


class LiveTerms(NamedTuple):
    network: TensorNetwork  #: with given weights
    terms: Terms


def _given_tensors(upper: Field, about: Matricization[Subject]) -> TensorNetwork:
    if about.network.weights is None:
        upper["rule"].reject("live values need given weights")
    return as_tensors(about.network, upper)


def read_live_cut(upper: Field, about: Matricization[Subject]) -> LiveCut:
    network = _given_tensors(upper.only("rule", "row_tensors", "matrices"), about)
    matrices = upper["matrices"].subset(len(network.tensors))
    return LiveCut(
        network, read_cut_indices(upper, network, about.sides(), matrices), sorted(matrices)
    )


def live_cut_bound(cut: LiveCut, about: Matricization[Subject], rank: AtLeast) -> AtMost:
    support = Support(cut.network)
    live = support.live()
    factors = [len(live[index]) for index in cut.indices]
    for number in cut.matrices:
        factors.append(_rank(row for _, row in support.nonzeros(number, live)))
    cost = Product((factor, 1) for factor in factors)
    return AtMost("live_cut_cost", about.valid, Fact("live_cut_bound", _LIVE_VALUES), bound=cost)


def _rank(rows: Iterable[Row]) -> int:
    """The rank over the rationals. Repeated rows are dropped, as full rank is cheap to show."""
    distinct = [row for row, _ in groupby(sorted(rows))]
    meter.require_room(sum(map(len, distinct)))
    return linear.rank({(i, j): x for i, row in enumerate(distinct) for j, x in row}, None)


def read_live_terms(upper: Field, about: Matricization[Subject]) -> LiveTerms:
    network, indices = _given_tensors(upper.only("rule", "indices"), about), upper["indices"]
    return LiveTerms(network, Terms(indices, indices.subset(len(network.sizes))))


def shallow_from_live_values(
    evidence: LiveTerms, about: Matricization[Subject], rank: AtLeast
) -> AtMost:
    network, terms = evidence
    require_separated(terms, network)
    live = Support(network).live()
    width = Product((len(live[index]), 1) for index in terms.indices)
    premises = about.valid, Fact("shallow_from_indices"), _LIVE_VALUES
    return AtMost("live_terms_are_products", *premises, bound=width)


def _allowance(evidence: LiveCut | LiveTerms, about: Matricization[Subject]) -> int:
    network = evidence.network
    return prices.live_allowance(count_given(network.weights), len(network.tensors))


LIVE_CUT = Rule(read_live_cut, live_cut_bound, _allowance)
LIVE_TERMS = Rule(read_live_terms, shallow_from_live_values, _allowance)
