"""The kind of certificate about two networks: `distance`."""

from collections.abc import Sequence
from typing import Literal

from msgspec import field

from cacsym.certificate.arithmetic import Float64, Integers
from cacsym.certificate.circuits import CircuitParameters
from cacsym.certificate.evidence import WrittenOut
from cacsym.certificate.parts import Part
from cacsym.certificate.weights import GivenMatrix
from cacsym.engine.plan import Order
from cacsym.powers import Powers


class DistanceParameters(CircuitParameters, frozen=True, kw_only=True):
    other: CircuitParameters


class DistanceClaim(Part, frozen=True):
    scope: Literal["given-weights"] = field(name="for")
    distance_at_least: Powers
    distance_at_most: Powers


class OtherEvidence(Part, frozen=True):
    weights: Sequence[GivenMatrix]
    written_out: WrittenOut | None = None


class DistanceEvidence(Part, frozen=True):
    weights: Sequence[GivenMatrix]
    other: OtherEvidence
    written_out: WrittenOut | None = None
    arithmetic: Float64 | Integers | None = None  #: without it, Arb's balls
    orders: Sequence[Order] | None = None  #: without them, the checker plans


class Distance(Part, frozen=True, tag_field="kind", tag="distance"):
    parameters: DistanceParameters
    claim: DistanceClaim
    evidence: DistanceEvidence
