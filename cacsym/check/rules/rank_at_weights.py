"""A lower bound on the rank at one point of the weight space: the given weights, or a witness."""

from typing import NamedTuple

from cacsym.check.rules.positive_diagonal import positive_diagonal
from cacsym.check.rules.purity_bound import purity_bound
from cacsym.check.rules.structural_evaluation import (
    STRUCTURAL_EVALUATION,
    Evaluated,
    structural_evaluation,
)
from cacsym.check.values.circuits import Circuit
from cacsym.check.values.evidence import LowerEvidence, Positivity
from cacsym.check.values.facts import AtLeast, Fact
from cacsym.check.values.purity import Purity


class Point(NamedTuple):
    """What is known at that point. Without given weights it is not yet a claim."""

    rank: AtLeast
    whole: Evaluated | None  #: the evaluation, if it was lossless and at the given weights


def rank_at_weights(circuit: Circuit, evidence: LowerEvidence, valid: Fact) -> Point:
    if isinstance(evidence, Purity):
        return Point(purity_bound(evidence, valid), None)
    if isinstance(evidence, Positivity):
        return Point(positive_diagonal(evidence, valid), None)
    evaluated, given = structural_evaluation(evidence, circuit.y), circuit.weights is not None
    premises = [valid, STRUCTURAL_EVALUATION]
    if evidence.modulus is not None:
        premises.append(Fact("minor_modulo_prime", modulus=evidence.modulus))
    point = "given" if given else "witness's"
    rank = AtLeast("rank_at_weights", *premises, bound=evaluated.rank, point=point)
    return Point(rank, evaluated if given and evidence.lossless else None)
