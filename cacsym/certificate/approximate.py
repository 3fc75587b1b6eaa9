"""The kinds of certificate within an error: `approximate-rank` and `approximate-capacity`."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

from msgspec import field

from cacsym.certificate.arithmetic import Balls, Float64
from cacsym.certificate.circuits import CircuitDocument, CircuitParameters, RankClaim
from cacsym.certificate.evidence import Cut, Rule, WrittenOut
from cacsym.certificate.parts import Part
from cacsym.certificate.weights import GivenMatrix
from cacsym.engine.plan import Order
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
    order: Order
    basis: GivenMatrix


class BySpectrum(Rule, frozen=True, tag="spectrum"):
    """The bound follows from `evidence.spectrum`."""


class ByPurity(Rule, frozen=True, tag="purity"):
    """The bound follows from the purity, without filters."""


class ByEdge(Rule, frozen=True, tag="edge"):
    """The bound follows from the Gram matrices at an edge of the tree, in `evidence.arithmetic`."""


class ApproximateRankEvidence(Part, frozen=True, kw_only=True):
    written_out: WrittenOut | None = None
    lower: BySpectrum | ByPurity | ByEdge
    upper: BySpectrum | Cut | ByEdge
    spectrum: SpectrumEvidence | None = None
    arithmetic: Float64 | Balls | None = None
    weights: Sequence[GivenMatrix]


class ApproximateCapacityEvidence(Part, frozen=True, kw_only=True):
    written_out: WrittenOut | None = None
    lower: BySpectrum | ByPurity | ByEdge
    spectrum: SpectrumEvidence | None = None
    arithmetic: Float64 | Balls | None = None
    shallow: Sequence[GivenMatrix] | None = None  #: a network of the width that suffices
    weights: Sequence[GivenMatrix]


class ApproximateRank(CircuitDocument, frozen=True, tag_field="kind", tag="approximate-rank"):
    parameters: ApproximateRankParameters
    claim: RankClaim
    evidence: ApproximateRankEvidence


class ApproximateCapacity(
    CircuitDocument, frozen=True, tag_field="kind", tag="approximate-capacity"
):
    parameters: ApproximateCapacityParameters
    claim: ApproximateCapacityClaim
    evidence: ApproximateCapacityEvidence
