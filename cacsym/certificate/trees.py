"""The kinds `tree-capacity` and `approximate-tree-capacity`: the width of another tree."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

from cacsym.certificate.approximate import ByEdge, ByPurity, BySpectrum, SpectrumEvidence
from cacsym.certificate.arithmetic import Balls, Float64
from cacsym.certificate.circuits import CircuitDocument, CircuitParameters, WidthClaim
from cacsym.certificate.evidence import Lower, Rule, Upper
from cacsym.certificate.parts import Part
from cacsym.certificate.weights import GivenMatrix
from cacsym.network.partition import Partition
from cacsym.network.rival import Rival


class RivalTable(Part, frozen=True):
    """The parent of each node but the last, and the node that reads each variable."""

    parents: tuple[int, ...]
    variables: tuple[int, ...]


class TreeParameters(CircuitParameters, frozen=True, kw_only=True):
    against: Literal["chain"] | RivalTable


class ApproximateTreeParameters(TreeParameters, frozen=True, kw_only=True):
    epsilon: Fraction


class TreeClaim(WidthClaim, frozen=True, kw_only=True):
    rows: Partition


class EdgeRow(Part, frozen=True):
    """`upper`, with `lower` if it is lossless. Within an error, it may be the other two."""

    lower: Lower | None = None
    upper: Upper | None = None
    width: int | None = None
    spectrum: SpectrumEvidence | None = None


class EveryEdge(Rule, frozen=True, tag="edges"):
    edges: Sequence[EdgeRow]


class Prefixes(Rule, frozen=True, tag="prefixes"):
    """The checker finds a cut of the circuit for every edge of a chain."""


class TreeEvidence(Part, frozen=True, kw_only=True):
    edge: int
    lower: Lower
    upper: EveryEdge | Prefixes | None = None
    weights: Sequence[GivenMatrix] | None = None


class ApproximateTreeEvidence(Part, frozen=True, kw_only=True):
    edge: int
    lower: BySpectrum | ByPurity | ByEdge
    spectrum: SpectrumEvidence | None = None
    arithmetic: Float64 | Balls | None = None
    upper: EveryEdge | Prefixes | None = None
    weights: Sequence[GivenMatrix]


class TreeDocument(CircuitDocument, frozen=True):
    parameters: TreeParameters
    claim: TreeClaim
    evidence: TreeEvidence | ApproximateTreeEvidence

    @property
    def rival(self) -> Rival:
        about = self.parameters
        if isinstance(about.against, RivalTable):
            return Rival(about.against.parents, about.against.variables)
        table = about.tensor_network
        return Rival.chain(len(table.variables) if table else self.shape.inputs)


class TreeCapacity(TreeDocument, frozen=True, tag_field="kind", tag="tree-capacity"):
    evidence: TreeEvidence


class ApproximateTreeCapacity(
    TreeDocument, frozen=True, tag_field="kind", tag="approximate-tree-capacity"
):
    parameters: ApproximateTreeParameters
    evidence: ApproximateTreeEvidence
