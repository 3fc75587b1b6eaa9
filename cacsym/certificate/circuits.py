"""The kinds of certificate about a circuit: `capacity`, `rank` and `precision`."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, NamedTuple, Protocol, Self

from msgspec import field

from cacsym.certificate.evidence import (
    Cut,
    Evaluation,
    Flow,
    Lower,
    PathRow,
    Positivity,
    Purity,
    Rule,
    Stronger,
    Terms,
    Upper,
    WrittenOut,
)
from cacsym.certificate.parts import Natural, Part
from cacsym.certificate.tables import read_steps
from cacsym.certificate.tensors import TensorTable
from cacsym.certificate.weights import GivenMatrix
from cacsym.engine.placing import place
from cacsym.engine.steps import Step
from cacsym.errors import LimitError
from cacsym.network import Convnet, Network, deep_model
from cacsym.network.convnet import NodeTable
from cacsym.network.matrices import RationalMatrix, RepeatedRows, SeededMatrix, Shape
from cacsym.network.models import MAX_DEPTH
from cacsym.network.partition import Partition
from cacsym.network.tensor_network import TensorNetwork, as_tensor_network
from cacsym.powers import Powers

Scope = Literal["almost-all-weights", "given-weights"]


class CircuitParameters(Part, frozen=True, kw_only=True):
    """The subject is `rs` with `inputs`, `network` with its `variables`, or `tensor_network`.

    Only the last has no `shared_weights` and no `y`.
    """

    rs: tuple[int, ...] | None = None
    inputs: Natural | None = None
    network: NodeTable | None = None
    variables: tuple[int, ...] | None = None
    tensor_network: TensorTable | None = None
    shared_weights: bool | None = None
    y: int | None = None
    weights_sha256: str | None = None

    @classmethod
    def about(cls, network: Network | TensorNetwork, digest: str | None, **own_fields: Any) -> Self:
        if isinstance(network, TensorNetwork):
            return cls(tensor_network=TensorTable.of(network), weights_sha256=digest, **own_fields)
        if network.inputs > 2**MAX_DEPTH:
            raise LimitError(f"the limit is 2^{MAX_DEPTH} inputs; use a smaller network")
        return cls(
            rs=network.rs,
            inputs=Natural(network.inputs) if network.rs else None,
            network=None if network.rs else NodeTable.of(network.shape),
            variables=network.variables,
            shared_weights=network.shared,
            y=network.y,
            weights_sha256=digest,
            **own_fields,
        )

    @property
    def output(self) -> int:
        """A tensor network has only one."""
        return self.y or 0

    @property
    def scope(self) -> Scope:
        return "almost-all-weights" if self.weights_sha256 is None else "given-weights"


class FeatureTable(Part, frozen=True):
    """A representational layer: `functions` of x, or each variable's `means` and `deviations`."""

    functions: tuple[str, ...] | None = None
    means: tuple[tuple[Fraction, ...], ...] | None = None
    deviations: tuple[tuple[Fraction, ...], ...] | None = None


class CapacityParameters(CircuitParameters, frozen=True, kw_only=True):
    against_depth: int
    features: FeatureTable | None = None


class ExactCapacityParameters(CapacityParameters, frozen=True, kw_only=True):
    decomposition_sha256: str | None = None  #: of the factors, if the user gave them


class RankParameters(CircuitParameters, frozen=True, kw_only=True):
    rows: Partition
    features: FeatureTable | None = None


class PrecisionParameters(CapacityParameters, frozen=True, kw_only=True):
    bits: int
    loss: Fraction


class WidthClaim(Part, frozen=True, kw_only=True):
    scope: Scope = field(name="for")
    width_at_least: Powers
    width_at_most: Powers | None = None
    exact: bool | None = None

    @classmethod
    def between(cls, scope: Scope, least: Powers, most: Powers | None, **own_fields: Any) -> Self:
        """Two bounds that are equal get one spelling, that of the lower."""
        most, exact = (None, None) if most is None else (max(least, most), most <= least)
        return cls(scope=scope, width_at_least=least, width_at_most=most, exact=exact, **own_fields)


class CapacityClaim(WidthClaim, frozen=True, kw_only=True):
    paper_width_at_least: Powers | None = None
    rows: Partition | None = None  #: absent if a stronger bound passes their rank


class RankClaim(Part, frozen=True):
    scope: Scope = field(name="for")
    rank_at_least: Powers
    rank_at_most: Powers
    exact: bool

    @classmethod
    def between(cls, scope: Scope, least: Powers, most: Powers) -> Self:
        """Two bounds that are equal get one spelling, that of the lower."""
        return cls(scope, least, max(least, most), exact=most <= least)


class PrecisionClaim(Part, frozen=True):
    scope: Literal["grid"] = field(name="for")
    width_at_least: Powers
    except_fraction: Powers
    vacuous: bool
    rows: Partition


class PolynomialLayer(Part, frozen=True):
    shape: Shape
    positions: Powers


class PolynomialForm(Part, frozen=True, kw_only=True):
    """The AFP's polynomial p in compact form. The layers run from the inputs upwards."""

    form: Literal["product", "determinant"]
    size: Powers
    degree: Powers
    variables: Powers
    value_at_witness: Powers
    determinant_power: Powers | None = None
    layers: Sequence[PolynomialLayer]


class CircuitEvidence(Part, frozen=True):
    lower: Lower
    polynomial: PolynomialForm | None = None
    upper: Upper | None = None
    weights: Sequence[GivenMatrix] | None = None
    points: Sequence[Fraction] | None = None  #: at which the features are independent
    written_out: WrittenOut | None = None
    rows: Partition | None = None  #: those of `lower`, if the claim has none
    stronger: Stronger | None = None


class Marks(NamedTuple):
    """What the evidence singles out in a tensor network: paths, a cut's side, and fixed indices."""

    paths: Sequence[PathRow] = ()
    row_tensors: Sequence[int] | None = None
    indices: Sequence[int] | None = None


class _HasWeights(Protocol):
    @property
    def weights(self) -> Sequence[GivenMatrix] | None: ...


class CircuitDocument(Part, frozen=True, dict=True):
    """A certificate about one circuit or tensor network. Each kind has its own type of evidence.

    The properties give back the library's own objects. They take the evidence as verified.
    """

    parameters: CircuitParameters
    claim: Part
    evidence: _HasWeights

    @cached_property
    def nodes(self) -> NodeTable:
        about = self.parameters
        return about.network or NodeTable.of(deep_model(about.rs or (), int(about.inputs or 0)))

    @property
    def shape(self) -> Convnet:
        return self.nodes.root

    @property
    def subject(self) -> Network | TensorNetwork:
        """What the claim is about, with its weights if they are given."""
        return self.network if self.parameters.tensor_network is None else self.tensor_network

    @cached_property
    def network(self) -> Network:
        """The subject, if it is a circuit."""
        about = self.parameters
        shared = bool(about.shared_weights)
        return Network(self.shape, shared, about.output, about.variables, self._weights())

    @cached_property
    def tensor_network(self) -> TensorNetwork:
        """The subject in the general form, whichever it has."""
        table = self.parameters.tensor_network
        return table.network(self._weights()) if table else as_tensor_network(self.network)

    def _weights(self) -> tuple[RationalMatrix, ...] | None:
        given = self.evidence.weights
        return None if given is None else tuple(entry.matrix() for entry in given)

    @property
    def partition(self) -> Partition:
        """The one that was asked about, or the one that the prover chose."""
        holder: Any = self.parameters if hasattr(self.parameters, "rows") else self.claim
        rows: Partition = holder.rows
        return rows

    @property
    def is_written_out(self) -> bool:
        """Whether the evidence is about the subject's whole tensor. Only some kinds allow that."""
        return getattr(self.evidence, "written_out", None) is not None

    @property
    def lower_rule(self) -> Rule | None:
        """The evidence for the lower bound, if this kind has one rule for it."""
        return getattr(self.evidence, "lower", None)

    @property
    def upper_rule(self) -> Rule | None:
        """The evidence for the upper bound, if there is a rule for it."""
        return getattr(self.evidence, "upper", None)

    @property
    def marks(self) -> Marks:
        lower, upper = self.lower_rule, self.upper_rule
        if self.is_written_out:  # the evidence is about another network
            return Marks()
        return Marks(
            lower.paths if isinstance(lower, Flow) else (),
            upper.row_tensors if isinstance(upper, Cut) else None,
            upper.indices if isinstance(upper, Terms) else None,
        )

    @cached_property
    def matrices(self) -> list[RationalMatrix | RepeatedRows | SeededMatrix]:
        """The given matrices, or else the witness's. A step's `matrix` counts in these."""
        lower = self.lower_rule
        entries = self.evidence.weights or (isinstance(lower, Evaluation) and lower.matrices) or ()
        return [entry.matrix() for entry in entries]

    @cached_property
    def lower(self) -> Step:
        """The lower bound's steps, by their root. If it has none, they carry the partition."""
        lower = self.lower_rule
        if isinstance(lower, Evaluation | Positivity | Purity) and lower.steps:
            return read_steps(lower.steps, self.nodes)[-1]
        return place(self.network, self.partition, with_weights=True)

    @cached_property
    def cut(self) -> Step | None:
        """The steps with each convolution's side, if the upper bound is a cut."""
        upper = self.upper_rule
        return (
            read_steps(upper.steps, self.nodes)[-1]
            if isinstance(upper, Cut) and upper.steps
            else None
        )


class Capacity(CircuitDocument, frozen=True, tag_field="kind", tag="capacity"):
    parameters: ExactCapacityParameters
    claim: CapacityClaim
    evidence: CircuitEvidence

    @property
    def partition(self) -> Partition:
        return self.evidence.rows or super().partition


class Rank(CircuitDocument, frozen=True, tag_field="kind", tag="rank"):
    parameters: RankParameters
    claim: RankClaim
    evidence: CircuitEvidence


class Precision(CircuitDocument, frozen=True, tag_field="kind", tag="precision"):
    parameters: PrecisionParameters
    claim: PrecisionClaim
    evidence: CircuitEvidence
