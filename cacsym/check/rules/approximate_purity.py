"""Any matrix within relative error epsilon of M has rank at least (1 - epsilon^2)^2 / P."""

from fractions import Fraction

from cacsym.check.arithmetic.balls import power_of
from cacsym.check.arithmetic.products import Product
from cacsym.check.precision import working_precision
from cacsym.check.refusals import Place
from cacsym.check.rules.eckart_young import ECKART_YOUNG
from cacsym.check.rules.purity_bound import purity
from cacsym.check.values.facts import AtLeast, Fact
from cacsym.check.values.tensors import Ends, TensorNetwork

_BITS = 128


def approximate_purity(
    network: TensorNetwork, ends: Ends, epsilon: Fraction, rank: Product, valid: Fact, place: Place
) -> tuple[AtLeast, Product]:
    """The fact, and a lower bound on 1 / P. Filters would change the norm, so there are none."""
    from flint import arb

    most, kept = purity(network, ends, place), 1 - epsilon**2
    with working_precision(_BITS):
        if not (most.is_finite() and most > 0):
            place.reject("the tensor cannot be told from zero")
        if not (power_of(rank) - 1) * most < (arb(kept.numerator) / kept.denominator) ** 2:
            place.reject("the purity does not prove this bound")
        mantissa, exponent = map(int, (1 / most).lower().man_exp())
    premises = valid, Fact("approximate_purity", ECKART_YOUNG)
    fact = AtLeast("approximate_purity_at_weights", *premises, bound=rank, epsilon=epsilon)
    return fact, Product([(mantissa, 1), (2, exponent)])
