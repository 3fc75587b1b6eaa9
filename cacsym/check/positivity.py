"""The positivity rule: sums of positive terms do not vanish, so they need not be computed.

docs/theory.md proves the rule, as `positive_diagonal`.
"""

from typing import NamedTuple

from cacsym.check.linear import Budget, independent
from cacsym.check.matrices import Matrix
from cacsym.check.numbers import Product
from cacsym.check.steps import Notes, Step

NOTES: Notes = (("side",), ("matrix", "basis"), ())


class _Vector(NamedTuple):
    lowest: bool  #: only inputs, and convolutions of one input, write it
    sides: frozenset[str]  #: the sides on which such a writer's channels are independent
    positive: bool  #: every channel is positive when those writers' inputs are all ones


def positivity(steps: list[Step], matrices: dict[int, Matrix], budget: Budget) -> Product:
    """A lower bound on the rank: the widths of the lowest pools that join both sides."""
    vectors: list[_Vector] = []
    factors = []
    for i, step in enumerate(steps):
        below = [vectors[child] for child in step.of]
        if not below:
            vectors.append(_Vector(True, frozenset([step.field["side"].text()]), True))
        elif len(below) == 2:
            a, b = below
            vectors.append(
                _Vector(a.lowest and b.lowest, a.sides | b.sides, a.positive and b.positive)
            )
        else:
            budget.spend(3 * matrices[i].shape[0] * matrices[i].shape[1])
            rows = [[x for _, x in row] for row in budget.read(matrices[i])]
            if not all(map(any, rows)):
                step.field["matrix"].reject("a row is zero")
            smallest = min(map(min, rows))
            if step.node.inputs == 1:
                vectors.append(_lowest(step, below[0], rows, budget))
                continue
            step.field.only("node", "of", "matrix")
            if below[0].lowest and len(below[0].sides) == 2 and smallest > 0:
                factors.append((len(rows[0]), step.places))
            elif smallest < 0 or not below[0].positive:
                step.field["matrix"].reject("a term here may be negative")
            vectors.append(_Vector(False, frozenset(), True))
    return Product(factors)


def _lowest(step: Step, below: _Vector, rows: list[list[int]], budget: Budget) -> _Vector:
    """A convolution that reads one input directly."""
    if step.node.convolutions != 1:
        step.field.reject("the rule allows one convolution between an input and its pool")
    if "basis" in step.field:
        step.field["basis"].equals(True)
        if not independent(rows, budget):
            step.field["basis"].reject("the rows are not linearly independent")
    sides = below.sides if "basis" in step.field else frozenset()
    return _Vector(True, sides, all(sum(row) > 0 for row in rows))
