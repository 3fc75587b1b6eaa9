"""Steps and witnesses as the flat tables of a certificate, and back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from cacsym.certificate.parts import Part
from cacsym.engine.steps import Step, upwards
from cacsym.network import Network
from cacsym.network.convnet import NodeTable
from cacsym.network.matrices import NAMED_MATRICES, RepeatedRows, SeededMatrix, Shape, SparseRow

Side = Literal["row", "column"]
SIDES: tuple[Side, Side] = ("row", "column")


class StepRow(Part, frozen=True):
    """A `Step`, with row numbers for its node, its children and its matrix."""

    node: int
    of: tuple[int, ...] | None = None
    side: Side | None = None
    matrix: int | None = None
    probes: int | None = None
    seed: int | None = None
    rows: tuple[int, ...] | None = None
    columns: tuple[int, ...] | None = None
    close: tuple[int, int] | None = None
    span: tuple[int, ...] | None = None
    basis: bool = False


class WitnessMatrix(Part, frozen=True):
    """One of the AFP's matrices by its `name`, one made from a `seed`, or one that is listed."""

    shape: Shape
    name: Literal["id_matrix", "all1_matrix", "copy_first_matrix"] | None = None
    seed: int | None = None
    distinct: tuple[SparseRow, ...] | None = None
    pick: tuple[int, ...] | None = None

    @classmethod
    def of(cls, matrix: RepeatedRows | SeededMatrix) -> WitnessMatrix:
        if isinstance(matrix, SeededMatrix):
            return cls(matrix.shape, seed=matrix.seed)
        if matrix.name:
            return cls(matrix.shape, matrix.name)
        return cls(matrix.shape, distinct=matrix.distinct, pick=matrix.pick)

    def matrix(self) -> RepeatedRows | SeededMatrix:
        if self.seed is not None:
            return SeededMatrix(self.shape, self.seed)
        if self.name is not None:
            return NAMED_MATRICES[self.name](*self.shape)
        return RepeatedRows(self.shape, self.distinct or (), self.pick or ())


class StepTable:
    """The steps below a root as distinct rows, and the distinct matrices of their witness."""

    def __init__(self, root: Step, network: Network, centre: Step | None = None) -> None:
        self._centre, self._nodes = centre, NodeTable.of(network.shape)
        self._matrices: dict[RepeatedRows | SeededMatrix, int] = {}
        self._by_identity: dict[int, int] = {}
        self._rows: dict[tuple[StepRow, bool], int] = {}
        self.number = upwards(root, self._add)
        self.rows = [row for row, _ in self._rows]
        self.matrices = list(map(WitnessMatrix.of, self._matrices))

    def _add(self, step: Step, below: list[int]) -> int:
        row = StepRow(
            node=self._nodes.number(step.node),
            of=tuple(below) or None,
            side=None if step.side is None else SIDES[step.side],
            matrix=self._matrix_number(step.matrix),
            probes=step.probes,
            seed=step.seed,
            rows=tuple(step.rows) if step.rows else None,
            columns=tuple(step.columns) if step.columns else None,
            close=step.close,
            span=tuple(step.span) if step.span else None,
            basis=step.basis,
        )
        # The centre stands in one place, so it never shares a row.
        return self._rows.setdefault((row, step is self._centre), len(self._rows))

    def _matrix_number(self, matrix: int | RepeatedRows | SeededMatrix | None) -> int | None:
        if matrix is None or isinstance(matrix, int):
            return matrix
        if id(matrix) not in self._by_identity:  # hashing a matrix reads all of it
            self._by_identity[id(matrix)] = self._matrices.setdefault(matrix, len(self._matrices))
        return self._by_identity[id(matrix)]


def read_steps(rows: Sequence[StepRow], table: NodeTable) -> list[Step]:
    """A step for each row, so the root is last. Each convolution's `matrix` stays a number."""
    steps: list[Step] = []
    for row in rows:
        of = tuple(steps[i] for i in row.of or ())
        side = None if row.side is None else SIDES.index(row.side)
        notes = row.probes, row.seed, row.rows, row.columns, row.close, row.span, row.basis
        steps.append(Step(table.nodes[row.node], of, side, row.matrix, *notes))
    return steps
