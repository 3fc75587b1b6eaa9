"""At all weights, the rank is at most the cost of any cut."""

from cacsym.check.arithmetic.channels import Side
from cacsym.check.arithmetic.products import Product
from cacsym.check.values.evidence import Cut
from cacsym.check.values.facts import AtMost, Fact
from cacsym.check.values.steps import Conv, Input, Pool, Step


def cut_bound(cut: Cut, valid: Fact) -> AtMost:
    """A vector costs its width unless all that feeds it is on the side of what reads it."""
    feeding: dict[Step[Side], set[Side]] = {}  # the sides of the inputs and convolutions pooled in
    costs = []
    for step in cut.steps:
        match step:
            case Input():
                feeding[step] = {step.side}
            case Pool():
                feeding[step] = feeding[step.left] | feeding[step.right]
            case Conv(label=side):
                feeding[step] = {side}
                if feeding[step.of] != {side}:
                    costs.append((step.of.node.width, step.places))
    return AtMost("cut_cost", valid, Fact("cut_bound"), bound=Product(costs))
