"""The rank without counting, where every entry of the diagonal is a sum of positive terms.

A *leaf* is an input, or a convolution that reads one input. docs/theory.md proves the rule.
"""

from typing import NamedTuple

from cacsym.bounds import costs
from cacsym.bounds.linear import pay_for_independence
from cacsym.bounds.steps import Bound, Step, given, places, postorder
from cacsym.check import prices
from cacsym.network import Conv, Input, Network, Pool
from cacsym.powers import Powers


class _Vector(NamedTuple):
    """What is known of the inputs and convolutions whose product a step's vector is."""

    only_leaves: bool
    spanned: frozenset[int | None]  #: the sides on which one is a leaf with independent channels
    positive: bool  #: they are positive where every input is all ones


def positivity(root: Step, network: Network) -> Bound | None:
    """None if the signs do not allow it. Raises `TooCostly` past the checker's allowance."""
    vectors: dict[Step, _Vector] = {}
    widths: dict[Step, int] = {}
    for step in postorder(root):
        below = [vectors[child] for child in step.of]
        match step.node:
            case Input():
                vectors[step] = _Vector(True, frozenset([step.side]), True)
            case Pool():
                a, b = below
                vectors[step] = _Vector(
                    a.only_leaves and b.only_leaves,
                    a.spanned | b.spanned,
                    a.positive and b.positive,
                )
            case Conv(of=child):
                rows, (read,) = given(step, network).numerators, below
                if not all(map(any, rows)) or (isinstance(child, Conv) and child.inputs == 1):
                    return None
                if isinstance(child, Input):
                    spanned = read.spanned if step.basis else frozenset()
                    vectors[step] = _Vector(True, spanned, min(map(sum, rows)) > 0)
                    continue
                least = min(map(min, rows))
                if read.only_leaves and len(read.spanned) == 2 and least > 0:
                    widths[step] = child.output_size
                elif least < 0 or not read.positive:
                    return None
                vectors[step] = _Vector(False, frozenset(), True)
    counts = places(root)
    rank = Powers((width, counts[step]) for step, width in widths.items())
    return Bound(rank, root, _work(root, network), "positivity")


def _work(root: Step, network: Network) -> int:
    ledger = costs.Ledger(network, root)
    for step in postorder(root):
        if isinstance(step.node, Conv):
            matrix, (rows, columns) = given(step, network), step.node.shape
            ledger.pay(costs.of_reading(matrix) + prices.scanning(rows * columns))
            if step.basis:
                pay_for_independence(matrix.numerators, ledger)
    return ledger.spent
