"""The kinds of certificate, and the one table of the rules that their evidence may name.

Both name their code by its path, so that a file loads only what it uses.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from importlib import import_module
from typing import Any, Concatenate, Generic, NamedTuple, TypeVar

from cacsym.check.core.facts import Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.meter import Budget

#: The `Stages` of each kind.
KINDS = {
    "capacity": "kinds.capacity.CAPACITY",
    "rank": "kinds.rank.RANK",
    "precision": "kinds.precision.PRECISION",
    "approximation": "feedforward.approximation.APPROXIMATION",
    "pieces": "feedforward.pieces.PIECES",
    "tree-capacity": "kinds.trees.TREE_CAPACITY",
    "approximate-tree-capacity": "kinds.trees.TREE_CAPACITY_WITHIN",
    "approximate-capacity": "kinds.within.CAPACITY_WITHIN",
    "approximate-rank": "kinds.within.RANK_WITHIN",
    "distance": "kinds.distance.DISTANCE",
    "mixture-capacity": "kinds.mixtures.CAPACITY",
    "mixture-rank": "kinds.mixtures.RANK",
    "divergence": "kinds.divergence.DIVERGENCE",
    "edges": "kinds.edges.EDGES",
}


class Role(Enum):
    """What a rule proves about a matricization. After its evidence and that matricization, a rule
    from above takes the fact from below, and WIDTH_FROM_RANK takes the rank."""

    RANK_AT_LEAST = auto()  #: at the given weights, or else at some weights
    RANK_AT_MOST = auto()  #: at the given weights, or else at all weights
    WIDTH_FROM_RANK = auto()  #: a shallower network needs this width
    WIDTH_AT_LEAST = auto()  #: a shallow network needs this width, whatever the partition
    WIDTH_AT_MOST = auto()  #: a shallow network of this width computes the tensor
    TREE_AT_MOST = auto()  #: a network of this width on the rival's tree suffices
    WITHIN_AT_LEAST = auto()  #: every matrix within the error has at least this rank
    WITHIN_AT_MOST = auto()  #: some matrix within the error has at most this rank
    INFORMATION_AT_LEAST = auto()  #: between the two sides; it takes that no weight is negative
    DIVERGENCE_AT_LEAST = auto()  #: between two distributions, which replace the matricization
    DIVERGENCE_AT_MOST = auto()


CIRCUIT, TENSORS = "circuit", "tensor network"

#: A rule's role, its name in a file, the networks that it applies to, and its `Rule` in
#: `arguments/`. A claim within an error reads a circuit as a tensor network.
RULES = (
    (Role.RANK_AT_LEAST, "evaluation", CIRCUIT, "evaluation.rule.EVALUATION"),
    (Role.RANK_AT_LEAST, "positivity", CIRCUIT, "positivity.rule.POSITIVITY"),
    (Role.RANK_AT_LEAST, "purity", CIRCUIT, "purity.rule.PURITY_OF_CIRCUIT"),
    (Role.RANK_AT_LEAST, "blocks", CIRCUIT, "blocks.rule.BLOCKS"),
    (Role.RANK_AT_LEAST, "flow", TENSORS, "flow.rule.FLOW"),
    (Role.RANK_AT_LEAST, "contraction", TENSORS, "contraction.rule.CONTRACTION"),
    (Role.RANK_AT_LEAST, "purity", TENSORS, "purity.rule.PURITY"),
    (Role.RANK_AT_LEAST, "blocks", TENSORS, "blocks.rule.BLOCKS"),
    (Role.RANK_AT_LEAST, "none", TENSORS, "contraction.rule.NO_CONTRACTION"),
    (Role.RANK_AT_MOST, "cut", CIRCUIT, "cut.rule.CUT_OF_CIRCUIT"),
    (Role.RANK_AT_MOST, "evaluation", CIRCUIT, "evaluation.rule.LOSSLESS_EVALUATION"),
    (Role.RANK_AT_MOST, "live-cut", CIRCUIT, "live.rule.LIVE_CUT"),
    (Role.RANK_AT_MOST, "cut", TENSORS, "cut.rule.CUT"),
    (Role.RANK_AT_MOST, "live-cut", TENSORS, "live.rule.LIVE_CUT"),
    (Role.RANK_AT_MOST, "contraction", TENSORS, "contraction.rule.LOSSLESS_CONTRACTION"),
    (Role.RANK_AT_MOST, "net-inputs", TENSORS, "net_inputs.rule.NET_INPUTS_OF_A_SIDE"),
    (Role.RANK_AT_MOST, "relations", TENSORS, "relations.rule.RELATIONS"),
    (Role.WIDTH_FROM_RANK, "rank", CIRCUIT, "width.rule.WIDTH_OF_CIRCUIT"),
    (Role.WIDTH_FROM_RANK, "rank", TENSORS, "width.rule.WIDTH"),
    (Role.WIDTH_AT_LEAST, "koszul", CIRCUIT, "koszul.rule.KOSZUL"),
    (Role.WIDTH_AT_LEAST, "koszul", TENSORS, "koszul.rule.KOSZUL"),
    (Role.WIDTH_AT_LEAST, "dimension", CIRCUIT, "dimension.rule.DIMENSION"),
    (Role.WIDTH_AT_LEAST, "dimension", TENSORS, "dimension.rule.DIMENSION"),
    (Role.WIDTH_AT_MOST, "terms", CIRCUIT, "terms.rule.TERMS_OF_CIRCUIT"),
    (Role.WIDTH_AT_MOST, "entries", CIRCUIT, "terms.rule.ENTRIES"),
    (Role.WIDTH_AT_MOST, "evaluation", CIRCUIT, "evaluation.rule.ENTRIES_LEFT"),
    (Role.WIDTH_AT_MOST, "live-terms", CIRCUIT, "live.rule.LIVE_TERMS"),
    (Role.WIDTH_AT_MOST, "terms", TENSORS, "terms.rule.TERMS"),
    (Role.WIDTH_AT_MOST, "net-inputs", TENSORS, "net_inputs.rule.NET_INPUTS"),
    (Role.WIDTH_AT_MOST, "live-terms", TENSORS, "live.rule.LIVE_TERMS"),
    (Role.WIDTH_AT_MOST, "decomposition", CIRCUIT, "decomposition.rule.DECOMPOSITION"),
    (Role.WIDTH_AT_MOST, "decomposition", TENSORS, "decomposition.rule.DECOMPOSITION"),
    (Role.WIDTH_AT_MOST, "matrix", CIRCUIT, "decomposition.rule.MATRIX"),
    (Role.WIDTH_AT_MOST, "matrix", TENSORS, "decomposition.rule.MATRIX"),
    (Role.TREE_AT_MOST, "edges", CIRCUIT, "rivals.rule.EDGES"),
    (Role.TREE_AT_MOST, "prefixes", CIRCUIT, "rivals.prefixes.PREFIXES"),
    (Role.TREE_AT_MOST, "edges", TENSORS, "rivals.rule.EDGES"),
    (Role.WITHIN_AT_LEAST, "spectrum", TENSORS, "spectrum.rule.LARGE_TAIL"),
    (Role.WITHIN_AT_LEAST, "purity", TENSORS, "purity.rule.PURITY_WITHIN"),
    (Role.WITHIN_AT_LEAST, "edge", TENSORS, "edges.rule.LARGE_TAIL_AT_EDGE"),
    (Role.WITHIN_AT_MOST, "edge", TENSORS, "edges.rule.SMALL_TAIL_AT_EDGE"),
    (Role.WITHIN_AT_MOST, "cut", TENSORS, "cut.rule.CUT"),
    (Role.WITHIN_AT_MOST, "spectrum", TENSORS, "spectrum.rule.SMALL_TAIL"),
    (Role.INFORMATION_AT_LEAST, "marginal", TENSORS, "information.rule.MARGINAL"),
    (Role.INFORMATION_AT_LEAST, "tables", TENSORS, "information.rule.TABLES"),
    (Role.DIVERGENCE_AT_LEAST, "enumeration", TENSORS, "divergence.lower.ENUMERATION"),
    (Role.DIVERGENCE_AT_LEAST, "event", TENSORS, "divergence.lower.EVENT"),
    (Role.DIVERGENCE_AT_LEAST, "tilt", TENSORS, "divergence.lower.TILT"),
    (Role.DIVERGENCE_AT_MOST, "enumeration", TENSORS, "divergence.upper.ENUMERATION"),
    (Role.DIVERGENCE_AT_MOST, "weights", TENSORS, "divergence.upper.WEIGHTS"),
)

_Evidence = TypeVar("_Evidence")
_Values = TypeVar("_Values")
_Facts = TypeVar("_Facts")


class Rule(NamedTuple, Generic[_Evidence]):
    """Each function also takes the matricization that the claim is about, in second place."""

    read: Callable[[Field, Any], _Evidence]  #: refuses what is ill-formed, and computes no bound
    derive: Callable[Concatenate[_Evidence, ...], Any]  #: tests the hypotheses, and gives the fact
    allowance: Callable[[_Evidence, Any], int] | None = None  #: the work that it adds to the budget
    fields: tuple[str, ...] = ()  #: those of `evidence` that it reads beside its own


def load_rule(role: Role, form: str, name: Field) -> Rule[Any]:
    """The rule that a file names, among those that have this role for this form of network."""
    paths = {row[1]: row[3] for row in RULES if row[0] == role and row[2] == form}
    rule: Rule[Any] = _load(f"arguments.{paths[name.choice(*paths)]}")
    return rule


class Wording(NamedTuple):
    """What the checker has established. The certificate must say the same.

    A sentence must be true as it stands: it states every condition that the claim needs.
    """

    sentences: Sequence[str]
    conclusions: Sequence[Fact]  #: their derivation is the certificate's `lemmas`
    claim: Mapping[str, object]
    described: Mapping[str, object] = {}  #: fields of `evidence` that only describe a result


class Stages(NamedTuple, Generic[_Values, _Facts]):
    """A kind reads a file into typed values, derives facts from those, and words the facts."""

    read: Callable[[Field], tuple[_Values, Budget]]
    derive: Callable[[_Values], _Facts]
    word: Callable[[_Values, _Facts], Wording]
    takes_features: bool = False


def stages_for(certificate: Field) -> Stages[Any, Any]:
    stages: Stages[Any, Any] = _load(KINDS[certificate["kind"].choice(*KINDS)])
    if stages.takes_features and "features" in certificate["parameters"]:
        stages = _load("kinds.features.with_features")(stages)
    return stages


def _load(path: str) -> Any:
    module, _, name = path.rpartition(".")
    return getattr(import_module(f"cacsym.check.{module}"), name)
