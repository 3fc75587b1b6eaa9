"""Fix as many inputs as a target rank allows, so that a minor on the rest stays small.

A fixed input reads one pseudo-random vector; a partly fixed one reads a few. The cut of the
trimmed network stands in for its rank. It only guides the search: evaluation gives the bound.
"""

from bisect import bisect_left
from dataclasses import replace

from cacsym.bounds.steps import ROW, Step, upwards
from cacsym.recursion import Recursive, recurse

#: The cheapest cut of one part of the network, capped at the goal, when all that touches a vector
#: from this part is on the row side, on the column side, or anywhere.
_Costs = tuple[int, int, int]
_FREE: _Costs = (1, 1, 1)

#: A step, its first input, the costs of the rest of the network, and the cost of cutting there.
_Task = tuple[Step, int, _Costs | None, int]


def trim(placed: Step, goal: int, whole_inputs: bool) -> Step:
    """Steps with as few probes as keep the cut at `goal`. Only fixed steps stand in many places.

    With `whole_inputs`, an input is either fixed or left alone. One pass, from left to right.
    """

    def join(a: _Costs, b: _Costs) -> _Costs:
        return min(goal, a[0] * b[0]), min(goal, a[1] * b[1]), min(goal, a[2] * b[2])

    def through(costs: _Costs, width: int) -> _Costs:
        """The costs as seen from the other end of a convolution that touches this vector."""
        row, column = min(costs[0], width * costs[2]), min(costs[1], width * costs[2])
        return row, column, min(row, column)

    def leaf(step: Step, probes: int) -> _Costs:
        return (1, min(goal, probes), 1) if step.side == ROW else (min(goal, probes), 1, 1)

    def untrimmed(step: Step, below: list[_Costs]) -> _Costs:
        if len(below) == 1:
            return through(below[0], step.of[0].width)
        return join(*below) if below else leaf(step, step.width)

    before = upwards(placed, untrimmed)

    def visit(task: _Task) -> Recursive[_Task, tuple[Step, _Costs]]:
        step, start, rest, width = task

        def enough(costs: _Costs) -> bool:
            return rest is None or through(join(rest, costs), width)[2] >= goal

        if not step.of:
            probes = 1 + bisect_left(
                range(1, step.width), True, key=lambda m: enough(leaf(step, m))
            )
            if probes == step.width or (whole_inputs and probes > 1):
                return replace(step), before[step]
            return replace(step, probes=probes, seed=start % 2**53), leaf(step, probes)
        if rest is None or enough(_FREE):  # a fixed subnetwork is the same wherever it stands
            fixed = []
            for child in step.of:
                fixed.append((yield child, seeds.setdefault(child, len(seeds)), None, 1)[0])
            return replace(step, of=tuple(fixed)), _FREE
        if len(step.of) == 1:
            child, costs = yield step.of[0], start, through(rest, width), step.of[0].width
            return replace(step, of=(child,)), through(costs, child.width)
        left, a = yield step.of[0], start, join(rest, before[step.of[1]]), width
        right, b = yield step.of[1], start + left.node.inputs, join(rest, a), width
        return replace(step, of=(left, right)), join(a, b)

    seeds: dict[Step, int] = {}
    whole: _Task = placed, 0, _FREE, 1
    return recurse(visit, whole)[0]
