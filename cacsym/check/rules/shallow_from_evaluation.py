"""What an evaluation leaves may be the tensor itself, in another basis for some inputs."""

from cacsym.check.arithmetic.products import Product
from cacsym.check.refusals import Place
from cacsym.check.rules.rank_at_weights import Point
from cacsym.check.rules.structural_evaluation import STRUCTURAL_EVALUATION
from cacsym.check.values.facts import AtMost
from cacsym.check.values.notes import ChangeOfBasis

_NEEDS = "this needs a lossless evaluation at given weights that closes nothing"


def shallow_from_evaluation(point: Point | None, y: int, place: Place) -> AtMost:
    """Each nonzero entry is then a rank-one term."""
    if point is None or (whole := point.whole) is None:
        place.reject(_NEEDS)
    if not all(isinstance(note, ChangeOfBasis) for note in whole.evaluation.notes):
        place.reject(_NEEDS)
    if any(step.notes and step.node.inputs > 1 for step in whole.evaluation.steps):
        place.reject("this needs every change of basis to concern one input")
    premises = point.rank, STRUCTURAL_EVALUATION
    return AtMost("shallow_from_evaluation", *premises, bound=Product.of(len(whole.left)), y=y)
