"""Sums of positive terms do not vanish, so they need not be computed.

A *leaf* is an input, or a convolution that reads a leaf. Its matrix is the product of those that
lead to it from the input. A leaf *spans* its side if its channels are linearly independent. Where a
pool of leaves spans both sides, its channels are the entries of a diagonal, and the signs of the
weights above it show that none of them is lost.
"""

from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple, TypeAlias

from cacsym.check import prices
from cacsym.check.core.facts import AtLeast, Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.products import Product
from cacsym.check.core.table import Rule
from cacsym.check.engine.linear import independent, multiplied
from cacsym.check.engine.matrices import Listing, StoredMatrix
from cacsym.check.network.circuits import Circuit
from cacsym.check.network.matricizations import Matricization
from cacsym.check.network.partitions import Side
from cacsym.check.network.steps import Conv, Input, Note, Pool, Step, read_weighted_steps
from cacsym.check.network.weights import count_given

_FIELDS = {"input": ["side"], "conv": ["matrix", "basis"], "pool": []}

#: The evidence. Its matrices are the given weights, and a note says that a leaf spans its side.
Positivity: TypeAlias = tuple[Step[StoredMatrix], ...]


def read_positivity(lower: Field, about: Matricization[Circuit]) -> Positivity:
    if (given := about.network.weights) is None:
        lower["rule"].reject("positivity needs given weights")
    table = lower.only("rule", "steps")["steps"]
    return read_weighted_steps(table, about, _FIELDS, given.matrices, given.place, _read_basis)


def _read_basis(step: Field, width: int) -> Iterator[Note]:
    if "basis" in step:
        step["basis"].equals(True)
        yield Note(step["basis"])


class _Signs(NamedTuple):
    """What is known of a step's output."""

    of_leaves: bool  #: it is a leaf, or a pool of leaves alone
    spanned: frozenset[Side]  #: the sides that those leaves span
    positive: bool  #: every channel is positive when those leaves' inputs are all ones
    side: frozenset[Side] = frozenset()  #: that of a leaf's input


def positive_diagonal(steps: Positivity, about: Matricization[Circuit]) -> AtLeast:
    """The rank is at least the product of the widths of the pools that span both sides."""
    outputs: dict[Step[StoredMatrix], _Signs] = {}
    widths = []
    for step in steps:
        match step:
            case Input():
                side = frozenset([step.side])
                outputs[step] = _Signs(True, side, True, side)
            case Pool():
                a, b = outputs[step.left], outputs[step.right]
                spanned, positive = a.spanned | b.spanned, a.positive and b.positive
                outputs[step] = _Signs(a.of_leaves and b.of_leaves, spanned, positive)
            case Conv() if step.node.inputs == 1:
                outputs[step] = _leaf(step, outputs[step.of])
            case Conv():
                widths.append((_diagonal_length(step, outputs[step.of]), step.occurrences))
                outputs[step] = _Signs(False, frozenset(), True)
    lemmas = [Fact("positive_diagonal")]
    if any(_is_second_convolution(step) for step in steps):
        lemmas.append(Fact("leaves_compose"))
    return AtLeast("weights_are_positive", about.valid, *lemmas, bound=Product(widths))


def _is_second_convolution(step: Step[StoredMatrix]) -> bool:
    return isinstance(step, Conv) and isinstance(step.of, Conv) and step.node.inputs == 1


def _leaf(step: Conv[StoredMatrix], below: _Signs) -> _Signs:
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
    return _Signs(True, spanned, positive, below.side)


def _leaf_matrix(step: Conv[StoredMatrix], own: Listing) -> Listing:
    rows, lower = own, step.of
    while isinstance(lower, Conv):
        rows, lower = multiplied(rows, lower.label.listing(), lower.label.shape[1]), lower.of
    if rows.has_zero_row():
        (step.place / "matrix").reject("a row of the product down to the input is zero")
    return rows


def _diagonal_length(step: Conv[StoredMatrix], below: _Signs) -> int:
    """What a convolution above the leaves multiplies the bound by. No term may be negative."""
    smallest = _nonzero_rows(step).smallest()
    for basis in step.notes:
        basis.place.reject("only a convolution of one input may have this note")
    if below.of_leaves and len(below.spanned) == 2 and smallest > 0:
        return step.of.node.width
    if smallest < 0 or not below.positive:
        (step.place / "matrix").reject("a term here may be negative")
    return 1


def _nonzero_rows(step: Conv[StoredMatrix]) -> Listing:
    matrix = step.label.listing()
    if matrix.has_zero_row():
        (step.place / "matrix").reject("a row is zero")
    return matrix


def _allowance(steps: Positivity, about: Matricization[Circuit]) -> int:
    return prices.allowance(count_given(about.network.weights), len(steps))


POSITIVITY = Rule(read_positivity, positive_diagonal, _allowance)
