"""Multiply the network out: one rank-one term for each choice of a channel in its lowest pools."""

from collections.abc import Sequence

from cacsym.check.arithmetic.matrices import Matrix
from cacsym.check.arithmetic.products import Product
from cacsym.check.values.facts import AtMost, Fact
from cacsym.check.values.steps import Conv, Pool, Step


def shallow_from_terms(steps: Sequence[Step[Matrix]], y: int, valid: Fact) -> AtMost:
    """A pool counts if a convolution reads it and it has a child with one input, at any nesting."""
    has_single: set[Step[Matrix]] = set()
    widths = []
    for step in steps:
        if step.node.inputs == 1 or (
            isinstance(step, Pool) and has_single.intersection(step.children)
        ):
            has_single.add(step)
        elif isinstance(step, Conv) and step.of in has_single:
            widths.append((step.of.node.width, step.places))
    return AtMost("shallow_from_terms", valid, bound=Product(widths), y=y)
