"""Fix an index for every input but one. What remains is a vector, so one rank-one term."""

from collections.abc import Sequence

from cacsym.check.arithmetic.matrices import Matrix
from cacsym.check.arithmetic.products import Product
from cacsym.check.values.facts import AtMost, Fact
from cacsym.check.values.steps import Input, Step


def shallow_from_entries(steps: Sequence[Step[Matrix]], y: int, valid: Fact) -> AtMost:
    sizes = [(step.node.width, step.places) for step in steps if isinstance(step, Input)]
    largest = max(size for size, _ in sizes)
    return AtMost("shallow_from_entries", valid, bound=Product([*sizes, (largest, -1)]), y=y)
