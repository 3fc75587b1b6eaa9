"""The kinds about distributions: `mixture-capacity`, `mixture-rank`, `divergence`."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

from msgspec import field

from cacsym.certificate.circuits import CircuitDocument, CircuitParameters
from cacsym.certificate.distance import OtherEvidence
from cacsym.certificate.evidence import Rule
from cacsym.certificate.parts import Part
from cacsym.certificate.weights import GivenMatrix
from cacsym.engine.plan import Order
from cacsym.network.partition import Partition
from cacsym.powers import Powers


class MixtureCapacityParameters(CircuitParameters, frozen=True, kw_only=True):
    nats: Fraction


class MixtureRankParameters(CircuitParameters, frozen=True, kw_only=True):
    rows: Partition
    nats: Fraction


class MixtureCapacityClaim(Part, frozen=True):
    scope: Literal["given-weights"] = field(name="for")
    width_at_least: Powers
    information_at_least: Fraction
    rows: Partition


class MixtureRankClaim(Part, frozen=True):
    scope: Literal["given-weights"] = field(name="for")
    rank_at_least: Powers
    information_at_least: Fraction


class ByMarginal(Rule, frozen=True, tag="marginal"):
    """The joint distribution of these variables is written out."""

    variables: Sequence[int]
    order: Order


class LogTable(Part, frozen=True):
    """exp(`unit` * a signed byte) for each bin of each variable, with the last one fastest."""

    variables: Sequence[int]
    bins: Sequence[Sequence[int]]
    unit: Fraction
    logarithms: bytes


class ByTables(Rule, frozen=True, tag="tables"):
    """The product of the tables is the test function of Donsker and Varadhan's bound."""

    tables: Sequence[LogTable]
    sum_order: Order
    joint_order: Order
    product_order: Order


class MixtureEvidence(Part, frozen=True):
    lower: ByMarginal | ByTables
    weights: Sequence[GivenMatrix]


class MixtureCapacity(CircuitDocument, frozen=True, tag_field="kind", tag="mixture-capacity"):
    parameters: MixtureCapacityParameters
    claim: MixtureCapacityClaim
    evidence: MixtureEvidence


class MixtureRank(CircuitDocument, frozen=True, tag_field="kind", tag="mixture-rank"):
    parameters: MixtureRankParameters
    claim: MixtureRankClaim
    evidence: MixtureEvidence


class DivergenceParameters(CircuitParameters, frozen=True, kw_only=True):
    other: CircuitParameters
    norm: Literal["tv", "kl"]


class DivergenceClaim(Part, frozen=True):
    """It has either `infinite`, or a lower bound and perhaps an upper one."""

    scope: Literal["given-weights"] = field(name="for")
    distance_at_least: Powers | None = None
    distance_at_most: Powers | None = None
    infinite: bool | None = None


class ByEnumeration(Rule, frozen=True, tag="enumeration"):
    """Both distributions are written out."""

    order: Order
    other_order: Order


class ByEvent(Rule, frozen=True, tag="event"):
    """The event is that each variable takes one of its states."""

    states: Sequence[Sequence[int]]
    order: Order
    other_order: Order


class ByTilt(Rule, frozen=True, tag="tilt"):
    """A positive function of each variable, by its logarithms in units of 2^-32."""

    logarithms: Sequence[Sequence[int]]
    order: Order
    other_order: Order


class BySameEnumeration(Rule, frozen=True, tag="enumeration"):
    """The lower bound's sum is the value itself."""


class ByWeights(Rule, frozen=True, tag="weights"):
    """The two networks have one shape, and are compared weight by weight."""

    order: Order


class DivergenceEvidence(Part, frozen=True, kw_only=True):
    lower: ByEnumeration | ByEvent | ByTilt
    upper: BySameEnumeration | ByWeights | None = None
    weights: Sequence[GivenMatrix]
    other: OtherEvidence


class Divergence(Part, frozen=True, tag_field="kind", tag="divergence"):
    parameters: DivergenceParameters
    claim: DivergenceClaim
    evidence: DivergenceEvidence
