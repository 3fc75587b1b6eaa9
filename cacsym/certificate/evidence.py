"""The evidence for exact bounds: one type for each rule, which the field `rule` names."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from cacsym.certificate.parts import Part
from cacsym.certificate.tables import SIDES, Side, StepRow, WitnessMatrix
from cacsym.certificate.weights import GivenMatrix
from cacsym.engine.plan import Order
from cacsym.powers import Powers


class Rule(Part, frozen=True, tag_field="rule"):
    @property
    def rule(self) -> str:
        return str(self.__struct_config__.tag)


class Evaluation(Rule, frozen=True, kw_only=True, tag="evaluation"):
    """A circuit's steps, evaluated. `matrices` is the witness, where no weights are given."""

    modulus: int | None = None
    centre: int | None = None
    rows: Sequence[int] | None = None
    columns: Sequence[int] | None = None
    matrices: Sequence[WitnessMatrix] | None = None
    steps: Sequence[StepRow]


class Positivity(Rule, frozen=True, tag="positivity"):
    steps: Sequence[StepRow]


class PathRow(Part, frozen=True):
    """From the variable `first` to the variable `last`. A step is a tensor and the next index."""

    dimension: int
    first: int
    steps: tuple[tuple[int, int], ...]
    last: int


class Flow(Rule, frozen=True, tag="flow"):
    paths: Sequence[PathRow]


class Contraction(Rule, frozen=True, kw_only=True, tag="contraction"):
    """A tensor network, or a part of it, multiplied out in this `order`."""

    modulus: int | None = None
    seed: int | None = None
    sizes: Sequence[int] | None = None
    fixed: Sequence[tuple[int, int]] | None = None
    probes: Sequence[tuple[int, int]] | None = None
    order: Order


class FilterRow(Part, frozen=True):
    """The purity bound's filter for the leaf on one side of an index, as rows of integers."""

    index: int
    side: Side
    rows: Sequence[str]

    @classmethod
    def of(cls, index: int, side: int, rows: Sequence[Sequence[int]]) -> Self:
        return cls(index, SIDES[side], [" ".join(map(str, row)) for row in rows])


class Purity(Rule, frozen=True, tag="purity"):
    """Only a circuit has `steps`."""

    bound: Powers
    roots: Sequence[int]
    filters: Sequence[FilterRow]
    steps: Sequence[StepRow] | None = None


class PartRow(Part, frozen=True):
    """A product of tensors, variables and earlier parts, which are numbered in that order."""

    of: Sequence[int]
    order: Order | None = None
    split: int | None = None
    orders: Sequence[Order] | None = None
    rows: int | None = None
    columns: int | None = None
    seed: int | None = None
    close: Side | None = None
    factor: int | None = None


class Blocks(Rule, frozen=True, kw_only=True, tag="blocks"):
    modulus: int
    fixed: Sequence[tuple[int, int]] | None = None
    parts: Sequence[PartRow]


class NoEvidence(Rule, frozen=True, tag="none"):
    """For the bound 0."""


Lower = Evaluation | Positivity | Flow | Contraction | Purity | Blocks | NoEvidence


class Cut(Rule, frozen=True, tag="cut"):
    """A circuit's has `steps`, and a tensor network's `row_tensors`."""

    steps: Sequence[StepRow] | None = None
    row_tensors: Sequence[int] | None = None


class Terms(Rule, frozen=True, tag="terms"):
    """Only a tensor network's lists the `indices` that are fixed."""

    indices: Sequence[int] | None = None


class LiveCut(Rule, frozen=True, tag="live-cut"):
    """It goes through the `matrices`, whose second axes are on the other side than they."""

    row_tensors: Sequence[int]
    matrices: Sequence[int]


class LiveTerms(Rule, frozen=True, tag="live-terms"):
    """One term for each choice of live values of these indices."""

    indices: Sequence[int]


class Entries(Rule, frozen=True, tag="entries"):
    """One term for each value of all the variables but a largest."""


class NetInputs(Rule, frozen=True, tag="net-inputs"):
    """Counts the net inputs of the variables on one `side` for a rank, or of all for a width."""

    side: Side | None = None


class LosslessEvaluation(Rule, frozen=True, tag="evaluation"):
    """The lower bound's evaluation drops nothing."""


class LosslessContraction(Rule, frozen=True, tag="contraction"):
    """The lower bound's contraction drops nothing."""


class Relations(Rule, frozen=True, tag="relations"):
    """Lines of one side, each with the earlier lines of which it is a combination."""

    side: Side
    lines: Sequence[tuple[int, Sequence[int]]] | None = None


class Decomposition(Rule, frozen=True, tag="decomposition"):
    """A row of coefficients, then a matrix for each variable with a row for each term.

    `orders` are for the inner products of the tensor A and that sum B: <A, A>, <A, B> and <B, B>.
    """

    factors: Sequence[GivenMatrix]
    orders: Sequence[Order]


class MatrixRank(Rule, frozen=True, tag="matrix"):
    """With two variables, a bound on the rank is one on the width."""

    rank: Upper


Upper = (
    Cut
    | LiveCut
    | Terms
    | LiveTerms
    | Entries
    | NetInputs
    | LosslessEvaluation
    | LosslessContraction
    | Relations
    | Decomposition
    | MatrixRank
)


class Koszul(Rule, frozen=True, tag="koszul"):
    """Each variable's group, and the number of probes for each group. The first makes slices."""

    modulus: int
    seed: int
    groups: Sequence[int]
    shape: tuple[int, int, int]
    order: Order


class Dimension(Rule, frozen=True, kw_only=True, tag="dimension"):
    """The Jacobian of this many `samples` of the tensor, at seeded weights."""

    modulus: int
    seed: int
    sizes: Sequence[int] | None = None
    samples: int
    order: Order


#: For a width above the matricization's rank.
Stronger = Koszul | Dimension


class WrittenOut(Part, frozen=True):
    """The other evidence is about the whole tensor, which this `order` contracts."""

    order: Order
