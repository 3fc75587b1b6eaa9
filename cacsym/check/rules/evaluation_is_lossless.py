"""An evaluation that drops nothing gives the rank itself."""

from cacsym.check.refusals import Place
from cacsym.check.rules.rank_at_weights import Point
from cacsym.check.rules.structural_evaluation import STRUCTURAL_EVALUATION
from cacsym.check.values.facts import AtMost


def evaluation_is_lossless(point: Point, place: Place) -> AtMost:
    if point.whole is None:
        place.reject("only a lossless evaluation at given weights bounds from above")
    premises = point.rank, STRUCTURAL_EVALUATION
    return AtMost("evaluation_is_lossless", *premises, bound=point.whole.rank)
