"""The circuit that a claim is about."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from cacsym.check.arithmetic.channels import Side
from cacsym.check.arithmetic.matrices import Matrix
from cacsym.check.refusals import Place


class Node(NamedTuple):
    """A row of the network's table. `inputs` and `convolutions` count those at or below it."""

    kind: Literal["input", "conv", "pool"]
    width: int
    children: tuple[int, ...]
    inputs: int
    convolutions: int


class Weights(NamedTuple):
    """Given matrices, each scaled to integers. That changes no rank and no sign."""

    matrices: tuple[Matrix, ...]
    digest: str
    denominators: tuple[int, ...]  #: a true weight is its matrix's entry over this


@dataclass(frozen=True)
class Circuit:
    """A network whose shapes fit together, one of its outputs, and any given weights."""

    nodes: tuple[Node, ...]  #: children before parents; the root is last
    rs: tuple[int, ...] | None  #: if it is one of the paper's models
    variables: tuple[int, ...] | None  #: of the inputs from the left, unless they are in order
    shared: bool
    y: int
    weights: Weights | None

    @property
    def inputs(self) -> int:
        return self.nodes[-1].inputs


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


class Depth(NamedTuple):
    """The depth of the network that is to compute the circuit's output."""

    value: int
    place: Place

    @property
    def block(self) -> int:
        """How many variables each unit of its last hidden layer reads."""
        return 1 << (self.value - 1)

    @property
    def blanks(self) -> dict[str, object]:
        return {"rival": self, "depth": self.value, "layer": self.value - 1}

    def __str__(self) -> str:
        """A bound holds only against a network whose last pool joins consecutive blocks."""
        if self.value == 1:
            return "a shallow network"
        pools = f"pools consecutive variables, in blocks of {self.block},"
        return f"a network of depth {self.value} that {pools}"
