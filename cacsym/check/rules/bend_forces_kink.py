"""Where a function strays more than 2ε from a chord, whatever is within ε of it has a kink."""

from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from cacsym.check.arithmetic.products import Product
from cacsym.check.arithmetic.spans import values_at
from cacsym.check.refusals import Place
from cacsym.check.rules.one_kink_per_unit import ONE_KINK_PER_UNIT
from cacsym.check.rules.piece_count import Pieces
from cacsym.check.values.facts import AtLeast, Fact


class Bend(NamedTuple):
    """The ends of a chord, and a point between them."""

    start: Fraction
    middle: Fraction
    end: Fraction


class Bends(NamedTuple):
    epsilon: Fraction
    bends: tuple[Bend, ...]
    place: Place


def bend_forces_kink(pieces: Pieces, y: int, evidence: Bends) -> AtLeast:
    """Each kink lies strictly between its chord's ends, so touching chords share none."""
    epsilon, bends, place = evidence
    points = [t for bend in bends for t in bend]
    if any(a > b for a, b in pairwise([Fraction(0), *points, Fraction(1)])):
        place.reject("the points must lie in [0,1], and must not decrease")
    values = values_at(pieces.spans, points)
    for i, (a, m, b) in enumerate(bends):
        at_a, at_m, at_b = values[3 * i : 3 * i + 3]
        # The distance from the chord, times b - a. That is 0 unless a < m < b.
        if abs(at_m * (b - a) - at_a * (b - m) - at_b * (m - a)) <= 2 * epsilon * (b - a):
            (place / i).reject("the middle point is not more than twice epsilon from the chord")
    found = Fact("bends", pieces.fact, y=y, count=len(bends), epsilon=epsilon)
    premises = found, Fact("bend_forces_kink"), ONE_KINK_PER_UNIT
    bound = Product.of(len(bends))
    return AtLeast("width_from_bends", *premises, bound=bound, y=y, epsilon=epsilon)
