"""A matrix of purity P has rank at least 1 / P, and one within relative error epsilon of it has
rank at least (1 - epsilon^2)^2 / P."""

from cacsym.check import prices
from cacsym.check.arguments.purity.evidence import Purity, read_purity, read_purity_of_circuit
from cacsym.check.arguments.purity.walk import PURITY_BITS, purity
from cacsym.check.core.facts import AtLeast, Fact
from cacsym.check.core.products import Product
from cacsym.check.core.refusals import Place
from cacsym.check.core.spectra import Errors
from cacsym.check.core.table import Rule
from cacsym.check.engine.rounding import ball_of, power_of
from cacsym.check.network.matricizations import Matricization, Within, read_name
from cacsym.check.network.tensors import Subject
from cacsym.check.network.weights import count_given
from cacsym.check.precision import working_precision


def purity_bound(evidence: Purity, about: Matricization[Subject]) -> AtLeast:
    """A rank is a whole number, so it is at least the bound if 1 / P is above the bound less 1."""
    network, ends, place = evidence.network, evidence.ends, evidence.place
    most = purity(network, ends, place, evidence.roots, evidence.filters)
    with working_precision(PURITY_BITS):
        if not (most.is_finite() and (power_of(evidence.bound) - 1) * most < 1):
            (place / "bound").reject("the purity does not prove this bound")
    return AtLeast("purity_at_weights", about.valid, Fact("purity_bound"), bound=evidence.bound)


def approximate_purity(name: Place, about: Within) -> AtLeast:
    """The fact carries a lower bound on 1 / P. Filters would change the norm, so there are none."""
    network, epsilon, (rank, place) = about.network, about.epsilon, about.least
    most, kept = purity(network, network.ends(about.partition), place), 1 - epsilon**2
    with working_precision(PURITY_BITS):
        if not (most.is_finite() and most > 0):
            place.reject("the tensor cannot be told from zero")
        if not (power_of(rank) - 1) * most < ball_of(kept) ** 2:
            place.reject("the purity does not prove this bound")
        mantissa, exponent = map(int, (1 / most).lower().man_exp())
    premises = about.valid, Fact("approximate_purity", Fact("eckart_young"))
    found = Errors(inverse_purity=Product([(mantissa, 1), (2, exponent)]))
    lemma = "approximate_purity_at_weights"
    return AtLeast(lemma, *premises, bound=rank, epsilon=epsilon, found=found)


def _allowance(evidence: Purity, about: Matricization[Subject]) -> int:
    return prices.ball_allowance(count_given(evidence.network.weights))


PURITY = Rule(read_purity, purity_bound, _allowance)
PURITY_OF_CIRCUIT = Rule(read_purity_of_circuit, purity_bound, _allowance)
PURITY_WITHIN = Rule(read_name, approximate_purity)
