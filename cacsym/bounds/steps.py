"""Steps: the network with notes at each place, which is what a proof's evidence consists of.

docs/certificates.md gives the notes their meaning. Places with equal notes share one step.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from cacsym.certificate import Json
from cacsym.network import Conv, Convnet, Network
from cacsym.network.convnet import distinct_nodes
from cacsym.network.matrices import RationalMatrix, Shape, SparseMatrix
from cacsym.powers import Powers

T = TypeVar("T")

ROW, COLUMN = 0, 1


class Seeded(NamedTuple):
    """A matrix of pseudo-random weights."""

    shape: Shape
    seed: int


@dataclass(eq=False, slots=True)
class Step:
    """Treated as immutable once it is part of a proof, and compared by identity."""

    node: Convnet
    of: tuple[Step, ...] = ()
    side: int | None = None
    matrix: int | SparseMatrix | Seeded | None = None  #: an int counts in the given weights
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


@dataclass(frozen=True)
class Bound:
    """A proved lower bound on a rank, with its evidence."""

    rank: Powers
    root: Step
    rule: str = "evaluation"
    modulus: int | None = None
    centre: Step | None = None
    rows: Sequence[int] | None = None
    columns: Sequence[int] | None = None
    entries: int | None = None  #: of the whole tensor, if it was evaluated with no loss


def postorder(root: Step) -> list[Step]:
    """Each step once, children first."""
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


class Table:
    """The JSON form of some steps: a flat table of distinct rows, and one of matrices."""

    def __init__(self, root: Step, network: Network, centre: Step | None = None) -> None:
        self._centre = centre
        self._nodes = {id(node): i for i, node in enumerate(distinct_nodes(network.shape))}
        self._matrices: dict[SparseMatrix | Seeded, int] = {}
        self._by_identity: dict[int, int] = {}
        self._rows: dict[tuple[tuple[tuple[str, object], ...], bool], int] = {}
        self.number = upwards(root, self._add)
        self.steps = [dict(notes) for notes, _ in self._rows]
        self.matrices = [_matrix_json(matrix) for matrix in self._matrices]

    def _add(self, step: Step, below: list[int]) -> int:
        row = {
            "node": self._nodes[id(step.node)],
            "of": tuple(below) or None,
            "side": None if step.side is None else ("row", "column")[step.side],
            "matrix": self._matrix_number(step.matrix) if isinstance(step.node, Conv) else None,
            "probes": step.probes,
            "seed": step.seed,
            "rows": step.rows and tuple(step.rows),
            "columns": step.columns and tuple(step.columns),
            "close": step.close,
            "span": step.span and tuple(step.span),
            "basis": step.basis or None,
        }
        notes = tuple((key, value) for key, value in row.items() if value is not None)
        # The centre stands in one place, so it never shares a row.
        return self._rows.setdefault((notes, step is self._centre), len(self._rows))

    def _matrix_number(self, matrix: int | SparseMatrix | Seeded | None) -> int | None:
        if matrix is None or isinstance(matrix, int):
            return matrix
        if id(matrix) not in self._by_identity:  # hashing a matrix reads all of it
            self._by_identity[id(matrix)] = self._matrices.setdefault(matrix, len(self._matrices))
        return self._by_identity[id(matrix)]


def _matrix_json(matrix: SparseMatrix | Seeded) -> Json:
    if isinstance(matrix, Seeded):
        return {"shape": matrix.shape, "seed": matrix.seed}
    if matrix.name:
        return {"shape": matrix.shape, "name": matrix.name}
    return {"shape": matrix.shape, "distinct": matrix.distinct, "pick": matrix.pick}
