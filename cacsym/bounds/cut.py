"""The upper bound: a cheapest cut between the row inputs and the column inputs."""

from fractions import Fraction
from functools import lru_cache

from cacsym.bounds.steps import COLUMN, ROW, Step, places, upwards
from cacsym.powers import Powers
from cacsym.recursion import Recursive, recurse

#: How many times dearer than its best a subnetwork is when every writer of its vector is on the
#: row side, or on the column side. Beyond the vector's width it is cheaper to cut the vector.
Excess = tuple[Fraction | int, Fraction | int]


def minimum_cut(placed: Step) -> tuple[Powers, Step]:
    """The cost of a cheapest cut, and steps with each convolution's side. Linear in the steps."""
    excess = upwards(placed, _excess)
    paid: set[Step] = set()
    Task = tuple[Step, int | None]

    def assign(task: Task) -> Recursive[Task, Step]:
        """Put the vector's writers on this side, or each on its own best side."""
        step, side = task
        if not step.of:
            return step
        if len(step.of) == 2:
            return Step(step.node, ((yield step.of[0], side), (yield step.of[1], side)))
        child, options = step.of[0], excess[step.of[0]]
        if side is None:
            side = ROW if options[ROW] <= options[COLUMN] else COLUMN
        whole = options[side] < child.width
        conv = Step(step.node, ((yield child, side if whole else None),), side=side)
        if not whole:
            paid.add(conv)
        return conv

    free: Task = placed, None
    cut = recurse(assign, free)
    return Powers((step.of[0].width, n) for step, n in places(cut).items() if step in paid), cut


def _excess(step: Step, below: list[Excess]) -> Excess:
    if not below:
        return (1, step.width) if step.side == ROW else (step.width, 1)
    return _combine(step.width, *below)


@lru_cache(maxsize=4096)
def _combine(width: int, first: Excess, second: Excess | None = None) -> Excess:
    if second is not None:
        return min(width, first[0] * second[0]), min(width, first[1] * second[1])
    best = min(first)
    cap = Fraction(width)
    return min(cap, Fraction(first[0], best)), min(cap, Fraction(first[1], best))
