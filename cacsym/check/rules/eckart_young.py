"""The least rank within an error, from the least error at each rank."""

from fractions import Fraction

from cacsym.check.arithmetic.products import Product
from cacsym.check.refusals import Place
from cacsym.check.values.facts import AtLeast, AtMost, Fact
from cacsym.check.values.spectra import Spectrum

ECKART_YOUNG = Fact("eckart_young")


def tail_is_large(
    spectrum: Spectrum, epsilon: Fraction, rank: int, enclosed: Fact, place: Place
) -> AtLeast:
    """No matrix of a lower rank is within epsilon. `rank` is at least 1."""
    if rank > len(spectrum.errors) or spectrum.errors[rank - 1].low <= epsilon:
        place.reject("the singular values do not prove this bound")
    premises = enclosed, ECKART_YOUNG
    return AtLeast("tail_is_large", *premises, bound=Product.of(rank), epsilon=epsilon)


def tail_is_small(
    spectrum: Spectrum, epsilon: Fraction, rank: int, enclosed: Fact, place: Place
) -> AtMost:
    """Some matrix of at most this rank is within epsilon."""
    if rank >= len(spectrum.errors) or spectrum.errors[rank].high > epsilon:
        place.reject("the singular values do not prove this bound")
    return AtMost("tail_is_small", enclosed, bound=Product.of(rank), epsilon=epsilon)
