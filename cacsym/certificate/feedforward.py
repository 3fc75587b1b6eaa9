"""The kinds of certificate about networks with activations: `approximation` and `pieces`."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, Literal, Self

from msgspec import field

from cacsym.certificate.parts import Part
from cacsym.powers import Powers


class DenseLayer(Part, frozen=True):
    weights: tuple[tuple[Fraction, ...], ...]
    biases: tuple[Fraction, ...]
    activation: str


class DenseNetwork(Part, frozen=True):
    """The data of a `FeedForward`, whose layers have the same three attributes."""

    layers: tuple[DenseLayer, ...]

    @classmethod
    def of(cls, layers: Iterable[Any]) -> Self:
        return cls(tuple(DenseLayer(x.weights, x.biases, x.activation) for x in layers))


class ApproximationParameters(Part, frozen=True):
    expression: str
    epsilon: Fraction
    activation: str


class ApproximationClaim(Part, frozen=True):
    scope: Literal["given-weights"] = field(name="for")
    error_at_most: Fraction
    units: Powers


class ApproximationEvidence(Part, frozen=True):
    network: DenseNetwork
    covering: str


class Approximation(Part, frozen=True, tag_field="kind", tag="approximation"):
    parameters: ApproximationParameters
    claim: ApproximationClaim
    evidence: ApproximationEvidence

    @property
    def network(self) -> DenseNetwork:
        return self.evidence.network


class PiecesParameters(Part, frozen=True):
    y: int
    network: DenseNetwork


class PiecesClaim(Part, frozen=True):
    scope: Literal["given-weights"] = field(name="for")
    pieces: Powers
    width_at_least: Powers


class NoEvidence(Part, frozen=True):
    """The checker needs nothing but the parameters."""


class Pieces(Part, frozen=True, tag_field="kind", tag="pieces"):
    parameters: PiecesParameters
    claim: PiecesClaim
    evidence: NoEvidence

    @property
    def network(self) -> DenseNetwork:
        return self.parameters.network
