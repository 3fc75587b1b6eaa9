"""Which inputs index the rows of a matricization, and which the columns."""

from bisect import bisect_left
from collections.abc import Callable
from itertools import pairwise

from cacsym.check.problem import Problem
from cacsym.check.reading import Field

SIDES = ("row", "column")
_VARIABLE = "(?:0|[1-9][0-9]{0,39})"

#: For `count` inputs from the `start`-th on: their side if they have only one. Otherwise a number
#: that two such runs share only if they are partitioned alike.
Partition = Callable[[int, int], str | int]


def read_partition(field: Field, problem: Problem) -> Partition:
    text = field.text(
        f"even|first-half|blocks:[1-9][0-9]{{0,39}}|{_VARIABLE}(?:,{_VARIABLE})*+",
        "even, first-half, blocks:K or a list of variables",
    )
    if text == "first-half":
        by_variable = _first(problem.inputs // 2)
    elif text == "even" or text.startswith("blocks:"):
        by_variable = _blocks(1 if text == "even" else int(text.removeprefix("blocks:")))
    else:
        rows = [int(variable) for variable in text.split(",")]
        if any(a >= b for a, b in pairwise([*rows, problem.inputs])):
            field.expected(f"increasing variables below {problem.inputs}")
        by_variable = _listed(rows)
    if problem.variables is None:
        return by_variable
    return _listed([i for i, v in enumerate(problem.variables) if by_variable(v, 1) == "row"])


def name_rows(field: Field) -> str:
    """The partition in a few words, for a sentence."""
    text = field.text()
    if len(text) <= 80:
        return text
    return f"{text[:60].rpartition(',')[0]},... ({text.count(',') + 1} variables, in {field.place})"


def _first(rows: int) -> Partition:
    return lambda start, n: "row" if start + n <= rows else "column" if start >= rows else start


def _blocks(size: int) -> Partition:
    def partition(start: int, count: int) -> str | int:
        block = start // size
        return SIDES[block % 2] if block == (start + count - 1) // size else start % (2 * size)

    return partition


def _listed(rows: list[int]) -> Partition:
    def partition(start: int, count: int) -> str | int:
        inside = bisect_left(rows, start + count) - bisect_left(rows, start)
        return "row" if inside == count else "column" if inside == 0 else start

    return partition
