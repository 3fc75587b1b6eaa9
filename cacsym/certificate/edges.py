"""The kind of certificate about all edges of a network's own tree: `edges`."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from msgspec import field

from cacsym.certificate.arithmetic import Balls, Float64, Integers, Residues
from cacsym.certificate.circuits import CircuitDocument, CircuitParameters, Scope
from cacsym.certificate.parts import Part
from cacsym.certificate.weights import GivenMatrix
from cacsym.network.partition import Partition
from cacsym.powers import Powers


class EdgesParameters(CircuitParameters, frozen=True, kw_only=True):
    epsilon: Fraction | None = None


class EdgeBounds(Part, frozen=True):
    rows: Partition
    width_at_least: Powers
    width_at_most: Powers


class EdgesClaim(Part, frozen=True):
    """The two widths are the largest of those in `edges`."""

    scope: Scope = field(name="for")
    width_at_least: Powers
    width_at_most: Powers
    edges: Sequence[EdgeBounds]


class EdgesEvidence(Part, frozen=True):
    arithmetic: Residues | Integers | Float64 | Balls
    weights: Sequence[GivenMatrix] | None = None


class Edges(CircuitDocument, frozen=True, tag_field="kind", tag="edges"):
    parameters: EdgesParameters
    claim: EdgesClaim
    evidence: EdgesEvidence
