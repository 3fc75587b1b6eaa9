"""The kinds of certificate, as the manifest, `explain` and the summaries know them.

A new kind is its types in `certificate/`, a prover, a rule in the checker, a section in the report,
and a row here with its planner and its summary.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from cacsym.kinds import planners, summaries
from cacsym.kinds.line import fitted
from cacsym.kinds.planners import ANY_WEIGHTS, SHAPE
from cacsym.kinds.summaries import UNTIED, Summary, caution, rounds_exponentials

if TYPE_CHECKING:
    from cacsym.certificate import Document, Plan
    from cacsym.certificate.circuits import CircuitParameters
    from cacsym.network import Network, TensorNetwork

ROUNDING = " Exponentials were rounded to 53 bits for this."  #: ends the caption of such a claim


class Kind(NamedTuple):
    title: str
    required: tuple[str, ...]  #: keys of a manifest
    optional: tuple[str, ...]
    planner: Callable[..., Plan]  #: takes those keys as keywords
    summary: Callable[..., Summary]  #: takes a document of this kind, and the keywords of `answer`

    def plan(self, options: Mapping[str, object]) -> Plan:
        """Read a set's files and validate its options, but prove nothing yet."""
        return self.planner(**{key.replace("-", "_"): value for key, value in options.items()})


def _shape(about: CircuitParameters) -> Network | TensorNetwork:
    """The network without its weights, which can be slow to read."""
    from cacsym.network import Network, deep_model

    if about.tensor_network:
        return about.tensor_network.network(None)
    root = (
        about.network.root if about.network else deep_model(about.rs or (), int(about.inputs or 0))
    )
    return Network(root, bool(about.shared_weights))


def answer(
    document: Document, source: object = None, generic: bool = False, **known: Any
) -> Summary:
    """The kind's summary of a verified document.

    The other arguments are what only a command knows: the network's `source` and `generic`, as
    `load_network` takes them; the `names` of two networks; or the `result` that it made.
    """
    from cacsym.certificate import kind_of

    summary = KINDS[kind_of(document)].summary(document, **known)
    if rounds_exponentials(document):
        summary = summary._replace(caption=f"{summary.caption}{ROUNDING}", is_rounded=True)
    if _unties(document, source, generic):
        scope, colon, bounds = summary.words.partition(":")
        words = fitted([f"{scope}, entries untied", "for almost all arrays"], colon + bounds)
        return summary._replace(words=words, caution=UNTIED, is_untied=True)
    warning = caution(document)
    return summary._replace(caution=warning and f"{warning} {summary.caution}".strip())


def _unties(document: Document, source: object, generic: bool) -> bool:
    """Whether the claim's network may have free entries where the user's model has none."""
    from cacsym.files.load import is_quad_graph

    if document.claim.scope != "almost-all-weights":
        return False
    has_tensors = getattr(document.parameters, "tensor_network", None) is not None
    return generic or (has_tensors and is_quad_graph(source))


def summarize(document: Document, source: object = None, generic: bool = False) -> Summary:
    """As `answer`, with the fields that tables need: `weight_count`, `defaults` and `error`."""
    from cacsym.certificate import Approximation, Pieces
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
    asked = document.parameters
    error = getattr(asked, "epsilon", None) or getattr(asked, "nats", None) or Fraction(0)
    summary = answer(document, source, generic)
    return summary._replace(weight_count=count, defaults=known, error=error)


KINDS = {
    "capacity": Kind(
        "Depth against width",
        (),
        (*ANY_WEIGHTS, "against", "against-depth", "decomposition", "features", "budget", "formal"),
        planners.for_capacity,
        summaries.of_width,
    ),
    "rank": Kind(
        "The rank of a matricization",
        ("rows",),
        (*ANY_WEIGHTS, "features", "budget", "formal"),
        planners.for_rank,
        summaries.of_rank,
    ),
    "precision": Kind(
        "Depth against width, at finite precision",
        ("bits",),
        (*SHAPE, "against-depth", "loss"),
        planners.for_precision,
        summaries.of_grid,
    ),
    "approximation": Kind(
        "How close a network is to a function",
        ("expression",),
        ("epsilon", "activation", "network", "y", "box", "norm", "budget"),
        planners.for_approximation,
        summaries.of_error,
    ),
    "pieces": Kind(
        "Linear pieces, and the width they force",
        ("network",),
        ("y", "from", "to", "epsilon"),
        planners.for_pieces,
        summaries.of_pieces,
    ),
    "approximate-capacity": Kind(
        "Depth against width, within an error",
        ("epsilon",),
        (*SHAPE, "weights", "against", "against-depth", "budget"),
        planners.for_approximate_capacity,
        summaries.of_approximate_width,
    ),
    "tree-capacity": Kind(
        "The width of another architecture",
        ("against",),
        (*ANY_WEIGHTS, "budget", "formal"),
        planners.for_capacity,
        summaries.of_tree_width,
    ),
    "approximate-tree-capacity": Kind(
        "The width of another architecture, within an error",
        ("against", "epsilon"),
        (*SHAPE, "weights", "budget"),
        planners.for_capacity,
        summaries.of_tree_width,
    ),
    "approximate-rank": Kind(
        "The rank of a matricization, within an error",
        ("rows", "epsilon"),
        (*SHAPE, "weights", "budget"),
        planners.for_approximate_rank,
        summaries.of_approximate_rank,
    ),
    "distance": Kind(
        "The distance between two networks",
        (),
        (*SHAPE, "weights", "other", "other-weights", "norm"),
        planners.for_distance,
        summaries.of_distance,
    ),
    "mixture-capacity": Kind(
        "Depth against width, in log-likelihood",
        ("nats",),
        (*SHAPE, "weights", "budget"),
        planners.for_mixture_capacity,
        summaries.of_mixture_width,
    ),
    "mixture-rank": Kind(
        "The nonnegative rank of a matricization, in log-likelihood",
        ("rows", "nats"),
        (*SHAPE, "weights", "budget"),
        planners.for_mixture_rank,
        summaries.of_mixture_rank,
    ),
    "divergence": Kind(
        "The divergence between two distributions",
        ("norm",),
        (*SHAPE, "weights", "other", "other-weights"),
        planners.for_distance,
        summaries.of_divergence,
    ),
    "edges": Kind(
        "The width of each edge",
        (),
        (*ANY_WEIGHTS, "epsilon", "budget", "formal"),
        planners.for_edges,
        summaries.of_edges,
    ),
}
