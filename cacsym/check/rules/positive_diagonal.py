"""Sums of positive terms do not vanish, so they need not be computed.

A *leaf* is an input, or the one convolution that reads it. A leaf *spans* its side if its channels
are linearly independent. Where a pool of leaves spans both sides, its channels are the entries of a
diagonal, and the signs of the weights above it show that none of them is lost.
"""

from typing import NamedTuple

from cacsym.check.arithmetic.channels import Side
from cacsym.check.arithmetic.linear import independent
from cacsym.check.arithmetic.matrices import Matrix
from cacsym.check.arithmetic.products import Product
from cacsym.check.values.evidence import Positivity
from cacsym.check.values.facts import AtLeast, Fact
from cacsym.check.values.steps import Conv, Input, Pool, Step


class _Vector(NamedTuple):
    """What is known of a step's output."""

    of_leaves: bool  #: it is a leaf, or a pool of leaves alone
    spanned: frozenset[Side]  #: the sides that those leaves span
    positive: bool  #: every channel is positive when those leaves' inputs are all ones


def positive_diagonal(evidence: Positivity, valid: Fact) -> AtLeast:
    """The rank is at least the product of the widths of the pools that span both sides."""
    vectors: dict[Step[Matrix], _Vector] = {}
    widths = []
    for step in evidence.steps:
        match step:
            case Input():
                vectors[step] = _Vector(True, frozenset([step.side]), True)
            case Pool():
                a, b = vectors[step.left], vectors[step.right]
                spanned, positive = a.spanned | b.spanned, a.positive and b.positive
                vectors[step] = _Vector(a.of_leaves and b.of_leaves, spanned, positive)
            case Conv() if step.node.inputs == 1:
                vectors[step] = _leaf(step)
            case Conv():
                widths.append((_diagonal_length(step, vectors[step.of]), step.places))
                vectors[step] = _Vector(False, frozenset(), True)
    lemma = Fact("positive_diagonal")
    return AtLeast("weights_are_positive", valid, lemma, bound=Product(widths))


def _leaf(step: Conv[Matrix]) -> _Vector:
    rows = _nonzero_rows(step)
    if not isinstance(step.of, Input):
        step.place.reject("the rule allows one convolution between an input and its pool")
    spanned: frozenset[Side] = frozenset()
    for basis in step.notes:
        if not independent(rows):
            basis.place.reject("the rows are not linearly independent")
        spanned = frozenset([step.of.side])
    return _Vector(True, spanned, all(sum(row) > 0 for row in rows))


def _diagonal_length(step: Conv[Matrix], below: _Vector) -> int:
    """What a convolution above the leaves multiplies the bound by. No term may be negative."""
    smallest = min(map(min, _nonzero_rows(step)))
    for basis in step.notes:
        basis.place.reject("only a convolution of one input may have this note")
    if below.of_leaves and len(below.spanned) == 2 and smallest > 0:
        return step.of.node.width
    if smallest < 0 or not below.positive:
        (step.place / "matrix").reject("a term here may be negative")
    return 1


def _nonzero_rows(step: Conv[Matrix]) -> list[list[int]]:
    rows = step.label.dense()
    if not all(map(any, rows)):
        (step.place / "matrix").reject("a row is zero")
    return rows
