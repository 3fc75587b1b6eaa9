"""What each kind of claim says in short: its one line, a caption for tables, and a caution."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from cacsym.kinds.line import Wordings, between, counts, fitted, within
from cacsym.kinds.numbers import DOWN, UP, percent, significant, verbatim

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
        Precision,
        Rank,
    )
    from cacsym.certificate.circuits import CircuitDocument
    from cacsym.certificate.trees import TreeDocument
    from cacsym.powers import Powers

_EXACTLY = "compute each network's output exactly"
_MATRICIZATION = "the matricization of each network's output"
_TO_LOSE = (
    "to lose at most that many nats of log-likelihood against each network's distribution, for "
    "given weights"
)
#: What a claim for almost all weights does not say about the user's own model.
UNTIED = (
    "Almost all weights leave every entry of every array free. If the model ties entries together "
    "or holds some at zero, as a quad graph, a belief network or a PSDD does, then an upper bound "
    "holds for it, but a lower bound may not."
)
#: For each norm: the error in short, and in full.
_ERRORS = {
    None: ("largest error", "largest error"),
    "L1": ("mean error", "mean absolute error"),
    "L2": ("RMS error", "root-mean-square error"),
    "C1": ("C1 error", "largest error, in value or in a first partial derivative,"),
}


class Summary(NamedTuple):
    """A claim as a command's first line and a sweep's tables show it."""

    words: str = ""  #: one line that is true as it stands
    caption: str = ""  #: what the bounds mean, for a table that has the set's keys beside them
    rival: str = ""  #: the network whose width they bound
    weight_count: int | None = None  #: of the network that the claim is about
    defaults: Mapping[str, bool | int | str] = {}  #: keys that a set may leave to cacsym or a file
    caution: str = ""  #: against reading more into the claim than it says
    error: Fraction = Fraction(0)  #: the epsilon or the nats that the claim allows
    is_rounded: bool = False  #: whether it is about rounded exponentials
    is_untied: bool = False  #: whether it frees entries that the user's model may tie together


def has_exponentials(document: Document) -> bool:
    """Whether a network that the claim is about has exponential weights."""
    holders = document.evidence, getattr(document.evidence, "other", None)
    firsts = (given[0] for each in holders if (given := getattr(each, "weights", None)))
    return any(first.is_exponential for first in firsts)


def rounds_exponentials(document: Document) -> bool:
    """Whether the claim is about rounded exponentials, as all but exact ranks and widths are."""
    from cacsym.certificate import Capacity, Rank, TreeCapacity

    return has_exponentials(document) and not isinstance(document, Capacity | Rank | TreeCapacity)


def caution(document: Document | CircuitDocument) -> str:
    """What to say beside a claim in the Frobenius norm about a distribution, or else nothing."""
    from cacsym.certificate import Approximation, Distance, Edges, Pieces

    if isinstance(document, Approximation | Pieces):
        return ""
    is_distance = isinstance(document, Distance)
    if not is_distance and getattr(document.parameters, "epsilon", None) is None:
        return ""
    for matrix in (entry.matrix() for entry in document.evidence.weights or ()):
        signs = (matrix.nonzeros() if matrix.is_mostly_zero else matrix).signs()
        if signs.min(initial=0) < 0:
            return ""
    measure = "distance --norm tv or --norm kl" if is_distance else "--nats in place of --epsilon"
    if isinstance(document, Edges) or hasattr(document.parameters, "against"):
        measure = "rank --nats with the rows of an edge"
    return (
        "The network is a distribution, but the Frobenius norm sees only its likeliest states, and "
        f"does not show whether distributions are close. For that, use {measure}."
    )


def _given(document: Document) -> list[str]:
    """The wordings of the given weights, for a first line. The last is the shortest."""
    if rounds_exponentials(document):
        return ["with exponentials rounded, ", "exp rounded, "]
    return ["for given weights, ", ""]


def _condition(document: Any) -> list[str]:
    """The wordings of the weights and the error that a width or a rank is for."""
    if (epsilon := getattr(document.parameters, "epsilon", None)) is None:
        return [f"{_scope(document.claim.scope)}: "]
    return [f"{given}{error}: " for error in within(epsilon) for given in _given(document)]


def _scope(scope: str) -> str:
    return f"for {scope.replace('-', ' ')}"


def _against(
    document: CircuitDocument, condition: Wordings, purpose: str, low: Powers, high: Powers | None
) -> Summary:
    """The summary of bounds `low` and `high` on the width of a shallower network.

    A lower bound holds whether that shares its weights or not, an upper one only if it does not.
    """
    if (depth := getattr(document.parameters, "against_depth", 1)) > 1:
        block = f"{2 ** (depth - 1):,}" if depth <= 10 else f"2^{depth - 1}"
        rival = f"depth-{depth} network that pools consecutive variables in blocks of {block}"
        caption = f"The width r_{depth - 1} that a {rival} needs to {purpose}."
        rivals = [
            f" in a depth-{depth} network that pools consecutive blocks of {block}",
            f" at depth {depth}, pooling consecutive blocks of {block}",
            f" at depth {depth}, consecutive blocks of {block}",
        ]
        return Summary(fitted(condition, counts(f"r_{depth - 1}", low), rivals), caption, rival)
    caption = f"The width that an unshared shallow network needs to {purpose}."
    shallow = "shallow" if high is None else "unshared shallow"
    quantities = (
        ["CP rank"] if document.parameters.tensor_network else [f"{shallow} width", "CP rank"]
    )
    bounds = [wording for quantity in quantities for wording in counts(quantity, low, high)]
    return Summary(fitted(condition, bounds), caption, f"{shallow} network")


def of_width(document: Capacity) -> Summary:
    claim = document.claim
    purpose = f"{_EXACTLY}, {_scope(claim.scope)}"
    return _against(
        document, _condition(document), purpose, claim.width_at_least, claim.width_at_most
    )


def of_rank(document: Rank) -> Summary:
    claim, scope = document.claim, _scope(document.claim.scope)
    bounds = counts("matricization rank", claim.rank_at_least, claim.rank_at_most)
    return Summary(fitted(_condition(document), bounds), f"The rank of {_MATRICIZATION}, {scope}.")


def _within(epsilon: Fraction | str) -> str:
    return f"within relative Frobenius error {epsilon}"


def of_approximate_width(document: ApproximateCapacity) -> Summary:
    claim, scope = document.claim, _scope(document.claim.scope)
    purpose = f"come {_within('epsilon')} of each network's output, {scope}"
    return _against(
        document, _condition(document), purpose, claim.width_at_least, claim.width_at_most
    )


def of_tree_width(document: TreeDocument) -> Summary:
    claim, asked = document.claim, document.parameters
    purpose = _EXACTLY
    if hasattr(asked, "epsilon"):
        purpose = f"come {_within('epsilon')} of each network's output"
    if asked.against == "chain":
        rival = "chain of full tensors"
        rivals = [
            " in a tensor train in the variables' order",
            " in a train in variable order",
            " in an in-order train",
        ]
    else:
        rival = "tree of full tensors"
        rivals = [f" in the given {rival}", " on the given tree"]
    quantity = "bond dimension" if asked.tensor_network or asked.against == "chain" else "width"
    bounds = [*counts(quantity, claim.width_at_least, claim.width_at_most)]
    bounds.append(counts("width", claim.width_at_least, claim.width_at_most)[-1])
    caption = (
        f"The width that a rival with a full tensor at each node needs to {purpose}, "
        f"{_scope(claim.scope)}."
    )
    return Summary(fitted(_condition(document), bounds, rivals), caption, rival)


def of_approximate_rank(document: ApproximateRank) -> Summary:
    claim, scope = document.claim, _scope(document.claim.scope)
    bounds = counts("least rank", claim.rank_at_least, claim.rank_at_most)
    caption = f"The least rank of a matrix {_within('epsilon')} of {_MATRICIZATION}, {scope}."
    return Summary(fitted(_condition(document), bounds), caption)


def _compared(document: Distance | Divergence, names: Sequence[str], form: str) -> list[str]:
    """The wordings of two networks in `form`: by their files' names, or stems, or as A and B."""
    stems = [Path(name).stem for name in names]
    pairs = [pair for pair in (names, stems) if len(set(pair)) == 2]
    rounded = _given(document) if rounds_exponentials(document) else [""]
    named = [before + form.format(*pair) for pair in pairs for before in rounded]
    return [*named, *(before + form.format("A", "B") for before in _given(document))]


def _shares(measures: Sequence[str], least: Powers, most: Powers | None) -> list[str]:
    low, high = percent(least, DOWN), None if most is None else percent(most, UP)
    if high is None or low == high:
        return [between(measure, low, high) for measure in measures]
    return [f"{measure} {low} to {high}" for measure in measures]


def of_distance(document: Distance, names: Sequence[str] = (), result: str = "") -> Summary:
    """`names` are the two files'. `result` describes the second network, if cacsym made it."""
    claim, scope = document.claim, _scope(document.claim.scope)
    measures = ["relative Frobenius error", "Frobenius error"]
    bounds = _shares(measures, claim.distance_at_least, claim.distance_at_most)
    caption = f"The Frobenius error of the other network, relative to the first, {scope}."
    if result:
        signs = (
            "The result may have negative weights, and then is no distribution; certify --nats "
            "bounds the width of one."
        )
        return Summary(fitted(_given(document), f"{result}: ", bounds), caption, caution=signs)
    return Summary(fitted(_compared(document, names, "{1} against {0}: "), bounds), caption)


def _losing(document: MixtureCapacity | MixtureRank, least: Powers, *bounds: Wordings) -> str:
    nats = verbatim(document.parameters.nats)
    loss = f"{nats} nat{'s' * (nats != '1')}" if nats else "the given nats"
    shown = " (nothing was shown)" * (least == 1)
    return fitted(_given(document), f"to lose at most {loss}: ", *bounds, shown)


def of_mixture_width(document: MixtureCapacity) -> Summary:
    least = document.claim.width_at_least
    rivals = [" in a mixture of product distributions", " in a mixture of products"]
    words = _losing(document, least, counts("components", least), rivals)
    caption = f"The components that a mixture of product distributions needs {_TO_LOSE}."
    return Summary(words, caption, "mixture of product distributions")


def of_mixture_rank(document: MixtureRank) -> Summary:
    least = document.claim.rank_at_least
    words = _losing(document, least, counts("nonnegative rank", least))
    return Summary(words, f"The nonnegative rank that a matricization needs {_TO_LOSE}.")


def of_divergence(document: Divergence, names: Sequence[str] = ()) -> Summary:
    least, most = document.claim.distance_at_least, document.claim.distance_at_most
    is_kl, scope = document.parameters.norm == "kl", _scope(document.claim.scope)
    measure = "KL divergence in nats" if is_kl else "total variation"
    caption = f"The {measure} from the first network's distribution to the other's, {scope}"
    pair = _compared(document, names, "KL({0} || {1})" if is_kl else "{1} against {0}: ")
    if least is None:
        return Summary(fitted(pair, " is infinite"), f"{caption}, is infinite.")
    if not is_kl:
        return Summary(fitted(pair, _shares([measure], least, most)), f"{caption}.")
    low, high = significant(least, DOWN), None if most is None else significant(most, UP)
    bounds = f">= {low}" if high is None else f"= {low}" if low == high else f"is {low} to {high}"
    return Summary(fitted(pair, f" {bounds} nats"), f"{caption}.")


def of_edges(document: Edges) -> Summary:
    claim, asked, rival = document.claim, document.parameters, "network on the same tree"
    purpose = f"come {_within('epsilon')} of each network's output" if asked.epsilon else _EXACTLY
    quantity = "largest bond dimension" if asked.tensor_network else "widest edge"
    bounds = counts(quantity, claim.width_at_least, claim.width_at_most)
    caption = (
        f"The width that a {rival} needs at its widest edge to {purpose}, {_scope(claim.scope)}."
    )
    rivals = [f" in a {rival}", " on the same tree", ", same tree"]
    return Summary(fitted(_condition(document), bounds, rivals), caption, rival)


def of_grid(document: Precision) -> Summary:
    claim, asked = document.claim, document.parameters
    grid = f"a grid of {asked.bits}-bit weights"
    share = significant(claim.except_fraction, UP, 2)
    condition = [
        f"on all but at most {share} of any {asked.bits}-bit grid: ",
        "on most of a grid: ",
    ]
    if claim.except_fraction >= Fraction(1, 2):
        condition[1] = "on part of a grid: "
    purpose = (
        f"{_EXACTLY}, on all but at most the excepted fraction of a grid of weights with that many "
        "bits. A fraction of 1 or more leaves no claim"
    )
    summary = _against(document, condition, purpose, claim.width_at_least, None)
    if claim.vacuous:
        return summary._replace(words=f"vacuous: the exceptions may fill {grid}")
    return summary


def of_error(document: Approximation) -> Summary:
    claim, asked = document.claim, document.parameters
    error, in_full = _ERRORS[asked.norm]
    least = None if claim.error_at_least is None else significant(claim.error_at_least, DOWN)
    most = None if asked.network else verbatim(claim.error_at_most)
    bounds = between(error, least, most or significant(claim.error_at_most, UP))
    width = f" with hidden width {claim.units}" if claim.units else ""
    network = "the given network" if asked.network else "a fitted network with one hidden layer"
    domain = "the box" if asked.box else document.domain
    return Summary(
        fitted(bounds, [f" on {document.domain}", " on the box"], width),
        f"The {in_full} of {network} against each function, on {domain}.",
    )


def of_pieces(document: Pieces) -> Summary:
    claim, rival = document.claim, "one hidden ReLU layer with a linear top"
    where, epsilon = document.parameters.where, document.parameters.epsilon
    goal = "equal it" if epsilon is None else "be within {} of it"
    error = "" if epsilon is None else f" within {verbatim(epsilon) or 'epsilon'}"
    pieces = f"{claim.pieces} linear piece{'s' * (claim.pieces != 1)}"
    return Summary(
        fitted(
            [f"{pieces} on {where}: ", f"{pieces}: "],
            f"width >= {claim.width_at_least}{error} in ",
            [rival, "one ReLU layer with a linear top"],
        ),
        f"The linear pieces of each network's output on {where}, and the width that {rival} needs "
        f"to {goal.format('epsilon')} there.",
        rival,
    )
