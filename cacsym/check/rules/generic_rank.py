"""A rank that is reached at one point is reached at almost all."""

from cacsym.check.values.facts import AtLeast, Fact
from cacsym.check.values.tensors import Subject

LEBESGUE_MPOLY_ZERO_SET = Fact("lebesgue_mpoly_zero_set")


def generic_rank(at_witness: AtLeast) -> AtLeast:
    return AtLeast("generic_rank", at_witness, LEBESGUE_MPOLY_ZERO_SET, bound=at_witness.bound)


def rank_in_scope(subject: Subject, at_point: AtLeast) -> AtLeast:
    """The bound for the weights that a claim is about: the given ones, or else almost all."""
    return generic_rank(at_point) if subject.weights is None else at_point
