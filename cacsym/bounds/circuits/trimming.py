"""Fix as many inputs as a target rank allows, so that a minor on the rest stays small.

A fixed input reads one pseudo-random vector; a partly fixed one reads a few. The cut of the
trimmed network stands in for its rank. It only guides the search: evaluation gives the bound.
"""

from bisect import bisect_left
from dataclasses import replace
from typing import NamedTuple

from cacsym.engine.steps import Step, upwards
from cacsym.network import Conv, Input, Pool
from cacsym.network.partition import ROW
from cacsym.recursion import Recursive, recurse


class _Costs(NamedTuple):
    """The cheapest cut of one part of the network, capped at the goal.

    The three cases are the sides of the inputs and convolutions by which it touches a vector.
    """

    all_rows: int
    all_columns: int
    any_side: int


_FREE = _Costs(1, 1, 1)


class _Visit(NamedTuple):
    step: Step
    start: int  #: its first input, which serves as a seed
    rest: _Costs | None  #: of the rest of the network; None within a subnetwork that is fixed
    width: int  #: what it costs to cut between the two


def trim(placed: Step, goal: int, whole_inputs: bool) -> Step:
    """Steps with as few probes as keep the cut at `goal`. Only fixed steps stand in many places.

    With `whole_inputs`, an input is either fixed or left alone. One pass, from left to right.
    """

    def join(a: _Costs, b: _Costs) -> _Costs:
        return _Costs(min(goal, a[0] * b[0]), min(goal, a[1] * b[1]), min(goal, a[2] * b[2]))

    def through(costs: _Costs, width: int) -> _Costs:
        """The costs as seen from the other end of a convolution that touches this vector."""
        cut = width * costs.any_side
        rows, columns = min(costs.all_rows, cut), min(costs.all_columns, cut)
        return _Costs(rows, columns, min(rows, columns))

    def leaf(step: Step, probes: int) -> _Costs:
        cut = min(goal, probes)
        return _Costs(1, cut, 1) if step.side == ROW else _Costs(cut, 1, 1)

    def untrimmed(step: Step, below: list[_Costs]) -> _Costs:
        match step.node:
            case Input():
                return leaf(step, step.width)
            case Conv():
                return through(below[0], step.of[0].width)
            case Pool():
                return join(*below)

    before = upwards(placed, untrimmed)
    seeds: dict[Step, int] = {}

    def visit(where: _Visit) -> Recursive[_Visit, tuple[Step, _Costs]]:
        step, start, rest, width = where

        def enough(costs: _Costs) -> bool:
            return rest is None or through(join(rest, costs), width).any_side >= goal

        if isinstance(step.node, Input):
            fewer = range(1, step.width)
            probes = 1 + bisect_left(fewer, True, key=lambda count: enough(leaf(step, count)))
            if probes == step.width or (whole_inputs and probes > 1):
                return replace(step), before[step]
            return replace(step, probes=probes, seed=start % 2**53), leaf(step, probes)
        if rest is None or enough(_FREE):  # a fixed subnetwork is the same wherever it stands
            fixed = []
            for child in step.of:
                fixed.append((yield _Visit(child, seeds.setdefault(child, len(seeds)), None, 1))[0])
            return replace(step, of=tuple(fixed)), _FREE
        if isinstance(step.node, Conv):
            child, costs = yield _Visit(step.of[0], start, through(rest, width), step.of[0].width)
            return replace(step, of=(child,)), through(costs, child.width)
        left, a = yield _Visit(step.of[0], start, join(rest, before[step.of[1]]), width)
        right, b = yield _Visit(step.of[1], start + left.node.inputs, join(rest, a), width)
        return replace(step, of=(left, right)), join(a, b)

    return recurse(visit, _Visit(placed, 0, _FREE, 1))[0]
