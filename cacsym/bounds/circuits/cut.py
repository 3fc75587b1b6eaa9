"""The upper bound: a cheapest cut between the row inputs and the column inputs.

The *factors* of a vector are the inputs and convolutions whose outputs its pools multiply. A
convolution costs its number of columns, unless all the factors that it reads are on its own side.
"""

from fractions import Fraction
from functools import lru_cache

from cacsym.bounds.bound import Bound
from cacsym.bounds.circuits.placed import placed_steps
from cacsym.bounds.matricization import Matricization
from cacsym.certificate.evidence import Cut, Upper
from cacsym.certificate.tables import StepTable
from cacsym.engine.steps import Step, places, upwards
from cacsym.network import Conv, Input, Network, Pool
from cacsym.network.partition import COLUMN, ROW
from cacsym.powers import Powers
from cacsym.recursion import Recursive, recurse

#: How many times dearer than its cheapest cut a subnetwork is when all factors of its vector are on
#: the row side, and when all are on the column side. It stops at the vector's width, where it is
#: cheaper to cut the vector.
Excess = tuple[Fraction | int, Fraction | int]
#: A step, and the side for all its factors; or None, which leaves each on its own best side.
_Demand = tuple[Step, int | None]


def cut_bound(matricization: Matricization[Network]) -> Bound[Upper]:
    cost, cut = minimum_cut(matricization.derived(placed_steps))
    return Bound(cost, lambda: Cut(StepTable(cut, matricization.network).rows))


def minimum_cut(placed: Step) -> tuple[Powers, Step]:
    """The cost of a cheapest cut, and steps with each convolution's side. Linear in the steps."""
    excess = upwards(placed, _excess)
    paid: set[Step] = set()

    def assign(demand: _Demand) -> Recursive[_Demand, Step]:
        step, side = demand
        if isinstance(step.node, Input):
            return step
        if isinstance(step.node, Pool):
            return Step(step.node, ((yield step.of[0], side), (yield step.of[1], side)))
        child, options = step.of[0], excess[step.of[0]]
        if side is None:
            side = ROW if options[ROW] <= options[COLUMN] else COLUMN
        uncut = options[side] < child.width
        conv = Step(step.node, ((yield child, side if uncut else None),), side=side)
        if not uncut:
            paid.add(conv)
        return conv

    free: _Demand = placed, None
    cut = recurse(assign, free)
    return Powers((step.of[0].width, n) for step, n in places(cut).items() if step in paid), cut


def _excess(step: Step, below: list[Excess]) -> Excess:
    match step.node:
        case Input():
            return (1, step.width) if step.side == ROW else (step.width, 1)
        case Conv():
            return above_convolution(step.width, below[0])
        case Pool():
            return above_pool(step.width, below[0], below[1])


@lru_cache(maxsize=4096)
def above_convolution(width: int, below: Excess) -> Excess:
    best, cap = min(below), Fraction(width)
    return min(cap, Fraction(below[ROW], best)), min(cap, Fraction(below[COLUMN], best))


@lru_cache(maxsize=4096)
def above_pool(width: int, left: Excess, right: Excess) -> Excess:
    return min(width, left[ROW] * right[ROW]), min(width, left[COLUMN] * right[COLUMN])
