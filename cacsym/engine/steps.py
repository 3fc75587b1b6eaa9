"""Steps: the network with notes at each place, which is what a proof's evidence consists of.

docs/rules.md gives the notes their meaning. Places with equal notes share one step.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from cacsym.network import Convnet, Network
from cacsym.network.matrices import RationalMatrix, RepeatedRows, SeededMatrix, Shape
from cacsym.network.partition import ROW

T = TypeVar("T")


@dataclass(eq=False, slots=True)
class Step:
    """Treated as immutable once it is part of a proof, and compared by identity."""

    node: Convnet
    of: tuple[Step, ...] = ()
    side: int | None = None
    matrix: int | RepeatedRows | SeededMatrix | None = None  #: an int counts in a list of matrices
    probes: int | None = None
    seed: int | None = None
    rows: Sequence[int] | None = None
    columns: Sequence[int] | None = None
    close: tuple[int, int] | None = None
    span: Sequence[int] | None = None
    basis: bool = False

    @property
    def width(self) -> int:
        return self.node.output_size

    @property
    def input_shape(self) -> tuple[int, int]:
        """Of an input's channels, as matrices: a vector on the row side is a column."""
        length = self.probes or self.width
        return (length, 1) if self.side == ROW else (1, length)

    def probe_vectors(self) -> SeededMatrix:
        """The channels of an input that has probes."""
        return SeededMatrix(Shape(self.width, self.probes or 0), self.seed or 0)


def postorder(root: Step) -> list[Step]:
    """Each step once, children first. `distinct_nodes` says why this is not left to NetworkX."""
    order: dict[Step, None] = {}
    stack = [root]
    while stack:
        missing = [child for child in reversed(stack[-1].of) if child not in order]
        if missing:
            stack += missing
        else:
            order[stack.pop()] = None
    return list(order)


def upwards(root: Step, combine: Callable[[Step, list[T]], T]) -> dict[Step, T]:
    """`combine(step, results for its children)` for every step."""
    results: dict[Step, T] = {}
    for step in postorder(root):
        results[step] = combine(step, [results[child] for child in step.of])
    return results


def places(root: Step) -> Counter[Step]:
    """How many places in the tree each step stands for."""
    counts = Counter([root])
    for step in reversed(postorder(root)):
        for child in step.of:
            counts[child] += counts[step]
    return counts


def given(step: Step, network: Network) -> RationalMatrix:
    """The given matrix that a convolution step names."""
    weights: Any = network.weights
    matrix: RationalMatrix = weights[step.matrix]
    return matrix
