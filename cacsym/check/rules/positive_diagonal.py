"""Sums of positive terms do not vanish, so they need not be computed.

A *leaf* is an input, or a convolution that reads a leaf. Its matrix is the product of those that
lead to it from the input. A leaf *spans* its side if its channels are linearly independent. Where a
pool of leaves spans both sides, its channels are the entries of a diagonal, and the signs of the
weights above it show that none of them is lost.
"""

from functools import cache, partial
from typing import NamedTuple

from cacsym.check.arithmetic.channels import Side
from cacsym.check.arithmetic.linear import independent, product
from cacsym.check.arithmetic.matrices import Listing, Matrix
from cacsym.check.arithmetic.products import Product
from cacsym.check.values.evidence import Positivity
from cacsym.check.values.facts import AtLeast, Fact
from cacsym.check.values.steps import Conv, Input, Pool, Step


class _Vector(NamedTuple):
    """What is known of a step's output."""

    of_leaves: bool  #: it is a leaf, or a pool of leaves alone
    spanned: frozenset[Side]  #: the sides that those leaves span
    positive: bool  #: every channel is positive when those leaves' inputs are all ones
    side: frozenset[Side] = frozenset()  #: that of a leaf's input


def positive_diagonal(evidence: Positivity, valid: Fact) -> AtLeast:
    """The rank is at least the product of the widths of the pools that span both sides."""
    vectors: dict[Step[Matrix], _Vector] = {}
    widths = []
    for step in evidence.steps:
        match step:
            case Input():
                side = frozenset([step.side])
                vectors[step] = _Vector(True, side, True, side)
            case Pool():
                a, b = vectors[step.left], vectors[step.right]
                spanned, positive = a.spanned | b.spanned, a.positive and b.positive
                vectors[step] = _Vector(a.of_leaves and b.of_leaves, spanned, positive)
            case Conv() if step.node.inputs == 1:
                vectors[step] = _leaf(step, vectors[step.of])
            case Conv():
                widths.append((_diagonal_length(step, vectors[step.of]), step.places))
                vectors[step] = _Vector(False, frozenset(), True)
    lemmas = [Fact("positive_diagonal")]
    if any(_is_second_convolution(step) for step in evidence.steps):
        lemmas.append(Fact("leaves_compose"))
    return AtLeast("weights_are_positive", valid, *lemmas, bound=Product(widths))


def _is_second_convolution(step: Step[Matrix]) -> bool:
    return isinstance(step, Conv) and isinstance(step.of, Conv) and step.node.inputs == 1


def _leaf(step: Conv[Matrix], below: _Vector) -> _Vector:
    """Where it can, this reads the answers off the last matrix, without the product.

    Weights that are not negative keep positive channels positive, and independent rows keep
    independent channels independent.
    """
    own = _nonzero_rows(step)
    whole = cache(partial(_leaf_matrix, step, own))
    positive = below.positive and own.smallest() >= 0
    positive = positive or min(whole().row_sums()) > 0
    spanned: frozenset[Side] = frozenset()
    for basis in step.notes:
        if not independent(own if below.spanned else whole()):
            basis.place.reject("the rows are not linearly independent")
        spanned = below.side
    return _Vector(True, spanned, positive, below.side)


def _leaf_matrix(step: Conv[Matrix], own: Listing) -> Listing:
    rows, lower = own, step.of
    while isinstance(lower, Conv):
        rows, lower = product(rows, lower.label.listing(), lower.label.shape[1]), lower.of
    if rows.has_zero_row():
        (step.place / "matrix").reject("a row of the product down to the input is zero")
    return rows


def _diagonal_length(step: Conv[Matrix], below: _Vector) -> int:
    """What a convolution above the leaves multiplies the bound by. No term may be negative."""
    smallest = _nonzero_rows(step).smallest()
    for basis in step.notes:
        basis.place.reject("only a convolution of one input may have this note")
    if below.of_leaves and len(below.spanned) == 2 and smallest > 0:
        return step.of.node.width
    if smallest < 0 or not below.positive:
        (step.place / "matrix").reject("a term here may be negative")
    return 1


def _nonzero_rows(step: Conv[Matrix]) -> Listing:
    matrix = step.label.listing()
    if matrix.has_zero_row():
        (step.place / "matrix").reject("a row is zero")
    return matrix
