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


class ApproximationParameters(Part, frozen=True, kw_only=True):
    """A fitted network has an `activation`. A user's has `y` and `network`."""

    expression: str
    epsilon: Fraction | None = None
    activation: str | None = None
    box: tuple[tuple[Fraction, Fraction], ...] | None = None
    norm: str | None = None
    y: int | None = None
    network: DenseNetwork | None = None


class ApproximationClaim(Part, frozen=True, kw_only=True):
    scope: Literal["given-weights"] = field(name="for")
    error_at_least: Fraction | None = None
    error_at_most: Fraction
    units: Powers | None = None


class ApproximationEvidence(Part, frozen=True, kw_only=True):
    network: DenseNetwork | None = None
    point: tuple[Fraction, ...] | None = None
    covering: str


class Approximation(Part, frozen=True, tag_field="kind", tag="approximation"):
    parameters: ApproximationParameters
    claim: ApproximationClaim
    evidence: ApproximationEvidence

    @property
    def network(self) -> DenseNetwork:
        return self.parameters.network or self.evidence.network or DenseNetwork(())

    @property
    def domain(self) -> str:
        """The box, as a sentence names it."""
        box = self.parameters.box or [(0, 1)] * len(self.network.layers[0].weights[0])
        sides = [f"[{low},{high}]" for low, high in box]
        cube = len(sides) > 1 and len(set(sides)) == 1
        return f"{sides[0]}^{len(sides)}" if cube else " x ".join(sides)


class PiecesParameters(Part, frozen=True):
    y: int
    network: DenseNetwork
    start: tuple[Fraction, ...] | None = field(name="from", default=None)
    end: tuple[Fraction, ...] | None = field(name="to", default=None)
    epsilon: Fraction | None = None

    @property
    def where(self) -> str:
        return "[0,1]" if self.start is None else "the segment"


class PiecesClaim(Part, frozen=True):
    scope: Literal["given-weights"] = field(name="for")
    pieces: Powers
    width_at_least: Powers


class PiecesEvidence(Part, frozen=True):
    bends: tuple[tuple[Fraction, Fraction, Fraction], ...] | None = None


class Pieces(Part, frozen=True, tag_field="kind", tag="pieces"):
    parameters: PiecesParameters
    claim: PiecesClaim
    evidence: PiecesEvidence

    @property
    def network(self) -> DenseNetwork:
        return self.parameters.network
