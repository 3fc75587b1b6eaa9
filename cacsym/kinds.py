"""The kinds of certificate, as the manifest, `explain` and the summaries know them.

A new kind is its types in `certificate/`, a prover, a row here, a rule in the checker and a section
in the report. The provers load only when a job is planned.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from decimal import Context, Inexact
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from cacsym.errors import InputError

if TYPE_CHECKING:
    from cacsym.certificate import (
        ApproximateCapacity,
        ApproximateRank,
        Approximation,
        Capacity,
        Distance,
        Divergence,
        Document,
        Edges,
        MixtureCapacity,
        MixtureRank,
        Pieces,
        Plan,
        Precision,
        Rank,
    )
    from cacsym.certificate.circuits import CircuitParameters
    from cacsym.certificate.trees import TreeDocument
    from cacsym.network import Network, TensorNetwork
    from cacsym.powers import Powers

_SHAPE = ("network", "inputs", "width", "input-size", "sizes", "layer", "shared", "y")
_ANY_WEIGHTS = (*_SHAPE, "weights", "generic")
_EXACTLY = "compute each network's output exactly"
_MATRICIZATION = "the matricization of each network's output"
_TO_LOSE = (
    "to lose at most that many nats of log-likelihood against each network's distribution, for "
    "given weights"
)
#: For each norm: the error in short, and in full.
_ERRORS = {
    None: ("error", "largest error"),
    "L1": ("mean error", "mean absolute error"),
    "L2": ("RMS error", "root-mean-square error"),
    "C1": ("C1 error", "largest error, in value or in a first partial derivative,"),
}


class Summary(NamedTuple):
    """A claim as a sweep's tables show it."""

    words: str = ""  #: a few that are true as they stand
    caption: str = ""  #: what the bounds mean, for a table that has the set's keys beside them
    rival: str = ""  #: the network whose width they bound
    weight_count: int | None = None  #: of the network that the claim is about
    defaults: Mapping[str, bool | int | str] = {}  #: keys that a set may leave to cacsym or a file
    caution: str = ""  #: against reading more into the claim than it says


class Kind(NamedTuple):
    title: str
    required: tuple[str, ...]  #: keys of a manifest
    optional: tuple[str, ...]
    planner: Callable[..., Plan]  #: takes those keys as keywords
    summary: Callable[[Any], Summary]  #: takes a document of this kind

    def plan(self, options: Mapping[str, object]) -> Plan:
        """Read a set's files and validate its options, but prove nothing yet."""
        return self.planner(**{key.replace("-", "_"): value for key, value in options.items()})


def _circuit(options: dict[str, Any]) -> Network | TensorNetwork:
    """Takes the keys that describe the network out of `options`."""
    from cacsym.files import load_network

    return load_network(**_described(options))


def _described(options: dict[str, Any]) -> dict[str, Any]:
    keys = {key.replace("-", "_") for key in _ANY_WEIGHTS} & set(options)
    return {"source" if key == "network" else key: options.pop(key) for key in keys}


def _plan_distance(other: object = None, other_weights: object = None, **options: Any) -> Plan:
    from cacsym.claims import distance

    return distance.plan(*distance.load_pair(_described(options), other, other_weights), **options)


def _plan_capacity(**options: Any) -> Plan:
    from cacsym.claims import capacity

    if "against" in options:
        return capacity.plan_against(_circuit(options), **options)
    return capacity.plan(_circuit(options), **options)


def _plan_edges(**options: Any) -> Plan:
    return _plan_capacity(against="self", **options)


def _plan_rank(**options: Any) -> Plan:
    from cacsym.claims import rank

    return rank.plan(_circuit(options), **options)


def _plan_precision(**options: Any) -> Plan:
    from cacsym.claims import precision

    return precision.plan(_circuit(options), **options)


def _plan_approximate_capacity(**options: Any) -> Plan:
    from cacsym.claims.approximate import plan_capacity

    if "against" in options:
        return _plan_capacity(**options)
    return plan_capacity(_circuit(options), **options)


def _plan_approximate_rank(**options: Any) -> Plan:
    from cacsym.claims.approximate import plan_rank

    return plan_rank(_circuit(options), **options)


def _plan_mixture_capacity(**options: Any) -> Plan:
    from cacsym.claims.nats import plan_capacity

    return plan_capacity(_circuit(options), **options)


def _plan_mixture_rank(**options: Any) -> Plan:
    from cacsym.claims.nats import plan_rank

    return plan_rank(_circuit(options), **options)


def _plan_approximation(**options: Any) -> Plan:
    from cacsym.feedforward.provers import plan_approximation

    return plan_approximation(**_with_file(options))


def _plan_pieces(**options: Any) -> Plan:
    from cacsym.feedforward.provers import plan_pieces

    start, end = options.pop("from", None), options.pop("to", None)
    return plan_pieces(start=start, end=end, **_with_file(options))


def _with_file(options: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(options.get("network"), Path | None):
        raise InputError("network: expected the file of a feed-forward network, found an rs list")
    return options


def exactly(number: Powers | Fraction | int) -> str:
    """As a decimal if that is short, and otherwise as a certificate spells it.

    >>> [exactly(Fraction(text)) for text in ("65536", "1057/10000", "1/3")]
    ['65,536', '0.1057', '1/3']
    """
    spelled, digits = str(number), Context(prec=12)
    if small := re.fullmatch(r"10\^-(1?\d)\*(\d{1,12})", spelled):
        return f"{digits.scaleb(int(small[2]), -int(small[1])):f}"
    if not re.fullmatch(r"[\d/]{1,25}", spelled):
        return spelled
    decimal = digits.divide(*Fraction(spelled).as_integer_ratio())
    return spelled if digits.flags[Inexact] else f"{decimal:,f}"


def _between(quantity: str, low: Powers | str, high: Powers | str) -> str:
    return f"{quantity} = {low}" if low == high else f"{low} <= {quantity} <= {high}"


def _scope(scope: str) -> str:
    return f"for {scope.replace('-', ' ')}"


def _against(
    depth: int, condition: str, purpose: str, low: Powers, high: Powers | None = None
) -> Summary:
    """A lower bound holds whether the rival shares its weights or not, an upper one only if not."""
    if depth > 1:
        block = f"{2 ** (depth - 1):,}" if depth <= 40 else f"2^{depth - 1}"
        rival = f"depth-{depth} network that pools consecutive variables in blocks of {block}"
        caption = f"The width r_{depth - 1} that a {rival} needs to {purpose}."
        return Summary(f"{condition}: r_{depth - 1} >= {low} in a {rival}", caption, rival)
    caption = f"The width that an unshared shallow network needs to {purpose}."
    if high is None:
        return Summary(f"{condition}: shallow width >= {low}", caption, "shallow network")
    bounds = _between("unshared shallow width", low, high)
    return Summary(f"{condition}: {bounds}", caption, "unshared shallow network")


def _width(document: Capacity) -> Summary:
    claim, depth = document.claim, document.parameters.against_depth
    scope = _scope(claim.scope)
    return _against(depth, scope, f"{_EXACTLY}, {scope}", claim.width_at_least, claim.width_at_most)


def _rank(document: Rank) -> Summary:
    claim, scope = document.claim, _scope(document.claim.scope)
    bounds = _between("matricization rank", claim.rank_at_least, claim.rank_at_most)
    return Summary(f"{scope}: {bounds}", f"The rank of {_MATRICIZATION}, {scope}.")


def _within(epsilon: Fraction | str) -> str:
    return f"within relative Frobenius error {epsilon}"


def _approximate_width(document: ApproximateCapacity) -> Summary:
    claim, scope = document.claim, _scope(document.claim.scope)
    condition = f"{scope}, {_within(document.parameters.epsilon)}"
    purpose = f"come {_within('epsilon')} of each network's output, {scope}"
    return _against(1, condition, purpose, claim.width_at_least, claim.width_at_most)


def _tree_width(document: TreeDocument) -> Summary:
    claim, asked = document.claim, document.parameters
    scope, least, most = _scope(claim.scope), claim.width_at_least, claim.width_at_most
    condition, purpose = scope, _EXACTLY
    if epsilon := getattr(asked, "epsilon", None):
        condition = f"{scope}, {_within(epsilon)}"
        purpose = f"come {_within('epsilon')} of each network's output"
    shape = "chain" if asked.against == "chain" else "tree"
    bounds = f"width >= {least}" if most is None else _between("width", least, most)
    rival = f"{shape} of full tensors"
    caption = f"The width that a rival with a full tensor at each node needs to {purpose}, {scope}."
    return Summary(f"{condition}: {bounds} in a {rival}", caption, rival)


def _approximate_rank(document: ApproximateRank) -> Summary:
    claim, scope = document.claim, _scope(document.claim.scope)
    bounds = _between("least rank", claim.rank_at_least, claim.rank_at_most)
    caption = f"The least rank of a matrix {_within('epsilon')} of {_MATRICIZATION}, {scope}."
    return Summary(f"{scope}, {_within(document.parameters.epsilon)}: {bounds}", caption)


def _distance(document: Distance) -> Summary:
    claim, scope = document.claim, _scope(document.claim.scope)
    least, most = exactly(claim.distance_at_least), exactly(claim.distance_at_most)
    bounds = _between("relative Frobenius error", least, most)
    caption = f"The Frobenius error of the other network, relative to the first, {scope}."
    return Summary(f"{scope}: {bounds}", caption)


def in_nats(number: Fraction) -> str:
    return f"{exactly(number)} nat{'s' * (number != 1)}"


def _losing(document: MixtureCapacity | MixtureRank, quantity: str, least: Powers) -> str:
    condition = (
        f"{_scope(document.claim.scope)}, to lose at most {in_nats(document.parameters.nats)}"
    )
    return f"{condition}: {quantity} >= {least}{' (nothing was shown)' * (least == 1)}"


def _mixture_width(document: MixtureCapacity) -> Summary:
    words = _losing(document, "mixture components", document.claim.width_at_least)
    caption = f"The components that a mixture of product distributions needs {_TO_LOSE}."
    return Summary(words, caption, "mixture of product distributions")


def _mixture_rank(document: MixtureRank) -> Summary:
    words = _losing(document, "nonnegative rank", document.claim.rank_at_least)
    return Summary(words, f"The nonnegative rank that a matricization needs {_TO_LOSE}.")


def _divergence(document: Divergence) -> Summary:
    claim, scope = document.claim, _scope(document.claim.scope)
    measure = "total variation" if document.parameters.norm == "tv" else "KL divergence in nats"
    caption = f"The {measure} from the first network's distribution to the other's, {scope}"
    if claim.distance_at_least is None:
        return Summary(f"{scope}: KL divergence is infinite", f"{caption}, is infinite.")
    bounds = f"{measure} >= {exactly(claim.distance_at_least)}"
    if claim.distance_at_most is not None:
        bounds = _between(measure, *map(exactly, (claim.distance_at_least, claim.distance_at_most)))
    return Summary(f"{scope}: {bounds}", f"{caption}.")


def caution(document: Document) -> str:
    """What to say beside a claim in the Frobenius norm about a distribution, or else nothing."""
    from cacsym.certificate import Approximation, Distance, Pieces

    if isinstance(document, Approximation | Pieces):
        return ""
    is_distance = isinstance(document, Distance)
    if not is_distance and getattr(document.parameters, "epsilon", None) is None:
        return ""
    for matrix in (entry.matrix() for entry in document.evidence.weights or ()):
        if matrix.nonzero_count and matrix.nonzeros().signs().min() < 0:
            return ""
    measure = "distance --norm tv or --norm kl" if is_distance else "--nats in place of --epsilon"
    return (
        "The network is a distribution, but the Frobenius norm sees only its likeliest states, and "
        f"does not show whether distributions are close. For that, use {measure}."
    )


def _edges(document: Edges) -> Summary:
    claim, epsilon, scope = (
        document.claim,
        document.parameters.epsilon,
        _scope(document.claim.scope),
    )
    condition = scope if epsilon is None else f"{scope}, {_within(epsilon)}"
    purpose = _EXACTLY if epsilon is None else f"come {_within('epsilon')} of each network's output"
    rival = "network on the same tree"
    bounds = _between("widest edge", claim.width_at_least, claim.width_at_most)
    caption = f"The width that a {rival} needs at its widest edge to {purpose}, {scope}."
    return Summary(f"{condition}: {bounds} of a {rival}", caption, rival)


def _grid(document: Precision) -> Summary:
    claim, asked = document.claim, document.parameters
    grid = f"a grid of {asked.bits}-bit weights"
    condition = f"on all but at most {claim.except_fraction} of {grid}"
    purpose = (
        f"{_EXACTLY}, on all but at most the excepted fraction of a grid of weights with that many "
        "bits. A fraction of 1 or more leaves no claim"
    )
    summary = _against(asked.against_depth, condition, purpose, claim.width_at_least)
    if claim.vacuous:
        return summary._replace(words=f"vacuous: the exceptions may fill {grid}")
    return summary


def _error(document: Approximation) -> Summary:
    claim, asked = document.claim, document.parameters
    error, in_full = _ERRORS[asked.norm]
    least = f"{exactly(claim.error_at_least)} <= " if claim.error_at_least is not None else ""
    most = exactly(claim.error_at_most) if asked.network else claim.error_at_most
    width = f" with hidden width {claim.units}" if claim.units else ""
    network = "the given network" if asked.network else "a fitted network with one hidden layer"
    domain = "the box" if asked.box else document.domain
    return Summary(
        f"{least}{error} <= {most} on {document.domain}{width}",
        f"The {in_full} of {network} against each function, on {domain}.",
    )


def _pieces(document: Pieces) -> Summary:
    claim, rival = document.claim, "one hidden ReLU layer with a linear top"
    where, epsilon = document.parameters.where, document.parameters.epsilon
    goal = "equal it" if epsilon is None else "be within {} of it"
    return Summary(
        f"linear pieces on {where} = {claim.pieces}; to {goal.format(epsilon)} there, {rival} "
        f"needs width >= {claim.width_at_least}",
        f"The linear pieces of each network's output on {where}, and the width that {rival} needs "
        f"to {goal.format('epsilon')} there.",
        rival,
    )


def _shape(about: CircuitParameters) -> Network | TensorNetwork:
    """The network without its weights, which can be slow to read."""
    from cacsym.network import Network, deep_model

    if about.tensor_network:
        return about.tensor_network.network(None)
    root = (
        about.network.root if about.network else deep_model(about.rs or (), int(about.inputs or 0))
    )
    return Network(root, bool(about.shared_weights))


def has_exponentials(document: Document) -> bool:
    """Whether a network that the claim is about has exponential weights."""
    holders = document.evidence, getattr(document.evidence, "other", None)
    firsts = (given[0] for each in holders if (given := getattr(each, "weights", None)))
    return any(first.is_exponential for first in firsts)


def rounds_exponentials(document: Document) -> bool:
    """Only the exact ranks and widths are about the exponentials themselves."""
    from cacsym.certificate import Capacity, Rank, TreeCapacity

    return has_exponentials(document) and not isinstance(document, Capacity | Rank | TreeCapacity)


def summarize(document: Document) -> Summary:
    """The kind's summary of a verified document, with what that says of its network."""
    from cacsym.certificate import Approximation, Pieces, kind_of
    from cacsym.network.tensor_network import weight_count

    defaults = {key: getattr(document.parameters, key, None) for key in ("y", "activation")}
    if isinstance(document, Approximation | Pieces):
        layers = document.network.layers
        count = sum(len(row) + 1 for layer in layers for row in layer.weights)
    else:
        subject = _shape(document.parameters)
        given = document.evidence.weights or ()
        if any(entry.nonzeros for entry in given):
            subject = replace(subject, weights=tuple(entry.matrix() for entry in given))
        count, defaults["shared"] = weight_count(subject), subject.shared
    known = {key: value for key, value in defaults.items() if value is not None}
    summary = KINDS[kind_of(document)].summary(document)
    if rounds_exponentials(document):
        summary = summary._replace(
            words=f"with exponentials rounded, {summary.words}",
            caption=f"{summary.caption} Exponentials were rounded to 53 bits for this.",
        )
    return summary._replace(weight_count=count, defaults=known, caution=caution(document))


KINDS = {
    "capacity": Kind(
        "Depth against width",
        (),
        (
            *_SHAPE,
            "weights",
            "generic",
            "against",
            "against-depth",
            "decomposition",
            "features",
            "budget",
        ),
        _plan_capacity,
        _width,
    ),
    "rank": Kind(
        "The rank of a matricization",
        ("rows",),
        (*_ANY_WEIGHTS, "features", "budget"),
        _plan_rank,
        _rank,
    ),
    "precision": Kind(
        "Depth against width, at finite precision",
        ("bits",),
        (*_SHAPE, "against-depth", "loss"),
        _plan_precision,
        _grid,
    ),
    "approximation": Kind(
        "How close a network is to a function",
        ("expression",),
        ("epsilon", "activation", "network", "y", "box", "norm", "budget"),
        _plan_approximation,
        _error,
    ),
    "pieces": Kind(
        "Linear pieces, and the width they force",
        ("network",),
        ("y", "from", "to", "epsilon"),
        _plan_pieces,
        _pieces,
    ),
    "approximate-capacity": Kind(
        "Depth against width, within an error",
        ("epsilon",),
        (*_SHAPE, "weights", "against", "against-depth", "budget"),
        _plan_approximate_capacity,
        _approximate_width,
    ),
    "tree-capacity": Kind(
        "The width of another architecture",
        ("against",),
        (*_ANY_WEIGHTS, "budget"),
        _plan_capacity,
        _tree_width,
    ),
    "approximate-tree-capacity": Kind(
        "The width of another architecture, within an error",
        ("against", "epsilon"),
        (*_SHAPE, "weights", "budget"),
        _plan_capacity,
        _tree_width,
    ),
    "approximate-rank": Kind(
        "The rank of a matricization, within an error",
        ("rows", "epsilon"),
        (*_SHAPE, "weights", "budget"),
        _plan_approximate_rank,
        _approximate_rank,
    ),
    "distance": Kind(
        "The distance between two networks",
        (),
        (*_SHAPE, "weights", "other", "other-weights", "norm"),
        _plan_distance,
        _distance,
    ),
    "mixture-capacity": Kind(
        "Depth against width, in log-likelihood",
        ("nats",),
        (*_SHAPE, "weights", "budget"),
        _plan_mixture_capacity,
        _mixture_width,
    ),
    "mixture-rank": Kind(
        "The nonnegative rank of a matricization, in log-likelihood",
        ("rows", "nats"),
        (*_SHAPE, "weights", "budget"),
        _plan_mixture_rank,
        _mixture_rank,
    ),
    "divergence": Kind(
        "The divergence between two distributions",
        ("norm",),
        (*_SHAPE, "weights", "other", "other-weights"),
        _plan_distance,
        _divergence,
    ),
    "edges": Kind(
        "The width of each edge",
        (),
        (*_ANY_WEIGHTS, "epsilon", "budget"),
        _plan_edges,
        _edges,
    ),
}
