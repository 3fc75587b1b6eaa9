"""The kinds of certificate within an error: `approximate-rank` and `approximate-capacity`."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Literal

from msgspec import field

from cacsym.certificate.circuits import CircuitDocument, CircuitParameters, Marks, RankClaim
from cacsym.certificate.parts import Part
from cacsym.certificate.weights import GivenMatrix
from cacsym.engine.placing import place
from cacsym.engine.steps import Step
from cacsym.network.partition import Partition
from cacsym.powers import Powers


class ApproximateCapacityParameters(CircuitParameters, frozen=True, kw_only=True):
    epsilon: Fraction


class ApproximateRankParameters(CircuitParameters, frozen=True, kw_only=True):
    rows: Partition
    epsilon: Fraction


class ApproximateCapacityClaim(Part, frozen=True, kw_only=True):
    scope: Literal["given-weights"] = field(name="for")
    width_at_least: Powers
    width_at_most: Powers | None = None
    rows: Partition


class FramedLeaf(Part, frozen=True):
    """Only a lone variable without tensors may lack a frame."""

    indices: Sequence[int]
    tensors: Sequence[int]
    frame: GivenMatrix | None = None


class KeptLines(Part, frozen=True):
    """A line lists pairs of a leaf and its vector, unless that is 0. Without `kept`, all are."""

    leaves: Sequence[FramedLeaf]
    kept: Sequence[Sequence[tuple[int, int]]] | None = None


class SpectrumEvidence(Part, frozen=True):
    rows: KeptLines
    columns: KeptLines
    order: Sequence[tuple[int, int]]
    basis: GivenMatrix


class ApproximateLower(Part, frozen=True):
    rule: Literal["spectrum", "purity"]


class ApproximateUpper(Part, frozen=True):
    """Only a cut has `row_tensors`."""

    rule: Literal["spectrum", "cut"]
    row_tensors: Sequence[int] | None = None


class ApproximateRankEvidence(Part, frozen=True, kw_only=True):
    lower: ApproximateLower
    upper: ApproximateUpper
    spectrum: SpectrumEvidence | None = None
    weights: Sequence[GivenMatrix]


class ApproximateCapacityEvidence(Part, frozen=True, kw_only=True):
    lower: ApproximateLower
    spectrum: SpectrumEvidence | None = None
    shallow: Sequence[GivenMatrix] | None = None
    weights: Sequence[GivenMatrix]


class ApproximateDocument(CircuitDocument, frozen=True):
    """Its evidence is about the general form, so a circuit's steps only carry the partition."""

    @cached_property
    def lower(self) -> Step:
        return place(self.network, self.partition)

    @cached_property
    def cut(self) -> None:
        return None

    @property
    def marks(self) -> Marks:
        return Marks()


class ApproximateRank(ApproximateDocument, frozen=True, tag_field="kind", tag="approximate-rank"):
    parameters: ApproximateRankParameters
    claim: RankClaim
    evidence: ApproximateRankEvidence  # type: ignore[assignment]

    @property
    def marks(self) -> Marks:
        return Marks(row_tensors=self.evidence.upper.row_tensors)


class ApproximateCapacity(
    ApproximateDocument, frozen=True, tag_field="kind", tag="approximate-capacity"
):
    parameters: ApproximateCapacityParameters
    claim: ApproximateCapacityClaim
    evidence: ApproximateCapacityEvidence  # type: ignore[assignment]
