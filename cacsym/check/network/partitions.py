"""Partitions: which variables index the rows of a matricization."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Literal, NamedTuple, cast

from cacsym.check.core.fields import Field
from cacsym.check.core.refusals import Place

Side = Literal["row", "column"]
SIDES: tuple[Side, Side] = "row", "column"


_VARIABLE = "(?:0|[1-9][0-9]{0,39})"


class Partition(NamedTuple):
    """Which inputs index the rows of a matricization. Inputs are counted from the left."""

    spelling: str  #: the certificate's, which speaks of variables
    place: Place
    rows_before: Callable[[int], int]  #: how many of the first n inputs are rows
    period: int  #: the sides repeat after this many inputs

    def pattern(self, start: int, count: int) -> Side | int:
        """For `count` inputs from the `start`-th on: their side, if they have only one.

        Otherwise a number that two such runs share only if they are partitioned alike.
        """
        rows = self.rows_before(start + count) - self.rows_before(start)
        return "row" if rows == count else "column" if rows == 0 else start % self.period

    def __str__(self) -> str:
        """The spelling, cut short if it is a long list."""
        text = self.spelling
        if len(text) <= 80:
            return text
        first = text[:60].rpartition(",")[0]
        return f"{first},... ({text.count(',') + 1} variables, in {self.place})"


def read_partition(field: Field, inputs: int, variables: Sequence[int] | None = None) -> Partition:
    """`variables` has that of each input from the left, unless the inputs read them in order."""
    in_order = _of_variables(field, inputs)
    if variables is None:
        return in_order
    rows = [i for i, v in enumerate(variables) if in_order.pattern(v, 1) == "row"]
    return in_order._replace(rows_before=partial(bisect_left, rows), period=inputs)


def read_side(field: Field) -> Side:
    return cast(Side, field["side"].choice(*SIDES))


def _of_variables(field: Field, variables: int) -> Partition:
    """The partition of inputs that read the variables in order."""
    text = field.text(
        f"even|first-half|blocks:[1-9][0-9]{{0,39}}|{_VARIABLE}(?:,{_VARIABLE})*+",
        "even, first-half, blocks:K or a list of variables",
    )
    if text == "first-half":
        return Partition(text, field, partial(min, variables // 2), variables)
    if text == "even" or text.startswith("blocks:"):
        k = 1 if text == "even" else int(text.removeprefix("blocks:"))
        return Partition(text, field, lambda n: n // (2 * k) * k + min(k, n % (2 * k)), 2 * k)
    rows = [int(variable) for variable in text.split(",")]
    if any(a >= b for a, b in pairwise([*rows, variables])):
        field.expected(f"increasing variables below {variables}")
    return Partition(text, field, partial(bisect_left, rows), variables)
